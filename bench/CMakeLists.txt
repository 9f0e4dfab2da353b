# Every benchmark program over a few small files, for editors and linters. bench/run does not use
# this: it configures each program apart, over inputs of its own.
cmake_minimum_required(VERSION 3.21)
project(embedfs_bench CXX)

include(programs/use_embedfs.cmake)

set(TREE ${CMAKE_CURRENT_BINARY_DIR}/tree)
file(CONFIGURE OUTPUT ${TREE}/assets/folder0/file0.txt CONTENT "A file to embed.")
set(TOOL embedfs)
foreach(set small medium large)
  set(${set} ${TREE})
endforeach()
add_subdirectory(programs/app)
add_subdirectory(programs/calls)
add_subdirectory(programs/extras)
add_subdirectory(programs/http)
add_subdirectory(programs/live)

find_package(Qt6 REQUIRED COMPONENTS Core)
file(GLOB compiled_only programs/compiling/*.cpp)
add_library(
  other_sources
  STATIC
  ${compiled_only}
  programs/app/load_qt.cpp
  programs/app/load_table.cpp
)
target_compile_features(other_sources PRIVATE cxx_std_20)
target_link_libraries(other_sources PRIVATE Qt6::Core)
embed_resources(other_sources NAME assets BASE_DIR ${TREE} PATTERNS assets)
