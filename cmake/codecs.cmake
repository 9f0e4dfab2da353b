# The libraries behind COMPRESS.

# Sets `variable` to the folder of the codec's header, or to nothing if the compiler knows it.
function(_embedfs_link_codec target codec variable)
  if(codec STREQUAL "gzip")
    set(header zlib.h)
    set(names z zlib)
    set(package zlib1g-dev)
  else()
    set(header zstd.h)
    set(names zstd libzstd zstd_static)
    set(package libzstd-dev)
  endif()
  string(TOUPPER "EMBEDFS_${codec}" prefix)
  find_path(${prefix}_INCLUDE_DIR ${header})
  find_library(${prefix}_LIBRARY NAMES ${names})
  mark_as_advanced(${prefix}_INCLUDE_DIR ${prefix}_LIBRARY)
  set(library "${${prefix}_LIBRARY}")
  if(NOT library OR NOT ${prefix}_INCLUDE_DIR)
    message(
      FATAL_ERROR
      "embed_resources: COMPRESS ${codec} needs ${header} and its library. On Debian or Ubuntu:\n"
      " sudo apt install ${package}"
    )
  endif()
  # Naming one of the compiler's own folders again would upset #include_next.
  set(${variable} "" PARENT_SCOPE)
  if(NOT ${prefix}_INCLUDE_DIR IN_LIST CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES)
    set(${variable} "${${prefix}_INCLUDE_DIR}" PARENT_SCOPE)
  endif()

  set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES "$<BUILD_INTERFACE:${library}>")
  get_target_property(type ${target} TYPE)
  if(type MATCHES "STATIC|OBJECT")
    # Once installed, by its bare name: that needs no find_package, and no path of this machine.
    cmake_path(GET library STEM name)
    if(NOT MSVC)
      string(REGEX REPLACE "^lib" "" name "${name}")
    endif()
    set_property(
      TARGET ${target}
      APPEND
      PROPERTY
        INTERFACE_LINK_LIBRARIES
          "$<BUILD_INTERFACE:$<LINK_ONLY:${library}>>"
          "$<INSTALL_INTERFACE:$<LINK_ONLY:${name}>>"
    )
  endif()
endfunction()
