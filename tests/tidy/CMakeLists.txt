# Gives clang-tidy a compile command for each source that the main build leaves out. Nothing here is
# compiled: tests/lint builds only the generated headers.
cmake_minimum_required(VERSION 3.21)
project(tidy CXX)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_NO_SYSTEM_FROM_IMPORTED ON)
add_subdirectory(../../bench bench)

set(TREE ${CMAKE_CURRENT_BINARY_DIR}/tree)
file(CONFIGURE OUTPUT ${TREE}/site/index.html CONTENT "")
add_subdirectory(../../examples examples)

add_library(
  loose
  STATIC
  ../../examples/meson/main.cpp
  ../http/servers/beast_server.cpp
  ../http/servers/httplib_server.cpp
  ../integration/bare_metal/main.cpp
  ../runtime/differential/main.cpp
  ../runtime/tour/main.cpp
)
foreach(
  name
  assets
  site
  files
  by_incbin
  by_literal
  by_object
)
  embed_resources(loose NAME ${name} BASE_DIR ${TREE} PATTERNS site)
endforeach()
target_link_libraries(loose PRIVATE embedfs::beast embedfs::httplib)
embed_resources(loose NAME version TYPE string BASE_DIR ${TREE} PATTERNS site)

# Only generated sources include these.
set(
  headers
  c_api.h
  gzip.hpp
  live.hpp
  unload.hpp
  zstd.hpp
)
list(TRANSFORM headers REPLACE ".+" "#include <embedfs/detail/generated/\\0>\n")
list(APPEND headers "#include \"${CMAKE_CURRENT_SOURCE_DIR}/../support/dump.hpp\"\n")
string(CONCAT headers ${headers})
file(CONFIGURE OUTPUT headers.cpp CONTENT "${headers}")
target_sources(loose PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/headers.cpp)
