cmake_minimum_required(VERSION 3.21)
project(directives CXX)

add_subdirectory(../.. embedfs)

add_executable(directives main.cpp)
embed_resources(directives SOURCES main.cpp)

add_executable(checked checked.cpp)
target_compile_features(checked PRIVATE cxx_std_20)
embed_resources(checked NAME assets PATTERNS assets/*.txt)
