include("${CMAKE_CURRENT_LIST_DIR}/../../embedfs/cmake/embedfs.cmake")
