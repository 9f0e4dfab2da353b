# Offers embed_resources, embed_directives, embed_command, embed_explain and dependency('embedfs').
# docs/meson.md is the reference. The generator reads the keywords; this file only wires it in.

root = meson.project_source_root()
cpp = meson.get_compiler('cpp')

# Python and Jinja2

python = find_program('python3', 'python', required: false, native: true)
found = ['']
if python.found()
  search = run_command(python, '-B', root / 'generator/embedfs/find_python.py', check: false)
  found = search.stdout().split('\n')
endif
if found[0] == ''
  error('embedfs needs Python 3.9 or later: sudo apt install python3 python3-jinja2')
endif
python = find_program(found[0], native: true)
jinja_path = []
foreach line : found
  jinja_path += line == found[0] ? [] : [line]
endforeach
if jinja_path.length() == 0
  foreach name : ['embedfs-jinja2', 'embedfs-markupsafe']
    fetched = subproject(name, required: false)
    if not fetched.found()
      error('embedfs needs Jinja2: no Python has it, and it could not be fetched. Install it with',
        search.stderr())
    endif
    jinja_path += fetched.get_variable('python_path')
  endforeach
endif

# The probe: an empty object, which tells the generator the machine and the ABI

probe_library = static_library('embedfs-probe', '../cmake/probe.cpp',
  cpp_args: cpp.get_id() in ['gcc', 'clang', 'clang-cl'] ? ['-fno-lto'] : [],
  override_options: ['b_lto=false', 'b_coverage=false', 'unity=off'],
  build_by_default: false,
)
# A generator can name only a path that is known now, and the archive may be thin.
probe = custom_target('embedfs-probe.o',
  input: probe_library.extract_all_objects(recursive: false),
  output: 'embedfs-probe.o',
  command: [python, '-c', 'import shutil, sys; shutil.copy(*sys.argv[1:])', '@INPUT@', '@OUTPUT@'],
)

# The generator

launch = [
  '-I', '-S', '-X', 'utf8', root / 'generator/launch',
  '--cache-dir=' + meson.current_build_dir() / 'cache',
]
has_incbin = cpp.get_id() in ['gcc', 'clang', 'clang-cl', 'emscripten', 'intel-llvm']
toolchain = [
  '--backend=' + get_option('embed_backend'),
  '--compiler=' + (has_incbin ? 'gnu' : 'other'),
  '--source-root=' + meson.global_source_root(),
  '--build-root=' + meson.global_build_root(),
]
generate = launch + ['generate'] + toolchain + [
  '--jinja-path=' + '|'.join(jinja_path),
  '--tool=ninja',
  '--depfile=@DEPFILE@',
]
process = generate + ['--caller=meson', '--probe', probe.full_path(), '--private-dir=@BUILD_DIR@']
outputs = ['--outputs', '@OUTPUT0@', '@OUTPUT1@', '@OUTPUT2@']

embed_resources = generator(python,
  output: [
    '@BASENAME@.embed.hpp', '@BASENAME@.embed.cpp', '@BASENAME@.embed.o',
    '@BASENAME@.embed.h', '@BASENAME@.checked.hpp',
  ],
  depfile: '@BASENAME@.embed.d',
  depends: probe,
  arguments: process + outputs + ['@OUTPUT3@', '@OUTPUT4@', '--', '@INPUT@'],
)

embed_directives = generator(python,
  output: ['@PLAINNAME@.embed.hpp', '@PLAINNAME@.embed.cpp', '@PLAINNAME@.embed.o'],
  depfile: '@PLAINNAME@.embed.d',
  depends: probe,
  arguments: process + outputs + ['--', 'SOURCES', '@INPUT@'],
)

embed_command = [python] + generate + [
  '--caller=meson-command', '--probe', probe,
  '--source-dir=@CURRENT_SOURCE_DIR@', '--origin=@CURRENT_SOURCE_DIR@/meson.build',
  '--outputs', '@OUTPUT@', '--',
]

embed_explain = [python] + launch + ['explain'] + toolchain + ['--probe', probe, '--']

# The runtime

# Meson cannot see COMPRESS in a .embed file, so it links each codec that is there. The linker's
# --as-needed, which Meson passes by default, drops the unused ones.
codecs = []
foreach library, header : {'z': 'zlib.h', 'zstd': 'zstd.h'}
  codec = dependency(library == 'z' ? 'zlib' : 'libzstd',
    method: 'pkg-config', required: false, allow_fallback: false)
  codecs += codec.found() ? codec : cpp.find_library(library, has_headers: header, required: false)
endforeach

embedfs_dep = declare_dependency(
  include_directories: include_directories('../runtime'),
  dependencies: codecs,
)
meson.override_dependency('embedfs', embedfs_dep)

subdir('adapters')
