# Adds a set's run of the generator to the build graph, and its outputs to the target.

# `options` are the lines that every call's request has.
function(_embedfs_add_set target stem options words)
  # Xcode refuses sources that vary by configuration.
  set(in_configuration "")
  set(for_configuration "")
  if(NOT XCODE)
    _embedfs_config_suffix(/ in_configuration)
    _embedfs_config_suffix(. for_configuration)
  endif()
  set(out "${CMAKE_CURRENT_BINARY_DIR}/${target}.embedfs${in_configuration}")
  set(base "${out}/${stem}")
  _embedfs_stamp_directory(stamps)
  set(stamp "${stamps}/${target}.${stem}${for_configuration}.stamp")
  set(later_calls "$<GENEX_EVAL:$<TARGET_PROPERTY:${target},_EMBEDFS_${stem}_LATER_CALLS>>")

  _embedfs_toolchain_options(${target} toolchain)
  _embedfs_link_obstacle(link_obstacle)
  get_target_property(type ${target} TYPE)
  string(
    APPEND options
    "--project=${PROJECT_NAME}\n--build-root=${CMAKE_BINARY_DIR}\n--output-dir=${out}\n"
    "--configurations=${CMAKE_CONFIGURATION_TYPES}\n--later-calls=${later_calls}\n"
    "--stamp=${stamp}\n--always-runs=$<TARGET_PROPERTY:${target},_EMBEDFS_${stem}_ALWAYS_RUNS>\n"
    "--jinja-path=${_EMBEDFS_JINJA_PATH}\n--backend=${EMBEDFS_BACKEND}\n"
    "--no-incremental-link-because=${link_obstacle}\n--target-type=${type}\n${toolchain}"
  )
  if(NOT type STREQUAL "OBJECT_LIBRARY")
    string(APPEND options "--target-file=$<TARGET_FILE:${target}>\n")
  endif()
  if(CMAKE_GENERATOR MATCHES "Visual Studio")
    get_target_property(home ${target} BINARY_DIR)
    string(APPEND options "--object-dir=${home}/${target}.dir/$<CONFIG>\n")
  endif()
  set(comment "Embedding ${stem} in ${target}")
  if(CMAKE_GENERATOR MATCHES "Makefiles") # which would start CMake to print it, even for no work
    string(APPEND options "--announcement=${comment}\n")
    set(comment "")
  endif()
  _embedfs_write_request(${target} ${stem} "${options}--${words}" request)

  set(byproducts "${base}.embed.hpp" "${base}.embed.cpp" "${base}.embed.c" "${base}.embed.o")
  if(words MATCHES "\n=SOURCES\n")
    _embedfs_list_anchor(${target} ${stem})
  else()
    list(APPEND byproducts "${base}.embed.h" "${base}.checked.hpp")
  endif()
  if(words MATCHES "\n=PUBLIC\n")
    set(public "${out}/public/${target}/${stem}")
    list(APPEND byproducts "${public}.embed.hpp" "${public}.embed.h")
    _embedfs_make_public(${target} "${out}/public" "${public}.embed.hpp;${public}.embed.h")
  endif()
  if(words MATCHES "\n=COMPRESS\n=(gzip|zstd)\n")
    _embedfs_link_codec(${target} ${CMAKE_MATCH_1})
  endif()

  _embedfs_command(generate generate --host=cmake)
  # With this on, the targets that make the inputs might not run first.
  set(CMAKE_ADD_CUSTOM_COMMAND_DEPENDS_EXPLICIT_ONLY OFF)
  add_custom_command(
    OUTPUT "${stamp}"
    BYPRODUCTS ${byproducts}
    COMMAND ${generate} "${request}"
    DEPENDS "${request}" "${later_calls}"
    COMMENT "${comment}"
    VERBATIM
  )
  if(XCODE OR CMAKE_GENERATOR MATCHES "Visual Studio") # which would miss a stamp that never comes
    _embedfs_in_each_configuration("${stamp}" paths)
    set_source_files_properties(${paths} PROPERTIES SYMBOLIC ON)
  endif()
  _embedfs_step_target(${target} step)
  target_sources(${step} PRIVATE "${stamp}")
  if(words MATCHES "\n=LIVE\n")
    _embedfs_watch_after(${step})
  endif()
  if(words MATCHES "\n=(SOURCES|COMPRESS|LIVE|TYPE\n=string|TYPE\n=bytes)\n")
    set_property(TARGET ${target} PROPERTY _EMBEDFS_NEEDS_CXX TRUE)
  endif()

  _embedfs_prepare_sources(${target} "${base}")
  target_include_directories(${target} PRIVATE "${out}")
  _embedfs_add_explain_target(${target} "${request}")
  set_property(TARGET ${target} APPEND PROPERTY _EMBEDFS_STEMS ${stem})
  set_property(TARGET ${target} PROPERTY _EMBEDFS_${stem}_REQUEST "${request}")
  set_property(TARGET ${target} PROPERTY _EMBEDFS_${stem}_BASE "${base}")
  set_property(TARGET ${target} PROPERTY _EMBEDFS_${stem}_STEP ${step})
  set_property(GLOBAL APPEND PROPERTY _EMBEDFS_SETS "${target}/${stem}")
