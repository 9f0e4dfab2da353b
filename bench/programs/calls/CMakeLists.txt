# The variables small, medium and large each name a folder that holds assets/.
cmake_minimum_required(VERSION 3.21)
project(calls CXX)
set(CMAKE_CXX_STANDARD 20)

include(../use_embedfs.cmake)
find_package(benchmark REQUIRED)

add_executable(calls calls.cpp)
target_link_libraries(calls PRIVATE benchmark::benchmark)
foreach(set small medium large)
  embed_resources(calls NAME ${set} BASE_DIR ${${set}} PATTERNS assets)
endforeach()
