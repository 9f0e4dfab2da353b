cmake_minimum_required(VERSION 3.21...4.4)
project(embedfs DESCRIPTION "go:embed for C++" LANGUAGES NONE)
# Not in project(), which would lend it to a parent that has no version of its own.
set(PROJECT_VERSION 0.2.0)

include(cmake/embedfs.cmake)

option(EMBEDFS_INSTALL "Add embedfs's own install rules" ${PROJECT_IS_TOP_LEVEL})
if(EMBEDFS_INSTALL)
  include(cmake/packaging/install.cmake)
endif()

if(PROJECT_IS_TOP_LEVEL)
  # Off, because they need libraries that someone who only installs embedfs does not.
  option(BUILD_TESTING "Build the runtime's tests" OFF)
  option(EMBEDFS_EXAMPLES "Build the examples" OFF)
  include(cmake/packaging/cpack.cmake)
  if(BUILD_TESTING OR EMBEDFS_EXAMPLES)
    enable_language(C CXX)
  endif()
  if(BUILD_TESTING)
    enable_testing()
    add_subdirectory(tests)
  endif()
  if(EMBEDFS_EXAMPLES)
    add_subdirectory(examples)
  endif()
endif()