endfunction()

# Sets `variable` to `path` for each value of $<CONFIG>, which source properties cannot take.
function(_embedfs_in_each_configuration path variable)
  set(paths "${path}")
  if(path MATCHES "\\$<CONFIG>")
    set(paths "")
    foreach(configuration IN LISTS CMAKE_CONFIGURATION_TYPES)
      string(REPLACE "$<CONFIG>" "${configuration}" each "${path}")
      list(APPEND paths "${each}")
    endforeach()
  endif()
  set(${variable} "${paths}" PARENT_SCOPE)
endfunction()

# Sets `variable` to the custom target that runs the steps of `target` which this directory adds.
# A custom command belongs to a target of its own directory, which `target` need not be.
function(_embedfs_step_target target variable)
  set(step ${target}-embedfs)
  get_target_property(home ${target} BINARY_DIR)
  if(NOT home STREQUAL CMAKE_CURRENT_BINARY_DIR)
    cmake_path(RELATIVE_PATH CMAKE_CURRENT_BINARY_DIR BASE_DIRECTORY "${home}" OUTPUT_VARIABLE here)
    string(MD5 suffix "${here}")
    string(SUBSTRING ${suffix} 0 8 suffix)
    string(APPEND step -${suffix})
  endif()
  if(NOT TARGET ${step})
    add_custom_target(${step})
    set_property(TARGET ${step} PROPERTY FOLDER embedfs)
    add_dependencies(${target} ${step})
    set_property(TARGET ${target} APPEND PROPERTY _EMBEDFS_STEPS ${step})
  endif()
  set(${variable} ${step} PARENT_SCOPE)
endfunction()

# The target gets one of the two sources later, when its language is known.
function(_embedfs_prepare_sources target base)
  _embedfs_in_each_configuration("${base}.embed.cpp;${base}.embed.c" paths)
  set_source_files_properties(
    ${paths}
    TARGET_DIRECTORY ${target}
    PROPERTIES
      GENERATED ON
      SKIP_UNITY_BUILD_INCLUSION ON
      SKIP_PRECOMPILE_HEADERS ON
      SKIP_AUTOGEN ON
      SKIP_LINTING ON
      CXX_SCAN_FOR_MODULES OFF
  )
  # target_link_libraries() would forbid the user its other signature.
  set_property(
    TARGET ${target}
    APPEND
    PROPERTY LINK_LIBRARIES "$<BUILD_INTERFACE:embedfs::runtime>"
  )
endfunction()

# Does what depends on the language and the back end, which are known only as configuration ends.
function(_embedfs_attach_images target stem backend)
  get_target_property(base ${target} _EMBEDFS_${stem}_BASE)
  _embedfs_source_extension(${target} extension)
  target_sources(${target} PRIVATE "${base}.embed.${extension}")
  if(backend STREQUAL "object")
    _embedfs_in_each_configuration("${base}.embed.o" paths)
    set(properties GENERATED ON EXTERNAL_OBJECT ON)
    set_source_files_properties(${paths} TARGET_DIRECTORY ${target} PROPERTIES ${properties})
    target_sources(${target} PRIVATE "${base}.embed.o")
  else()
    # Link-time optimisation cannot see into .incbin, and would read a literal twice.
    _embedfs_no_lto_options(${target} no_lto)
    _embedfs_in_each_configuration("${base}.embed.${extension}" paths)
    set_property(SOURCE ${paths} TARGET_DIRECTORY ${target} PROPERTY COMPILE_OPTIONS ${no_lto})
  endif()
endfunction()

# <embedfs/embed.hpp> includes this list; generator/embedfs/hosts/anchors.py says why.
function(_embedfs_list_anchor target stem)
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

function(_embedfs_add_explain_target target request)
  get_property(listed TARGET ${target} PROPERTY _EMBEDFS_REQUESTS SET)
  set_property(TARGET ${target} APPEND PROPERTY _EMBEDFS_REQUESTS "${request}")
  if(NOT listed)
    _embedfs_command(explain explain --host=cmake)
    add_custom_target(
      ${target}-explain
      COMMAND ${explain} "$<GENEX_EVAL:$<TARGET_PROPERTY:${target},_EMBEDFS_REQUESTS>>"
      COMMAND_EXPAND_LISTS
      USES_TERMINAL
      VERBATIM
    )
    set_property(TARGET ${target}-explain PROPERTY FOLDER embedfs)
  endif()
endfunction()
