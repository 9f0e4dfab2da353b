cmake_minimum_required(VERSION 3.21)
project(shaders CXX)

add_subdirectory(../.. embedfs)
find_program(GLSLANG glslangValidator REQUIRED) # apt install glslang-tools

set(spirv "${CMAKE_CURRENT_BINARY_DIR}/spirv")
file(MAKE_DIRECTORY "${spirv}")
foreach(shader triangle.vert triangle.frag grayscale.comp)
  set(source "${CMAKE_CURRENT_SOURCE_DIR}/shaders/${shader}")
  set(module "${spirv}/${shader}.spv")
  # The depfile names what the shader includes.
  add_custom_command(
    OUTPUT "${module}"
    COMMAND "${GLSLANG}" --quiet -V "${source}" -o "${module}" --depfile "${module}.d"
    DEPENDS "${source}"
    DEPFILE "${module}.d"
    VERBATIM
  )
  list(APPEND modules "${module}")
  list(APPEND names "${shader}.spv")
endforeach()

add_executable(shaders main.cpp)
embed_resources(shaders NAME spirv BASE_DIR "${spirv}" PATTERNS ${names} DEPENDS ${modules})
