# The libraries behind COMPRESS: the project's own target if it has one, or else the usual package.
#
# A project may define its target after the call, so we choose twice: as the call's directory ends,
# where its imported targets and its variables can be seen, and as the top directory ends.

function(_embedfs_link_codec target codec)
  get_property(codecs TARGET ${target} PROPERTY _EMBEDFS_CODECS)
  if(NOT codec IN_LIST codecs)
    set_property(TARGET ${target} APPEND PROPERTY _EMBEDFS_CODECS ${codec})
    # EVAL, because a deferred call reads its arguments only when it runs.
    cmake_language(EVAL CODE "cmake_language(DEFER CALL _embedfs_choose_codec ${target} ${codec})")
  endif()
endfunction()

function(_embedfs_choose_codec target codec)
  _embedfs_codec_target(${target} ${codec} library)
  if(NOT library)
    _embedfs_find_codec(${target} ${codec} library)
  endif()
  if(library)
    _embedfs_record_codec(${target} ${codec} ${library} near)
  endif()
  cmake_language(
    EVAL CODE
      "cmake_language(DEFER DIRECTORY [==[${CMAKE_SOURCE_DIR}]==]
      CALL _embedfs_attach_codec ${target} ${codec})"
  )
endfunction()

# Sets `variable` to the best of the codec's targets that this directory can see, or to nothing.
function(_embedfs_codec_target target codec variable)
  if(codec STREQUAL "gzip")
    set(usual ZLIB::ZLIB)
    set(static ZLIB::ZLIBSTATIC zlibstatic)
    # Up to 1.3.1, zlib always defines both zlib and zlibstatic, which is not position-independent.
    get_target_property(type ${target} TYPE)
    if(type MATCHES "SHARED|MODULE")
      list(APPEND usual zlib)
    else()
      list(APPEND static zlib)
    endif()
  else()
    set(usual zstd::libzstd libzstd zstd::libzstd_shared libzstd_shared)
    set(static zstd::libzstd_static libzstd_static)
  endif()
  _embedfs_codec_package(${codec} package)
  set(names ${usual} ${static})
  if(${package}_USE_STATIC_LIBS)
    set(names ${static} ${usual})
  endif()
  # One that the target links already comes first, so that a program never gets two copies.
  get_property(linked TARGET ${target} PROPERTY LINK_LIBRARIES)
  foreach(name IN LISTS linked names)
    if(name IN_LIST names AND TARGET "${name}")
      get_target_property(type ${name} TYPE)
      if(type MATCHES "LIBRARY") # ExternalProject_Add(zlib) makes a target too
        set(${variable} ${name} PARENT_SCOPE)
        return()
      endif()
    endif()
  endforeach()
  set(${variable} "" PARENT_SCOPE)
endfunction()

function(_embedfs_codec_package codec variable)
  string(REPLACE gzip ZLIB package ${codec})
  set(${variable} ${package} PARENT_SCOPE)
endfunction()

# Looks for the package, marks its targets as ours, and sets `variable` to the best or to nothing.
function(_embedfs_find_codec target codec variable)
  _embedfs_codec_package(${codec} package)
  if(${package}_USE_STATIC_LIBS) # FindZLIB does this only from CMake 3.24 on
    set(CMAKE_FIND_LIBRARY_SUFFIXES .lib .a)
  endif()
  get_directory_property(before IMPORTED_TARGETS)
  set(roots ${zstd_ROOT} $ENV{zstd_ROOT})
  if(codec STREQUAL "zstd" AND roots) # the system's package must not win over a root without one
    find_package(zstd QUIET PATHS ${roots} NO_DEFAULT_PATH)
  else()
    find_package(${package} QUIET)
  endif()
  if(codec STREQUAL "zstd" AND NOT zstd_FOUND) # zstd's Makefile installs no package
    find_path(zstd_INCLUDE_DIR zstd.h HINTS ${roots} PATH_SUFFIXES include)
    find_library(zstd_LIBRARY NAMES zstd libzstd zstd_static HINTS ${roots} PATH_SUFFIXES lib)
    mark_as_advanced(zstd_INCLUDE_DIR zstd_LIBRARY)
    if(zstd_INCLUDE_DIR AND zstd_LIBRARY)
      add_library(zstd::libzstd UNKNOWN IMPORTED)
      set_property(TARGET zstd::libzstd PROPERTY IMPORTED_LOCATION "${zstd_LIBRARY}")
      target_include_directories(zstd::libzstd INTERFACE "${zstd_INCLUDE_DIR}")
    endif()
  endif()
  get_directory_property(found IMPORTED_TARGETS)
  list(REMOVE_ITEM found "" ${before})
  set_property(TARGET ${found} PROPERTY _EMBEDFS_FOUND_BY_US TRUE)
  _embedfs_codec_target(${target} ${codec} library)
  set(${variable} "${library}" PARENT_SCOPE)
