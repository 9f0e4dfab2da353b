# embed_resources(<target>
#   [NAME <id>] [NAMESPACE <a::b>] [TYPE fs|string|bytes]
#   [BASE_DIR <dir>] [PATTERNS <p>...] [OPTIONAL <p>...] [EXCLUDE <p>...] [PREFIX <path>]
#   [FROM <dir> [PATTERNS ...] [OPTIONAL ...] [EXCLUDE ...] [PREFIX <path>]]...
#   [FILE <file> AS <path>]... [DEPENDS <file or target>...]
#   [ALIGN <n>] [FOLLOW_SYMLINKS] [PUBLIC] [C_API]
#   [COMPRESS gzip|zstd] [PRECOMPRESS gzip|br|zstd...] [BACKEND object|incbin|literal])
# embed_resources(<target> SOURCES <file>...)
# embedfs_install(<target> EXPORT <set>)
#
# docs/cmake.md is the reference. The generator reads the keywords; these files only wire it in.

# The first copy that a project loads serves all of it.
if(TARGET embedfs::runtime)
  return()
endif()

cmake_policy(VERSION 3.21)

cmake_path(SET _embedfs_include_dir NORMALIZE "${CMAKE_CURRENT_LIST_DIR}/../runtime")
if(NOT IS_DIRECTORY "${_embedfs_include_dir}") # installed, in share/embedfs/cmake
  cmake_path(SET _embedfs_include_dir NORMALIZE "${CMAKE_CURRENT_LIST_DIR}/../../../include")
endif()
# Imported, so that it never has to be in a user's export set.
add_library(embedfs::runtime INTERFACE IMPORTED GLOBAL)
set_target_properties(
  embedfs::runtime
  PROPERTIES
    INTERFACE_INCLUDE_DIRECTORIES "${_embedfs_include_dir}"
    INTERFACE_COMPILE_FEATURES cxx_std_17
)
unset(_embedfs_include_dir)

set(EMBEDFS_BACKEND auto CACHE STRING "Preferred back end: auto, object, incbin or literal")

include("${CMAKE_CURRENT_LIST_DIR}/python.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/toolchain.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/build_step.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/public.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/adapters.cmake")

function(embed_resources target)
  _embedfs_check_target(target)
  _embedfs_find_python()

  # One word a line. ARGV<n> keeps a ; or [ in a pattern, which any list would not.
  set(words "")
  set(known_targets "")
  set(open_expressions 0)
  foreach(index RANGE ${ARGC})
    if(index EQUAL 0 OR index EQUAL ARGC)
      continue()
    endif()
    _embedfs_append_word("${ARGV${index}}")
    if(TARGET "${ARGV${index}}")
      string(APPEND known_targets " ${ARGV${index}}")
    endif()
  endforeach()

  get_property(stems TARGET ${target} PROPERTY _EMBEDFS_STEMS)
  list(LENGTH stems call_number)
  _embedfs_toolchain_options(${target} toolchain)
  string(
    CONCAT options
    "=--caller=cmake\n=--target=${target}\n=--project=${PROJECT_NAME}\n"
    "=--call-number=${call_number}\n=--origin=${CMAKE_CURRENT_LIST_FILE}\n"
    "=--source-dir=${CMAKE_CURRENT_SOURCE_DIR}\n=--source-root=${CMAKE_SOURCE_DIR}\n"
    "=--build-root=${CMAKE_BINARY_DIR}\n=--backend=${EMBEDFS_BACKEND}\n${toolchain}"
  )

  # Sets stem, backend, compress, flags, wiring and depends.
  set(call_file "${CMAKE_BINARY_DIR}/CMakeFiles/embedfs/call")
  _embedfs_read_call("${call_file}" "${options}=--known-targets=${known_targets}\n=--\n${words}")
  if(stem IN_LIST stems)
    message(FATAL_ERROR "embed_resources: ${target} has a set ${stem} already; give another NAME")
  endif()
  set_property(TARGET ${target} APPEND PROPERTY _EMBEDFS_STEMS ${stem})
  _embedfs_add_build_step()
endfunction()

function(_embedfs_check_target variable)
  set(target "${${variable}}")
  if(NOT TARGET "${target}")
    message(FATAL_ERROR "embed_resources: \"${target}\" is not a target; the target comes first")
  endif()
  get_target_property(aliased ${target} ALIASED_TARGET)
  if(aliased)
    set(target ${aliased})
    set(${variable} ${aliased} PARENT_SCOPE)
  endif()
  get_target_property(type ${target} TYPE)
  get_target_property(imported ${target} IMPORTED)
  if(imported OR NOT type MATCHES "^(EXECUTABLE|(STATIC|SHARED|MODULE|OBJECT)_LIBRARY)$")
    message(FATAL_ERROR "embed_resources: ${target} is not compiled here, so it cannot hold files")
  endif()
  if(NOT CMAKE_CXX_COMPILER_LOADED)
    message(FATAL_ERROR "embed_resources: the runtime is C++, so add CXX to project()")
  endif()
endfunction()

# Adds to the caller's `words`. An unquoted generator expression arrives cut at each semicolon.
function(_embedfs_append_word word)
  if(word MATCHES "[\r\n]")
    message(FATAL_ERROR "embed_resources: an argument holds a line break: ${word}")
  endif()
  if(open_expressions EQUAL 0 AND NOT word MATCHES "\\$<")
    set(words "${words}=${word}\n" PARENT_SCOPE)
    return()
  endif()
  if(open_expressions EQUAL 0)
    string(APPEND words "?")
  endif()
  string(REGEX MATCHALL "\\$<" opened "${word}")
  string(REGEX MATCHALL ">" closed "${word}")
  list(LENGTH opened opened)
  list(LENGTH closed closed)
  math(EXPR open_expressions "${open_expressions} + ${opened} - ${closed}")
  if(open_expressions GREATER 0)
    set(words "${words}${word};" PARENT_SCOPE)
    set(open_expressions ${open_expressions} PARENT_SCOPE)
  else()
    set(words "${words}${word}\n" PARENT_SCOPE)
    set(open_expressions 0 PARENT_SCOPE)
  endif()
endfunction()

function(_embedfs_read_call file request)
  _embedfs_command(generator)
  file(WRITE "${file}" "${request}")
  execute_process(
    COMMAND ${generator} configure "@${file}"
    RESULT_VARIABLE status
    OUTPUT_VARIABLE answers
    ERROR_VARIABLE complaint
    ENCODING UTF-8
  )
  if(NOT status EQUAL 0)
    # A plain message is neither wrapped nor indented, so editors can follow it.
    message(NOTICE "${complaint}")
    message(FATAL_ERROR "embed_resources: this call has the error above")
  endif()
  cmake_language(EVAL CODE "${answers}")
endfunction()
