project('greeter', 'cpp', version: '1.0', default_options: ['cpp_std=c++17'])

embedfs = subproject('embedfs')

# Files in the source tree: the keywords are in assets.embed.
assets = embedfs.get_variable('embed_resources').process('assets.embed')

# A file that the build makes.
version_file = vcs_tag(input: 'version.txt.in', output: 'version.txt')
version = custom_target('version',
  output: ['version.embed.hpp', 'version.embed.cpp', 'version.embed.o'],
  depfile: 'version.embed.d',
  command: [embedfs.get_variable('embed_command'),
    'TYPE', 'string', 'FILE', version_file, 'AS', 'version.txt'],
)

executable('greeter', 'main.cpp', assets, version, dependencies: dependency('embedfs'))

run_target('explain', command: [embedfs.get_variable('embed_explain'), files('assets.embed')])
