# Offers the embed_* variables and dependency('embedfs').
# docs/meson.md is the reference. The generator reads the keywords; this file only wires it in.

root = meson.project_source_root()

# A subproject cannot ask which languages its parent has, so it takes those that the machine has.
compilers = {}
foreach language : ['cpp', 'c']
  if add_languages(language, required: false, native: false)
    compilers += {language: meson.get_compiler(language)}
  endif
endforeach
main_language = 'cpp' in compilers ? 'cpp' : 'c'
main_compiler = meson.get_compiler(main_language)
clang_ids = ['clang', 'clang-cl', 'emscripten', 'intel-llvm']

if meson.backend().startswith('vs') or meson.backend() == 'xcode'
  error('embedfs needs --backend=ninja: the others would not run its check in every build')
endif

# Python and Jinja2

# Any Python 3 can run our own search, but a name may lead to Python 2 or to a stub.
found = {}
foreach name : ['python3', 'python', 'py']
  python = find_program(name, required: false, native: true)
  if python.found()
    answer = meson.current_build_dir() / 'python.txt'
    search = run_command(python, '-B', root / 'generator/find_python.py', '--meson', answer,
      check: false)
    if search.returncode() == 0
      foreach key, value : import('keyval').load(answer)
        found += {key: value.replace('%23', '#').replace('%25', '%')}
      endforeach
      break
    endif
  endif
endforeach
if found.get('program', '') == ''
  error('embedfs needs Python 3.9 or later: sudo apt install python3 python3-jinja2')
endif
python = find_program(found['program'], native: true)
# Meson reconfigures, and so finds another Python, when a program that it has run goes missing.
run_command(python, '-I', '-S', '-c', 'pass', check: true)
jinja_path = found['jinja_path'] == '' ? [] : found['jinja_path'].split('|')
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

probes = {}
foreach language, compiler : compilers
  # GCC's LTO objects have a true header, but Clang's are bitcode.
  no_lto = []
  if compiler.get_id() in clang_ids
    no_lto = ['-fno-lto', '-fno-whole-program-vtables', '-fno-sanitize=cfi']
  endif
  library = static_library('embedfs-probe-' + language, '../cmake/probe.' + language,
    kwargs: {language + '_args': no_lto},
    override_options: ['b_lto=false', 'b_coverage=false', 'unity=off'],
    build_by_default: false,
  )
  # A generator can name only a path that is known now, and the archive may be thin.
  probes += {language: custom_target(
    input: library.extract_all_objects(recursive: false),
    output: 'embedfs-probe-@0@.o'.format(language),
    command: [
      python, '-I', '-S', '-c', 'import shutil, sys; shutil.copy(*sys.argv[1:])', '@INPUT@', '@OUTPUT@',
    ],
  )}
endforeach
probe = probes[main_language]
c_probe = probes.get('c', probe)

# The generator

launch = ['-I', '-S', '-X', 'utf8', root / 'generator/launch']
# The project's name keeps its symbols apart from those of a library built elsewhere. Meson does not
# tell a subproject, but project() must come first, so the name is the first string.
top_project = ''
foreach line : import('fs').read(meson.global_source_root() / 'meson.build').split('\n')
  pieces = line.split('#')[0].split('\'')
  if pieces.length() > 1
    top_project = pieces[1]
    break
  endif
endforeach
options = [
  '--cache-dir=' + meson.current_build_dir() / 'cache',
  '--project=' + top_project,
  '--backend=' + get_option('embed_backend'),
  '--compiler=' + (main_compiler.get_id() in clang_ids + ['gcc'] ? 'gnu' : 'other'),
  '--jinja-path=' + '|'.join(jinja_path),
]
step_options = options + ['--live=' + get_option('embed_live').to_string()]
process = launch + ['generate', '--host=meson'] + step_options + [
  '--probe', probe.full_path(), '--c-probe', c_probe.full_path(), '--private-dir=@BUILD_DIR@',
  '--declared', '@OUTPUT0@', '@OUTPUT1@', '@OUTPUT2@',
]

# The stamp is never written, so Ninja runs the step in every build. The step starts with the check,
# and touches no output unless a file changed.
embed_resources = generator(python,
  output: [
    '@BASENAME@.embed.hpp', '@BASENAME@.embed.cpp', '@BASENAME@.embed.o',
    '@BASENAME@.embed.h', '@BASENAME@.checked.hpp', '@BASENAME@.embed.stamp',
  ],
  depends: probe,
  arguments: process + ['@OUTPUT3@', '@OUTPUT4@', '--', '@INPUT@'],
)

embed_resources_c = generator(python,
  output: [
    '@BASENAME@.embed.h', '@BASENAME@.embed.c', '@BASENAME@.embed.o', '@BASENAME@.embed.stamp',
  ],
  depends: c_probe,
  arguments: process + ['--', '@INPUT@'],
)

embed_directives = generator(python,
  output: [
    '@PLAINNAME@.embed.hpp', '@PLAINNAME@.embed.cpp', '@PLAINNAME@.embed.o',
    '@PLAINNAME@.embed.stamp',
  ],
  depends: probe,
  arguments: process + ['--', 'SOURCES', '@INPUT@'],
)

embed_command = [python] + launch + ['generate', '--host=meson_command'] + step_options + [
  '--probe', probe, '--c-probe', c_probe, '--depfile=@DEPFILE@',
  '--source-dir=@CURRENT_SOURCE_DIR@', '--origin=@CURRENT_SOURCE_DIR@/meson.build',
  '--declared', '@OUTPUT@', '--',
]

embed_explain = [python] + launch + ['explain'] + options + [
  '--build-root=' + meson.global_build_root(), '--probe', probe, '--',
]

embed_watch = [python] + launch + ['watch', meson.global_build_root()]

# The runtime

embed_runtime_dir = root / 'runtime/embedfs'

# Meson cannot see COMPRESS in a .embed file, so it links each codec that is there. The linker's
# --as-needed, which Meson passes by default, drops the unused ones.
codecs = []
wants_codecs = get_option('embed_codecs') and 'cpp' in compilers  # COMPRESS needs C++
foreach library, package : wants_codecs ? {'z': 'zlib', 'zstd': 'libzstd'} : {}
  codec = dependency(package, method: 'pkg-config', required: false, allow_fallback: false)
  if not codec.found()
    header = library == 'z' ? 'zlib.h' : 'zstd.h'
    codec = main_compiler.find_library(library, has_headers: header, required: false)
  elif (codec.get_variable(pkgconfig: 'prefix', default_value: '') == '/usr'
      and not get_option('prefer_static'))
    # Meson would give the shared library's full path, which breaks a link with -static.
    codec = declare_dependency(link_args: '-l' + library)
  endif
  codecs += codec
endforeach

# C never uses the codecs, and its compiler may be for a machine that lacks them.
headers = declare_dependency(include_directories: include_directories('../runtime'))
meson.override_dependency('embedfs-c', headers)

embedfs_dep = declare_dependency(dependencies: [headers] + codecs)
meson.override_dependency('embedfs', embedfs_dep)

if 'cpp' in compilers
  subdir('adapters')
endif
