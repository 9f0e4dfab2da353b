# Chooses between C and C++ for the sources that we add to a target. The target's own sources may be
# added after the call, so the choice waits for the end of configuration.

# Sets `variable` to the line of a request that names the language.
function(_embedfs_language_option target variable)
  set(is_c "$<STREQUAL:$<TARGET_PROPERTY:${target},_EMBEDFS_LANGUAGE>,C>")
  set(${variable} "--language=$<IF:${is_c},c,c++>\n" PARENT_SCOPE)
endfunction()

function(_embedfs_source_extension target variable)
  get_target_property(language ${target} _EMBEDFS_LANGUAGE)
  set(${variable} cpp PARENT_SCOPE)
  if(language STREQUAL "C")
    set(${variable} c PARENT_SCOPE)
  endif()
endfunction()

# Chooses for every target that has a set. The generator is about to check the calls, and no
# expression has a value yet, so this also writes each choice into their text.
function(_embedfs_choose_languages targets)
  get_property(calls GLOBAL PROPERTY _EMBEDFS_CALLS)
  foreach(target IN LISTS targets)
    _embedfs_language_of(${target} language)
    set_property(TARGET ${target} PROPERTY _EMBEDFS_LANGUAGE ${language})
    if(language STREQUAL "C")
      _embedfs_language_option(${target} option)
      string(REPLACE "${option}" "--language=c\n" calls "${calls}")
    endif()
  endforeach()
  string(REGEX REPLACE "\n--language=\\$<[^\n]*" "" calls "${calls}") # C++ is the default
  set_property(GLOBAL PROPERTY _EMBEDFS_CALLS "${calls}")
endfunction()

# Sets `variable` to C or CXX. C++ code can use a set in either, so if we miss one of the target's
# C++ sources, it still builds.
function(_embedfs_language_of target variable)
  get_target_property(directory ${target} SOURCE_DIR)
  get_directory_property(has_c DIRECTORY "${directory}" DEFINITION CMAKE_C_COMPILER_LOADED)
  get_directory_property(has_cxx DIRECTORY "${directory}" DEFINITION CMAKE_CXX_COMPILER_LOADED)
  get_directory_property(
    extensions
    DIRECTORY "${directory}"
    DEFINITION CMAKE_CXX_SOURCE_FILE_EXTENSIONS
  )
  string(REPLACE "+" "\\+" extensions "${extensions}")
  list(JOIN extensions "|" extensions)
  get_property(sources TARGET ${target} PROPERTY SOURCES)
  get_property(needs_cxx TARGET ${target} PROPERTY _EMBEDFS_NEEDS_CXX)
  get_property(c_standard TARGET ${target} PROPERTY C_STANDARD)

  set(end "([;,>]|$)") # a source may stand in a generator expression
  set(${variable} CXX PARENT_SCOPE)
  if(has_c AND NOT has_cxx)
    set(${variable} C PARENT_SCOPE)
  elseif(has_c AND NOT needs_cxx AND NOT c_standard STREQUAL "90") # our C source is C99
    if(sources MATCHES "\\.c${end}" AND NOT sources MATCHES "\\.(${extensions})${end}")
      set(${variable} C PARENT_SCOPE)
    endif()
  endif()
endfunction()
