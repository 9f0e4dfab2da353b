# TREE names a folder that holds assets/.
cmake_minimum_required(VERSION 3.21)
project(live CXX)
set(CMAKE_CXX_STANDARD 17)

include(../use_embedfs.cmake)

add_executable(live live.cpp)
target_link_libraries(live PRIVATE benchmark)
embed_resources(live NAME assets BASE_DIR ${TREE} PATTERNS assets LIVE 1)
