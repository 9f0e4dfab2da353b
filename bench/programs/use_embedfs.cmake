# Each program is a project of its own, and also a part of bench/CMakeLists.txt.
if(NOT COMMAND embed_resources)
  add_subdirectory(${CMAKE_CURRENT_LIST_DIR}/../.. embedfs)
endif()
