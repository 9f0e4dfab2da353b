cmake_minimum_required(VERSION 3.21)
project(web_server CXX)

if(NOT COMMAND embed_resources)
  add_subdirectory(../.. embedfs)
endif()

find_file(VUE_JS vue.min.js PATHS /usr/share/javascript/vue DOC "Vue 2, with its compiler")
if(NOT VUE_JS)
  message(FATAL_ERROR "This example needs Vue 2: apt install libjs-vue, or set VUE_JS.")
endif()

add_executable(web_server main.cpp)
target_link_libraries(web_server PRIVATE embedfs::beast)
embed_resources(
  web_server
  NAME site
  BASE_DIR site
  PATTERNS all:**
  FILE ${VUE_JS} AS vendor/vue.min.js
  PRECOMPRESS gzip br
  LIVE $<CONFIG:Debug> # then the target embedfs-watch shows edits with no restart
)
