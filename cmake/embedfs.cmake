# embed_resources(<target>
#   [NAME <id>] [NAMESPACE <a::b>] [TYPE fs|string|bytes]
#   [BASE_DIR <dir>] [PATTERNS <p>...] [OPTIONAL <p>...] [EXCLUDE <p>...] [PREFIX <path>] [OVERRIDE]
#   [FROM <dir> [PATTERNS ...] [OPTIONAL ...] [EXCLUDE ...] [PREFIX <path>] [OVERRIDE]]...
#   [FILE <file> AS <path>]... [DEPENDS <file or target>...]
#   [ALIGN <n>] [FOLLOW_SYMLINKS] [PUBLIC] [C_API] [LIVE 0|1]
#   [COMPRESS gzip|zstd] [PRECOMPRESS gzip|br|zstd...] [BACKEND object|incbin|literal])
# embed_resources(<target> SOURCES <file>...)
# embedfs_install(<target> EXPORT <set>)
#
# docs/cmake.md is the reference. The generator reads the keywords; these files only wire it in.

# The first copy that a project loads serves all of it.
if(COMMAND embed_resources)
  return()
endif()

cmake_policy(VERSION 3.21)

cmake_path(SET _embedfs_include_dir NORMALIZE "${CMAKE_CURRENT_LIST_DIR}/../runtime")
if(NOT IS_DIRECTORY "${_embedfs_include_dir}") # installed, in share/embedfs/cmake
  cmake_path(SET _embedfs_include_dir NORMALIZE "${CMAKE_CURRENT_LIST_DIR}/../../../include")
endif()
# Imported, so that it never has to be in a user's export set.
if(NOT TARGET embedfs::runtime) # a package manager may have made it
  add_library(embedfs::runtime INTERFACE IMPORTED GLOBAL)
endif()
set_target_properties(
  embedfs::runtime
  PROPERTIES
    INTERFACE_INCLUDE_DIRECTORIES "${_embedfs_include_dir}"
    # CMake refuses a C++ feature where only C is enabled.
    INTERFACE_COMPILE_FEATURES "$<$<BOOL:$<CXX_COMPILER_ID>>:cxx_std_17>"
)
unset(_embedfs_include_dir)

set(EMBEDFS_BACKEND auto CACHE STRING "Preferred back end: auto, object, incbin or literal")

include("${CMAKE_CURRENT_LIST_DIR}/python.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/call.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/language.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/toolchain.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/codecs.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/step.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/inputs.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/check.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/link.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/watch.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/finish.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/public.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/adapters.cmake")

function(embed_resources target)
  _embedfs_check_target("${target}" target)
  _embedfs_find_python()

  # One word a line. ARGV<n> keeps a ; or [ in a pattern, which any list would not.
  set(words "\n")
  set(known_targets "")
  set(depth 0)
  foreach(index RANGE ${ARGC})
    if(index EQUAL 0 OR index EQUAL ARGC)
      continue()
    endif()
    _embedfs_spell_word("${ARGV${index}}" ${depth} line depth)
    string(APPEND words "${line}")
    if(TARGET "${ARGV${index}}")
      string(APPEND known_targets " ${ARGV${index}}")
    endif()
  endforeach()

  _embedfs_stem(${target} "${words}" stem)
  _embedfs_add_inputs_target(${target} ${stem} "${words}" inputs)
  string(
    CONCAT options
    "--target=${target}\n--set-stem=${stem}\n--origin=${CMAKE_CURRENT_LIST_FILE}\n"
    "--source-dir=${CMAKE_CURRENT_SOURCE_DIR}\n--known-targets=${known_targets}\n"
    "--inputs-target=${inputs}\n"
  )
  get_property(stems TARGET ${target} PROPERTY _EMBEDFS_STEMS)
  if(stem IN_LIST stems)
    _embedfs_add_later_call(${target} ${stem} "${options}--${words}")
  else()
    _embedfs_add_set(${target} ${stem} "${options}" "${words}")
  endif()
endfunction()
