# TREE names a folder that holds assets/. Each program takes a port, and runs in TREE.
cmake_minimum_required(VERSION 3.21)
project(http CXX)
set(CMAKE_CXX_STANDARD 17)

if(NOT COMMAND embed_resources)
  add_subdirectory(../../.. embedfs)
endif()

foreach(adapter beast httplib)
  add_executable(${adapter}_server ${adapter}_server.cpp)
  target_link_libraries(${adapter}_server PRIVATE embedfs::${adapter})
  embed_resources(${adapter}_server NAME assets BASE_DIR ${TREE} PATTERNS assets)
endforeach()
add_executable(plain_server plain_server.cpp)
target_link_libraries(plain_server PRIVATE embedfs::beast)
embed_resources(plain_server NAME assets BASE_DIR ${TREE} PATTERNS assets)
add_executable(floor_server floor_server.cpp)
