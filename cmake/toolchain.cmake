# What the generator needs to know of the toolchain, and the libraries behind COMPRESS.

function(_embedfs_toolchain_options target variable)
  if(APPLE)
    set(format macho)
  elseif(WIN32 OR CYGWIN)
    set(format coff)
  elseif(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF" AND NOT EMSCRIPTEN)
    set(format elf)
  else()
    set(format other)
  endif()
  set(options "=--format=${format}\n")
  if(NOT CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang|LLVM")
    string(APPEND options "=--compiler=other\n")
  endif()
  get_target_property(type ${target} TYPE)
  if(NOT type STREQUAL "OBJECT_LIBRARY")
    # Says that one can be made. If it is, its real path follows.
    string(APPEND options "=--probe=${CMAKE_CURRENT_FUNCTION_LIST_DIR}/probe.cpp\n")
  endif()
  set(${variable} "${options}" PARENT_SCOPE)
endfunction()

# An empty object, compiled with the target's machine options.
function(_embedfs_add_probe target variable)
  set(probe ${target}-embedfs-probe)
  set(${variable} ${probe} PARENT_SCOPE)
  if(TARGET ${probe})
    return()
  endif()
  add_library(${probe} OBJECT EXCLUDE_FROM_ALL "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/probe.cpp")
  set(all "$<TARGET_PROPERTY:${target},COMPILE_OPTIONS>")
  set(machine "$<FILTER:${all},INCLUDE,^(-m|-fcf-protection|--target=|-E[BL]$)>")
  _embedfs_no_lto_option(no_lto)
  set_target_properties(
    ${probe}
    PROPERTIES
      COMPILE_OPTIONS "$<FILTER:${machine},EXCLUDE,^-mllvm$>;${no_lto}"
      COMPILE_FLAGS ""
      LINK_LIBRARIES ""
      INTERPROCEDURAL_OPTIMIZATION OFF
      UNITY_BUILD OFF
      AUTOMOC OFF
      AUTOUIC OFF
      AUTORCC OFF
      CXX_CLANG_TIDY ""
      CXX_SCAN_FOR_MODULES OFF
      EXPORT_COMPILE_COMMANDS OFF
      FOLDER embedfs
  )
  get_target_property(flags ${target} COMPILE_FLAGS)
  if(flags)
    string(REGEX MATCHALL "(^| )-m(32|64|x32|abi=[^ ]+)" flags "${flags}")
    list(JOIN flags " " flags)
    set_property(TARGET ${probe} PROPERTY COMPILE_FLAGS "${flags}")
  endif()
endfunction()

function(_embedfs_no_lto_option variable)
  set(${variable} "$<$<CXX_COMPILER_ID:GNU,Clang,AppleClang,IntelLLVM>:-fno-lto>" PARENT_SCOPE)
endfunction()

# Gives the folder of the codec's header.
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
  set(${variable} "${${prefix}_INCLUDE_DIR}" PARENT_SCOPE)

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
