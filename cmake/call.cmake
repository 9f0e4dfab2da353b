# Writes a call down for the generator, and reads from it the little that shapes the build graph.
# `words` is a call's text: a line break, and then a line for each word.

# Sets `variable` to the target that `name` stands for, after checking that it can hold files.
function(_embedfs_check_target name variable)
  if(NOT TARGET "${name}")
    message(FATAL_ERROR "embed_resources: \"${name}\" is not a target; the target comes first")
  endif()
  get_property(target TARGET ${name} PROPERTY ALIASED_TARGET)
  if("${target}" STREQUAL "")
    set(target ${name})
  endif()
  get_target_property(type ${target} TYPE)
  get_target_property(imported ${target} IMPORTED)
  if(imported OR NOT type MATCHES "^(EXECUTABLE|(STATIC|SHARED|MODULE|OBJECT)_LIBRARY)$")
    message(FATAL_ERROR "embed_resources: ${target} is not compiled here, so it cannot hold files")
  endif()
  if(NOT CMAKE_CXX_COMPILER_LOADED AND NOT CMAKE_C_COMPILER_LOADED)
    message(FATAL_ERROR "embed_resources: a set needs a compiler, so add CXX or C to project()")
  endif()
  set(${variable} ${target} PARENT_SCOPE)
endfunction()

# A plain word becomes the line "=word", and a generator expression "?expression".
# An unquoted expression arrives cut at each semicolon, so `depth` counts those still open.
function(_embedfs_spell_word word depth text_variable depth_variable)
  if(word MATCHES "[\r\n]")
    message(FATAL_ERROR "embed_resources: an argument holds a line break: ${word}")
  endif()
  if(depth EQUAL 0 AND NOT word MATCHES "\\$<")
    set(${text_variable} "=${word}\n" PARENT_SCOPE)
    return()
  endif()
  string(REGEX MATCHALL "\\$<" opened "${word}")
  string(REGEX MATCHALL ">" closed "${word}")
  list(LENGTH opened opened)
  list(LENGTH closed closed)
  if(depth EQUAL 0)
    string(PREPEND word "?")
  endif()
  math(EXPR depth "${depth} + ${opened} - ${closed}")
  if(depth GREATER 0)
    set(${text_variable} "${word};" PARENT_SCOPE)
    set(${depth_variable} ${depth} PARENT_SCOPE)
  else()
    set(${text_variable} "${word}\n" PARENT_SCOPE)
    set(${depth_variable} 0 PARENT_SCOPE)
  endif()
endfunction()

# Sets `variable` to the stem of the set's files. The generator reports a NAME that is not valid.
function(_embedfs_stem target words variable)
  if(words MATCHES "\n=NAME\n=([A-Za-z0-9_]+)\n")
    set(stem ${CMAKE_MATCH_1})
  elseif(words MATCHES "\n=SOURCES\n")
    get_property(stems TARGET ${target} PROPERTY _EMBEDFS_STEMS)
    list(LENGTH stems count)
    set(stem directives${count})
  else()
    string(MAKE_C_IDENTIFIER ${target} stem)
    set(list "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../generator/embedfs/request/reserved.txt")
    file(READ "${list}" reserved)
    if(" ${reserved}" MATCHES "[ \r\n]${stem}[ \r\n]")
      string(APPEND stem _)
    endif()
  endif()
  set(${variable} ${stem} PARENT_SCOPE)
endfunction()

# Writes the request file that a build reads, and keeps the text for _embedfs_finish() to check.
# Sets `variable` to the file's path. Generator expressions take their values in this directory.
function(_embedfs_write_request target name text variable)
  _embedfs_config_suffix(. suffix)
  set(path "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${target}.embedfs/${name}.request${suffix}")
  # CMake evaluates the text for each language, and a target's options may differ between them.
  file(
    GENERATE OUTPUT "${path}"
    CONTENT "${text}.\n"
    CONDITION "$<COMPILE_LANGUAGE:$<TARGET_PROPERTY:${target},_EMBEDFS_LANGUAGE>>"
    TARGET ${target}
  )
  set_property(GLOBAL APPEND_STRING PROPERTY _EMBEDFS_CALLS "${text}.\n")
  _embedfs_schedule_finish()
  set(${variable} "${path}" PARENT_SCOPE)
endfunction()

# Sets `variable` to `separator` and $<CONFIG> if the build has several configurations.
function(_embedfs_config_suffix separator variable)
  get_property(multi_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  if(multi_config)
    set(${variable} "${separator}$<CONFIG>" PARENT_SCOPE)
  else()
    set(${variable} "" PARENT_SCOPE)
  endif()
endfunction()

# A later call for a set has no step of its own. The first call's request names its file.
function(_embedfs_add_later_call target stem text)
  get_property(earlier TARGET ${target} PROPERTY _EMBEDFS_${stem}_LATER_CALLS)
  list(LENGTH earlier count)
  _embedfs_write_request(${target} ${stem}.${count} "${text}" request)
  set_property(TARGET ${target} APPEND PROPERTY _EMBEDFS_${stem}_LATER_CALLS "${request}")
endfunction()
