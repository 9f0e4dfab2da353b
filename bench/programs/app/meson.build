project('app', 'cpp', default_options: ['cpp_std=c++17'])

embed_resources = subproject('embedfs').get_variable('embed_resources')
executable(
  'app',
  'main.cpp',
  'load_embedfs.cpp',
  embed_resources.process('assets.embed'),
  dependencies: dependency('embedfs'),
)
