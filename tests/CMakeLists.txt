find_package(GTest REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)

# Our own headers must show their warnings here.
set(CMAKE_NO_SYSTEM_FROM_IMPORTED ON)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_EXTENSIONS OFF)

# embedfs_add_test(<name> <source>... [SANITIZE thread|none])
function(embedfs_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" SANITIZE "")
  add_executable(${name} ${arg_UNPARSED_ARGUMENTS})
  target_link_libraries(
    ${name}
    PRIVATE embedfs::runtime GTest::gtest_main nlohmann_json::nlohmann_json Threads::Threads
  )
  target_compile_options(
    ${name}
    PRIVATE -Wall -Wextra -Wpedantic -Wconversion -Werror
  )
  target_compile_definitions(
    ${name}
    PRIVATE "EMBEDFS_CONFORMANCE_DIR=\"${CMAKE_CURRENT_FUNCTION_LIST_DIR}/conformance\""
  )
  if(NOT arg_SANITIZE)
    set(arg_SANITIZE address,undefined)
  endif()
  if(NOT arg_SANITIZE STREQUAL "none")
    target_compile_options(${name} PRIVATE -fsanitize=${arg_SANITIZE} -fno-sanitize-recover=all)
    target_link_options(${name} PRIVATE -fsanitize=${arg_SANITIZE})
  endif()
  add_test(NAME ${name} COMMAND ${name})
endfunction()

# Writes the tree of conformance/<name>.json to disk, and gives its folder.
function(embedfs_conformance_tree name variable)
  set(here "${CMAKE_CURRENT_FUNCTION_LIST_DIR}")
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${name}-tree")
  _embedfs_find_python()
  execute_process(
    COMMAND
      "${_EMBEDFS_PYTHON}" "${here}/support/trees.py" "${here}/conformance/${name}.json" "${folder}"
    COMMAND_ERROR_IS_FATAL ANY
  )
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${here}/conformance/${name}.json")
  set(${variable} "${folder}" PARENT_SCOPE)
endfunction()

add_subdirectory(runtime)
add_subdirectory(http)
