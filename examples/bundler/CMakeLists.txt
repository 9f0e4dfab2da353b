cmake_minimum_required(VERSION 3.21)
project(bundler CXX)

add_subdirectory(../.. embedfs)

# A stand-in for `npx vite build --emptyOutDir --outDir`, which needs Node.js.
set(bundle ${CMAKE_COMMAND} -P ${CMAKE_CURRENT_SOURCE_DIR}/bundle.cmake)

set(dist ${CMAKE_CURRENT_BINARY_DIR}/dist)
file(GLOB_RECURSE web_sources CONFIGURE_DEPENDS web/*)
add_custom_command(
  OUTPUT ${dist}.stamp
  COMMAND ${bundle} ${dist}
  COMMAND ${CMAKE_COMMAND} -E touch ${dist}.stamp
  DEPENDS ${web_sources}
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/web
  VERBATIM
)

add_executable(bundler main.cpp)
embed_resources(bundler NAME site BASE_DIR ${dist} PATTERNS all:** DEPENDS ${dist}.stamp)
