# dependency('embedfs-beast') and dependency('embedfs-httplib'). docs/http.md is the manual.
#
# Meson cannot wait to see whether a dependency is used, and a search is slow and noisy. So this
# looks at a few files instead. A library that is not found here is left to the compiler's own
# search, and then the adapter's header says what to install.

adapter_fs = import('fs')
adapter_cpp = meson.get_compiler('cpp')
adapter_prefixes = get_option('cmake_prefix_path')

adapter_link_args = ['-pthread']
if host_machine.system() == 'windows'
  adapter_link_args = ['-lws2_32', '-lmswsock']
  if adapter_cpp.get_argument_syntax() == 'msvc'
    adapter_link_args = []  # the headers name their libraries themselves
  endif
endif

foreach adapter, header : {'beast': 'boost/beast/version.hpp', 'httplib': 'httplib.h'}
  adapter_deps = [embedfs_dep]
  adapter_includes = []
  foreach prefix : adapter_prefixes
    if adapter_includes.length() == 0 and adapter_fs.is_file(prefix / 'include' / header)
      adapter_includes += include_directories(prefix / 'include', is_system: true)
    endif
  endforeach

  # Debian splits cpp-httplib's header from a library, and only pkg-config has the flags that the
  # two share. Naming the method keeps this search apart from any that the project makes itself.
  if adapter == 'httplib' and adapter_includes.length() == 0
    if (
      meson.is_cross_build()
      or get_option('pkg_config_path').length() > 0
      or adapter_fs.is_file('/usr/include/httplib.h')
    )
      adapter_deps += dependency('cpp-httplib', method: 'pkg-config', required: false)
    endif
  endif

  meson.override_dependency(
    'embedfs-' + adapter,
    declare_dependency(
      dependencies: adapter_deps,
      include_directories: adapter_includes,
      link_args: adapter_link_args,
    ),
  )
endforeach
