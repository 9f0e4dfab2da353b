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
  string(APPEND options "=--target-type=${type}\n")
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
  _embedfs_machine_flag_regex(regex)
  set(machine "$<FILTER:$<TARGET_PROPERTY:${target},COMPILE_OPTIONS>,INCLUDE,^(SHELL:)?${regex}>")
  _embedfs_no_lto_options(no_lto)
  set_target_properties(
    ${probe}
    PROPERTIES
      COMPILE_OPTIONS "${machine};${no_lto}"
      COMPILE_FLAGS ""
      LINK_LIBRARIES ""
      INTERPROCEDURAL_OPTIMIZATION OFF
      UNITY_BUILD OFF
      AUTOMOC OFF
      AUTOUIC OFF
      AUTORCC OFF
      CXX_CLANG_TIDY ""
      CXX_CPPCHECK ""
      CXX_CPPLINT ""
      CXX_INCLUDE_WHAT_YOU_USE ""
      CXX_SCAN_FOR_MODULES OFF
      EXPORT_COMPILE_COMMANDS OFF
      FOLDER embedfs
  )
  # No generator expression can filter COMPILE_FLAGS, and it may be set after this call.
  set(call "_embedfs_copy_machine_flags ${target} ${probe}")
  cmake_language(EVAL CODE "cmake_language(DEFER DIRECTORY \"\${CMAKE_SOURCE_DIR}\" CALL ${call})")
endfunction()

function(_embedfs_copy_machine_flags target probe)
  _embedfs_machine_flag_regex(regex)
  get_target_property(flags ${target} COMPILE_FLAGS)
  string(REGEX MATCHALL " ${regex}[^ ]*" flags " ${flags}")
  list(JOIN flags "" flags)
  set_property(TARGET ${probe} PROPERTY COMPILE_FLAGS "${flags}")
endfunction()

# The flags that can change an object's header. Not every -m: some belong to an -Xclang or -mllvm.
function(_embedfs_machine_flag_regex variable)
  set(choices "(abi|arch|cpu|mcu|fpu|float-abi|nan|branch-protection)=")
  set(switches "x?32|64|thumb|arm|ips[0-9]|(soft|hard)-float|(big|little)-endian")
  set(${variable} "(-m(${choices}|${switches})|--target=|-E[BL])" PARENT_SCOPE)
endfunction()

function(_embedfs_no_lto_options variable)
  set(options "")
  if(CMAKE_CXX_COMPILER_ID MATCHES "Clang|LLVM")
    # Clang refuses the last two features without LTO.
    set(options -fno-lto -fno-whole-program-vtables -fno-sanitize=cfi)
  elseif(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    set(options -fno-lto)
  endif()
  set(${variable} "${options}" PARENT_SCOPE)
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
  # Naming one of the compiler's own folders again would upset #include_next.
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