endfunction()

# An imported target exists only in its own directory, so this makes a global one to stand for it.
# Its other properties say how a project that lacks the target can link the same library.
function(_embedfs_record_codec target codec library stage)
  string(REPLACE gzip z name ${codec})
  set(file ${name})
  get_target_property(is_imported ${library} IMPORTED)
  get_target_property(type ${library} TYPE)
  if(is_imported AND type MATCHES "UNKNOWN|STATIC|SHARED" AND NOT (WIN32 AND type MATCHES "SHARED"))
    get_target_property(file ${library} LOCATION)
    cmake_path(GET file STEM name)
    if(NOT MSVC)
      string(REGEX REPLACE "^lib" "" name "${name}")
    endif()
  endif()

  set(stand_in ${target}-embedfs-${codec}-${stage})
  add_library(${stand_in} INTERFACE IMPORTED GLOBAL)
  get_target_property(is_ours ${library} _EMBEDFS_FOUND_BY_US)
  cmake_path(GET file PARENT_PATH folder)
  set(linker_folders ${CMAKE_C_IMPLICIT_LINK_DIRECTORIES} ${CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES})
  if(is_ours AND folder IN_LIST linker_folders AND file MATCHES "\\.(so[.0-9]*|dll\\.a)$")
    # Given only the name, the linker takes the static library under -static.
    set(file -l${name})
    get_property(includes TARGET ${library} PROPERTY INTERFACE_INCLUDE_DIRECTORIES)
    target_include_directories(${stand_in} INTERFACE ${includes})
    set(library ${file})
  endif()
  set_target_properties(
    ${stand_in}
    PROPERTIES
      INTERFACE_LINK_LIBRARIES ${library}
      _EMBEDFS_FOUND_BY_US ${is_ours}
      _EMBEDFS_FILE "${file}"
      _EMBEDFS_NAME "${name}"
  )
endfunction()

function(_embedfs_attach_codec target codec)
  set(chosen ${target}-embedfs-${codec}-near)
  _embedfs_is_projects_own(${chosen} is_settled)
  _embedfs_codec_target(${target} ${codec} library)
  _embedfs_is_projects_own("${library}" is_better)
  if(is_better AND NOT is_settled)
    _embedfs_record_codec(${target} ${codec} ${library} top)
    set(chosen ${target}-embedfs-${codec}-top)
  elseif(NOT TARGET ${chosen})
    _embedfs_fail_for_codec(${codec})
  endif()

  set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES "$<BUILD_INTERFACE:${chosen}>")
  get_target_property(type ${target} TYPE)
  if(type MATCHES "STATIC|OBJECT")
    # After export(), by its file. Once installed, by its bare name: that needs no find_package,
    # and no path of this machine.
    get_target_property(file ${chosen} _EMBEDFS_FILE)
    get_target_property(name ${chosen} _EMBEDFS_NAME)
    set_property(
      TARGET ${target}
      APPEND
      PROPERTY
        INTERFACE_LINK_LIBRARIES
          "$<BUILD_INTERFACE:$<LINK_ONLY:$<IF:$<TARGET_EXISTS:${chosen}>,${chosen},${file}>>>"
          "$<INSTALL_INTERFACE:$<LINK_ONLY:${name}>>"
    )
  endif()
endfunction()

function(_embedfs_is_projects_own library variable)
  set(${variable} FALSE PARENT_SCOPE)
  if(TARGET "${library}")
    get_target_property(is_ours ${library} _EMBEDFS_FOUND_BY_US)
    if(NOT is_ours)
      set(${variable} TRUE PARENT_SCOPE)
    endif()
  endif()
endfunction()

function(_embedfs_fail_for_codec codec)
  _embedfs_codec_package(${codec} package)
  if(codec STREQUAL "gzip")
    set(library zlib)
    set(own ZLIB::ZLIB)
    set(debian zlib1g-dev)
  else()
    set(library libzstd)
    set(own zstd::libzstd)
    set(debian libzstd-dev)
  endif()
  if(CMAKE_CROSSCOMPILING)
    string(APPEND library " built for the target, ${CMAKE_SYSTEM_NAME} ${CMAKE_SYSTEM_PROCESSOR}")
    set(install "")
  else()
    set(install "On Debian or Ubuntu:\n sudo apt install ${debian}\n")
  endif()
  message(
    FATAL_ERROR
    "embed_resources: COMPRESS ${codec} needs ${library}.\n${install}"
    "To use a copy of your own, set ${package}_ROOT to its prefix, or define the target ${own}."
  )
endfunction()
