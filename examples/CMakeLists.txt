# Each example also stands alone.
foreach(
  example
  bundler
  directives
  hello
  native_kernels
  shaders
  web_server
)
  add_subdirectory(${example})
endforeach()
