# The servers that tests/integration/http talks to. TREE names a folder that holds site/.
cmake_minimum_required(VERSION 3.21)
project(http_servers CXX)

if(NOT COMMAND embed_resources)
  add_subdirectory(../../.. embedfs)
endif()

set(ADAPTERS beast httplib CACHE STRING "Which servers to build")
foreach(adapter IN LISTS ADAPTERS)
  add_executable(${adapter}_server ${adapter}_server.cpp)
  target_link_libraries(${adapter}_server PRIVATE embedfs::${adapter})
  embed_resources(${adapter}_server NAME site BASE_DIR ${TREE}/site PATTERNS all:** PRECOMPRESS gzip)
endforeach()
