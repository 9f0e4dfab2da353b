project('embedfs', version: '0.2.0', license: 'MIT', meson_version: '>=1.0')

subdir('meson')
