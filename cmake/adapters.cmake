# The targets embedfs::beast and embedfs::httplib: embedfs::runtime, and the library that the
# adapter is for. docs/http.md is the manual.
#
# A library is looked for only if some target names its adapter, and only when the top directory
# ends. So a project that uses neither searches for nothing, and a project's own copy of Boost or
# cpp-httplib is preferred, whether it is added before embedfs or after.

foreach(_embedfs_adapter IN ITEMS beast httplib)
  add_library(embedfs::${_embedfs_adapter} INTERFACE IMPORTED GLOBAL)
  target_link_libraries(embedfs::${_embedfs_adapter} INTERFACE embedfs::runtime)
endforeach()
unset(_embedfs_adapter)

# Sets `out` to all that the targets in and below `directory` link to.
function(_embedfs_collect_links directory out)
  _embedfs_targets_below("${directory}" targets)
  set(links "")
  foreach(target IN LISTS targets)
    get_property(private TARGET ${target} PROPERTY LINK_LIBRARIES)
    get_property(public TARGET ${target} PROPERTY INTERFACE_LINK_LIBRARIES)
    string(APPEND links "${private};${public};")
  endforeach()
  set(${out} "${links}" PARENT_SCOPE)
endfunction()

function(_embedfs_link_system_libraries adapter)
  if(WIN32)
    target_link_libraries(${adapter} INTERFACE ws2_32 mswsock)
  elseif(CMAKE_CXX_COMPILER_LOADED)
    find_package(Threads REQUIRED)
    target_link_libraries(${adapter} INTERFACE Threads::Threads)
  else() # FindThreads cannot run where only a subdirectory enables the language
    target_link_libraries(${adapter} INTERFACE -pthread)
  endif()
endfunction()

function(_embedfs_complete_beast)
  _embedfs_link_system_libraries(embedfs::beast)
  if(TARGET Boost::beast)
    target_link_libraries(embedfs::beast INTERFACE Boost::beast)
    return()
  endif()
  # The header comes before the package, because a prefix with only Boost's headers has no package
  # and would lose to the system's.
  if(NOT TARGET Boost::headers AND NOT Boost_DIR)
    find_path(
      EMBEDFS_BOOST_INCLUDE_DIR
      boost/beast/version.hpp
      HINTS ${Boost_ROOT} ${BOOST_ROOT}
      PATH_SUFFIXES include
    )
    if(EMBEDFS_BOOST_INCLUDE_DIR)
      target_include_directories(embedfs::beast INTERFACE "${EMBEDFS_BOOST_INCLUDE_DIR}")
      return()
    endif()
  endif()
  if(NOT TARGET Boost::headers)
    find_package(Boost 1.74 CONFIG QUIET)
  endif()
  if(NOT TARGET Boost::headers)
    message(
      FATAL_ERROR
      "embedfs::beast needs the headers of Boost 1.74 or later, which were not found. Install them "
      "(apt install libboost-dev), or add their prefix to CMAKE_PREFIX_PATH."
    )
  endif()
  target_link_libraries(embedfs::beast INTERFACE Boost::headers)
endfunction()

function(_embedfs_complete_httplib)
  _embedfs_link_system_libraries(embedfs::httplib)
  if(NOT TARGET httplib::httplib)
    find_package(httplib CONFIG QUIET)
    # Its package may ask for zstd::libzstd, which the package of zstd 1.5.4 does not define.
    if(httplib_FOUND AND TARGET zstd::libzstd_shared AND NOT TARGET zstd::libzstd)
      add_library(zstd::libzstd INTERFACE IMPORTED)
      target_link_libraries(zstd::libzstd INTERFACE zstd::libzstd_shared)
    endif()
  endif()
  if(TARGET httplib::httplib)
    target_link_libraries(embedfs::httplib INTERFACE httplib::httplib)
    return()
  endif()

  # Debian splits the header from a library, and only pkg-config has the flags that the two share.
  find_package(PkgConfig QUIET)
  if(PKG_CONFIG_FOUND)
    pkg_check_modules(EMBEDFS_HTTPLIB QUIET IMPORTED_TARGET GLOBAL cpp-httplib)
  endif()
  if(TARGET PkgConfig::EMBEDFS_HTTPLIB)
    target_link_libraries(embedfs::httplib INTERFACE PkgConfig::EMBEDFS_HTTPLIB)
    return()
  endif()

  find_path(EMBEDFS_HTTPLIB_INCLUDE_DIR httplib.h)
  set(whole "")
  if(EMBEDFS_HTTPLIB_INCLUDE_DIR)
    file(STRINGS "${EMBEDFS_HTTPLIB_INCLUDE_DIR}/httplib.h" whole REGEX "^inline Server::Server")
  endif()
  if(NOT whole)
    message(
      FATAL_ERROR
      "embedfs::httplib needs cpp-httplib, which was not found. Install it (apt install "
      "libcpp-httplib-dev pkg-config), or add its prefix to CMAKE_PREFIX_PATH."
    )
  endif()
  target_include_directories(embedfs::httplib INTERFACE "${EMBEDFS_HTTPLIB_INCLUDE_DIR}")
endfunction()

function(_embedfs_complete_adapters)
  _embedfs_collect_links("${CMAKE_SOURCE_DIR}" links)
  if(links MATCHES "embedfs::beast")
    _embedfs_complete_beast()
  endif()
  if(links MATCHES "embedfs::httplib")
    _embedfs_complete_httplib()
  endif()
endfunction()

cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CALL _embedfs_complete_adapters)
