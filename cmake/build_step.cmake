# Adds one call's run of the generator to the build graph, and its outputs to the target.
# These functions are parts of embed_resources(), and read its variables.

function(_embedfs_add_build_step)
  # Only our files go here, so writing them never disturbs a directory that a set watches.
  set(out "${CMAKE_CURRENT_BINARY_DIR}/${target}.embedfs")
  set(request "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${target}.embedfs/${stem}.request")
  get_property(multi_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  if(multi_config)
    string(APPEND request ".$<CONFIG>")
    # Xcode refuses sources that vary by configuration. It runs the step in every build.
    if(NOT XCODE)
      string(APPEND out "/$<CONFIG>")
    endif()
  endif()
  set(base "${out}/${stem}")

  set(byproducts "${base}.embed.hpp" "${base}.embed.cpp")
  if(NOT "SOURCES" IN_LIST flags)
    list(APPEND byproducts "${base}.embed.h" "${base}.checked.hpp")
  endif()
  if("PUBLIC" IN_LIST flags)
    set(
      headers
      "${out}/public/${target}/${stem}.embed.hpp"
      "${out}/public/${target}/${stem}.embed.h"
    )
    list(APPEND byproducts ${headers})
    _embedfs_make_public(${target} "${out}/public" "${headers}")
  endif()
  if(backend STREQUAL "object")
    _embedfs_add_probe(${target} probe)
    list(APPEND byproducts "${base}.embed.o")
    set(probe_inputs ${probe} "$<TARGET_OBJECTS:${probe}>")
    string(APPEND options "?--probe=$<TARGET_OBJECTS:${probe}>\n")
  else()
    set(probe_inputs "")
  endif()

  _embedfs_add_helper(helper)
  set(depfile DEPFILE "${base}.embed.d")
  # With CMAKE_CROSS_CONFIGS, a depfile crashes CMake 3.21 and 3.25, but not 4.4.
  if(
    CMAKE_GENERATOR MATCHES "Ninja"
    AND NOT (CMAKE_CROSS_CONFIGS AND CMAKE_VERSION VERSION_LESS 4.4)
  )
    string(APPEND options "=--tool=ninja\n")
  elseif(CMAKE_GENERATOR MATCHES "Makefiles")
    set(merged "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${helper}.dir/compiler_depend.internal")
    string(APPEND options "=--tool=cmake-make\n=--merged-depends=${merged}\n")
  else()
    # Visual Studio and Xcode cannot watch directories. With no stamp they always run the step.
    string(APPEND options "=--tool=none\n")
    set(depfile "")
  endif()

  _embedfs_always_expression(always)
  string(APPEND options "?--always=${always}\n?--output-dir=${out}\n=--wiring=${wiring}\n")
  string(APPEND options "=--binary-dir=${CMAKE_CURRENT_BINARY_DIR}\n")
  get_target_property(type ${target} TYPE)
  if(NOT type STREQUAL "OBJECT_LIBRARY")
    string(APPEND options "?--target-file=$<TARGET_FILE:${target}>\n")
  endif()
  string(APPEND options "=--jinja-path=${_EMBEDFS_JINJA_PATH}\n")
  file(GENERATE OUTPUT "${request}" CONTENT "${options}=--\n${words}" TARGET ${target})

  # Under Ninja, CMake runs itself after the step to rewrite the depfile, which adds a quarter to a
  # small edit. Ours needs no rewriting, and up to CMake 3.27 that can be declined without a warning.
  set(folder "${CMAKE_CURRENT_BINARY_DIR}")
  cmake_path(RELATIVE_PATH folder BASE_DIRECTORY "${CMAKE_BINARY_DIR}" OUTPUT_VARIABLE below)
  cmake_policy(PUSH)
  if(
    CMAKE_GENERATOR STREQUAL "Ninja"
    AND CMAKE_VERSION VERSION_LESS 3.28
    AND below MATCHES "^(\\.|[A-Za-z0-9_][A-Za-z0-9_./-]*)$"
  )
    cmake_policy(SET CMP0116 OLD)
    set(folder "${CMAKE_BINARY_DIR}")
  endif()
  _embedfs_command(generator)
  # With this on, a custom target in DEPENDS might not run first.
  set(CMAKE_ADD_CUSTOM_COMMAND_DEPENDS_EXPLICIT_ONLY OFF)
  # Each configure rewrites call_file. It may also have unpacked files, with their archive's dates.
  add_custom_command(
    OUTPUT "${base}.embed.stamp"
    BYPRODUCTS ${byproducts}
    COMMAND ${generator} generate "@${request}"
    DEPENDS "${request}" "${call_file}" ${probe_inputs} ${depends} ${depfile}
    WORKING_DIRECTORY "${folder}"
    COMMENT "Embedding ${stem} in ${target}"
    VERBATIM
  )
  cmake_policy(POP)
  target_sources(${helper} PRIVATE "${base}.embed.stamp")
  _embedfs_attach_outputs()
  _embedfs_add_explain_target()
endfunction()

# Depending on a custom target orders the build, but nothing says when its files changed. This gives
# a 1 for each of DEPENDS that is such a target, or may stand for one.
function(_embedfs_always_expression variable)
  set(always "")
  foreach(name IN LISTS depends)
    if(name MATCHES "^[A-Za-z0-9_.:+-]+$")
      set(type "$<$<TARGET_EXISTS:${name}>:$<TARGET_PROPERTY:${name},TYPE>>")
      string(APPEND always "$<STREQUAL:${type},UTILITY>$<STREQUAL:${type},INTERFACE_LIBRARY>")
    elseif(name MATCHES "\\$<|>" AND NOT name MATCHES "/|TARGET_FILE|TARGET_OBJECTS")
      string(APPEND always 1)
    endif()
  endforeach()
  set(${variable} "${always}" PARENT_SCOPE)
endfunction()

# A custom command belongs to a target of its own directory, which ${target} need not be.
# Under Make, only a custom target reads the last depfile before it decides whether to run the step.
function(_embedfs_add_helper variable)
  set(helper ${target}-embedfs)
  get_target_property(home ${target} BINARY_DIR)
  if(NOT home STREQUAL CMAKE_CURRENT_BINARY_DIR)
    cmake_path(RELATIVE_PATH CMAKE_CURRENT_BINARY_DIR BASE_DIRECTORY "${home}" OUTPUT_VARIABLE here)
    string(MD5 suffix "${here}")
    string(SUBSTRING ${suffix} 0 8 suffix)
    string(APPEND helper -${suffix})
  endif()
  if(NOT TARGET ${helper})
    add_custom_target(${helper})
    set_property(TARGET ${helper} PROPERTY FOLDER embedfs)
    add_dependencies(${target} ${helper})
  endif()
  set(${variable} ${helper} PARENT_SCOPE)
endfunction()

function(_embedfs_attach_outputs)
  set(codec_include "")
  if(compress)
    _embedfs_link_codec(${target} ${compress} codec_include)
  endif()
  # Link-time optimisation cannot see into .incbin, and would read a literal twice.
  set(no_lto "")
  if(NOT backend STREQUAL "object")
    _embedfs_no_lto_options(no_lto)
  endif()

  # Source properties take no generator expressions.
  set(configurations "-")
  if(multi_config)
    set(configurations ${CMAKE_CONFIGURATION_TYPES})
  endif()
  foreach(configuration IN LISTS configurations)
    string(REPLACE "$<CONFIG>" "${configuration}" path "${base}.embed")
    set_source_files_properties(
      "${path}.cpp"
      TARGET_DIRECTORY ${target}
      PROPERTIES
        GENERATED ON
        COMPILE_OPTIONS "${no_lto}"
        INCLUDE_DIRECTORIES "${codec_include}"
        SKIP_UNITY_BUILD_INCLUSION ON
        SKIP_PRECOMPILE_HEADERS ON
        SKIP_AUTOGEN ON
        SKIP_LINTING ON
        CXX_SCAN_FOR_MODULES OFF
    )
    set_source_files_properties(
      "${path}.o"
      TARGET_DIRECTORY ${target}
      PROPERTIES GENERATED ON EXTERNAL_OBJECT ON
    )
    if(NOT depfile)
      set_property(SOURCE "${path}.stamp" PROPERTY SYMBOLIC ON)
    endif()
  endforeach()

  target_sources(${target} PRIVATE "${base}.embed.cpp")
  if(backend STREQUAL "object")
    target_sources(${target} PRIVATE "${base}.embed.o")
  endif()
  target_include_directories(${target} PRIVATE "${out}")
  # target_link_libraries() would forbid the user its other signature.
  set_property(
    TARGET ${target}
    APPEND
    PROPERTY LINK_LIBRARIES "$<BUILD_INTERFACE:embedfs::runtime>"
  )
  if("SOURCES" IN_LIST flags)
    _embedfs_list_anchor()
  endif()
endfunction()

# <embedfs/embed.hpp> includes this list; generator/embedfs/anchors.py says why.
function(_embedfs_list_anchor)
  get_property(listed TARGET ${target} PROPERTY _EMBEDFS_ANCHORS SET)
  set_property(
    TARGET ${target}
    APPEND_STRING
    PROPERTY _EMBEDFS_ANCHORS "#include \"${stem}.embed.hpp\"\n"
  )
  if(NOT listed)
    set(folder "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${target}.embedfs/include")
    file(
      GENERATE OUTPUT "${folder}/embedfs.directives.hpp"
      CONTENT "$<TARGET_PROPERTY:${target},_EMBEDFS_ANCHORS>"
    )
    target_include_directories(${target} PRIVATE "${folder}")
  endif()
endfunction()

function(_embedfs_add_explain_target)
  get_property(listed TARGET ${target} PROPERTY _EMBEDFS_REQUESTS SET)
  set_property(TARGET ${target} APPEND PROPERTY _EMBEDFS_REQUESTS "@${request}")
  if(NOT listed)
    add_custom_target(
      ${target}-explain
      COMMAND ${generator} explain "$<GENEX_EVAL:$<TARGET_PROPERTY:${target},_EMBEDFS_REQUESTS>>"
      COMMAND_EXPAND_LISTS
      USES_TERMINAL
      VERBATIM
    )
    set_property(TARGET ${target}-explain PROPERTY FOLDER embedfs)
  endif()
  if(depends)
    add_dependencies(${target}-explain ${helper})
  endif()
endfunction()
