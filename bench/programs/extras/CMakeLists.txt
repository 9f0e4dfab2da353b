# TREE names a folder that holds assets/.
cmake_minimum_required(VERSION 3.21)
project(extras CXX)
set(CMAKE_CXX_STANDARD 17)

include(../use_embedfs.cmake)
find_package(Qt6 REQUIRED COMPONENTS Core)

add_executable(reads reads.cpp)
target_link_libraries(reads PRIVATE benchmark Qt6::Core z zstd)
embed_resources(reads NAME plain BASE_DIR ${TREE} PATTERNS assets)
foreach(codec gzip zstd)
  embed_resources(reads NAME ${codec} BASE_DIR ${TREE} PATTERNS assets COMPRESS ${codec})
endforeach()

add_executable(extract extract.cpp)
embed_resources(extract NAME assets BASE_DIR ${TREE} PATTERNS assets)
