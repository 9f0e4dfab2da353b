# Each example also stands alone.
foreach(
  example
  bundler
  directives
  game
  hello
  native_kernels
  plain_c
  shaders
  web_server
)
  add_subdirectory(${example})
endforeach()
