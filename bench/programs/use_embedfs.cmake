# Each program is a project of its own, and also a part of bench/CMakeLists.txt.
if(NOT COMMAND embed_resources)
  set(EMBEDFS_CHECKOUT ${CMAKE_CURRENT_LIST_DIR}/../.. CACHE PATH "The embedfs to measure")
  add_subdirectory(${EMBEDFS_CHECKOUT} embedfs)
endif()
