# Finds a Python that has Jinja2, or failing that fetches Jinja2 into the build tree.

set(EMBEDFS_PYTHON "" CACHE FILEPATH "Python for the generator; empty to search PATH")

# Sets `variable` to the start of a generator command, whose further words are ARGN.
# -S and -I keep start-up short, and keep out the user's set-up and the modules in the build tree.
function(_embedfs_command variable)
  cmake_path(SET launch NORMALIZE "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../generator/launch")
  set(start "${_EMBEDFS_PYTHON};-I;-S;-X;utf8;${launch}")
  set(
    ${variable}
    "${start};${ARGN};--cache-dir=${CMAKE_BINARY_DIR}/CMakeFiles/embedfs"
    PARENT_SCOPE
  )
endfunction()

# Sets `variable` to whether what an earlier configuration found still works.
function(_embedfs_python_still_works variable)
  execute_process(
    COMMAND "${_EMBEDFS_PYTHON}" -I -S -c ""
    RESULT_VARIABLE status
    ERROR_QUIET
  )
  string(REPLACE "|" ";" folders "${_EMBEDFS_JINJA_PATH}")
  foreach(folder IN LISTS folders)
    if(NOT EXISTS "${folder}/jinja2" AND NOT EXISTS "${folder}/markupsafe")
      set(status "no Jinja2")
    endif()
  endforeach()
  string(COMPARE EQUAL "${status}" 0 works)
  set(${variable} ${works} PARENT_SCOPE)
endfunction()

# Sets `variable` to the programs that may be a Python 3, with the project's own choice first.
function(_embedfs_python_candidates variable)
  set(candidates ${Python3_EXECUTABLE} ${Python_EXECUTABLE})
  cmake_path(CONVERT "$ENV{PATH}" TO_CMAKE_PATH_LIST path)
  foreach(folder IN LISTS path)
    list(APPEND candidates "${folder}/python3" "${folder}/python" "${folder}/py")
  endforeach()
  foreach(folder IN LISTS path)
    file(GLOB versioned "${folder}/python3.[0-9]*")
    list(FILTER versioned INCLUDE REGEX "/python3\\.[0-9]+(\\.exe)?$")
    list(APPEND candidates ${versioned})
  endforeach()
  set(${variable} "${candidates}" PARENT_SCOPE)
endfunction()

# Sets the cache variables _EMBEDFS_PYTHON and _EMBEDFS_JINJA_PATH, once a configuration.
function(_embedfs_find_python)
  get_property(is_done GLOBAL PROPERTY _EMBEDFS_PYTHON_CHECKED)
  if(is_done)
    return()
  endif()
  set_property(GLOBAL PROPERTY _EMBEDFS_PYTHON_CHECKED TRUE)
  set(asked "${EMBEDFS_PYTHON}|${Python3_EXECUTABLE}|${Python_EXECUTABLE}")
  if(_EMBEDFS_PYTHON AND "${asked}" STREQUAL "${_EMBEDFS_PYTHON_ASKED}")
    _embedfs_python_still_works(works)
    if(works)
      return()
    endif()
  endif()

  # FindPython3 is slow, and often picks an interpreter without Jinja2. Any Python 3 can run our
  # own search, but the first on PATH may be Python 2, or a stub such as the Windows Store's.
  set(candidates "${EMBEDFS_PYTHON}")
  set(only --self)
  if(NOT EMBEDFS_PYTHON)
    set(only "")
    _embedfs_python_candidates(candidates)
  endif()
  set(script "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../generator/find_python.py")
  set(found "")
  foreach(candidate IN LISTS candidates)
    execute_process(
      COMMAND "${candidate}" -B "${script}" ${only}
      RESULT_VARIABLE status
      OUTPUT_VARIABLE answer
      ERROR_VARIABLE install_jinja
      ENCODING UTF-8
    )
    if(status EQUAL 0)
      set(found "${answer}")
      break()
    endif()
  endforeach()
  if(found STREQUAL "")
    message(
      FATAL_ERROR
      "embedfs needs Python 3.9 or later, on PATH or in EMBEDFS_PYTHON. On Debian or Ubuntu:\n"
      " sudo apt install python3 python3-jinja2"
    )
  endif()
  string(REPLACE "\n" ";" folders "${found}")
  list(POP_FRONT folders python)
  if(NOT folders)
    set(jinja_commit 15206881c006c79667fe5154fe80c01c65410679) # 3.1.6
    set(markupsafe_commit 28ace20b140d15c083e1cbc163ee6b7778ba098c) # 3.0.2
    _embedfs_fetch(jinja2 jinja ${jinja_commit} "${install_jinja}" jinja)
    _embedfs_fetch(markupsafe markupsafe ${markupsafe_commit} "${install_jinja}" markupsafe)
    set(folders "${jinja}" "${markupsafe}")
  endif()
  list(JOIN folders "|" folders)
  set(_EMBEDFS_PYTHON "${python}" CACHE INTERNAL "")
  set(_EMBEDFS_PYTHON_ASKED "${asked}" CACHE INTERNAL "")
  set(_EMBEDFS_JINJA_PATH "${folders}" CACHE INTERNAL "")
endfunction()

# Sets `variable` to the folder that holds the package. `install_jinja` is the advice on failure.
function(
  _embedfs_fetch
  package
  project
  commit
  install_jinja
  variable
)
  string(TOUPPER "EMBEDFS_${package}" name)
  set(${name}_REPOSITORY "https://github.com/pallets/${project}.git" CACHE STRING "For the fetch")
  set(${name}_TAG ${commit} CACHE STRING "For the fetch")
  mark_as_advanced(${name}_REPOSITORY ${name}_TAG)

  # FetchContent's own failure could not be caught, and would not say what to do.
  set(reachable TRUE)
  if(NOT FETCHCONTENT_FULLY_DISCONNECTED AND NOT FETCHCONTENT_SOURCE_DIR_${name})
    message(STATUS "embedfs: no Python has Jinja2, so fetching ${${name}_REPOSITORY}")
    find_package(Git QUIET)
    execute_process(
      COMMAND "${GIT_EXECUTABLE}" ls-remote "${${name}_REPOSITORY}" HEAD
      TIMEOUT 20
      RESULT_VARIABLE status
      OUTPUT_QUIET
      ERROR_QUIET
    )
    string(COMPARE EQUAL "${status}" 0 reachable)
  endif()
  set(folder "")
  if(reachable)
    include(FetchContent)
    FetchContent_Declare(
      embedfs_${package}
      GIT_REPOSITORY "${${name}_REPOSITORY}"
      GIT_TAG "${${name}_TAG}"
    )
    FetchContent_MakeAvailable(embedfs_${package})
    set(folder "${embedfs_${package}_SOURCE_DIR}/src")
  endif()
  if(NOT EXISTS "${folder}/${package}/__init__.py")
    message(
      FATAL_ERROR
      "embedfs needs Jinja2: no Python has it, and it could not be fetched. Install it with\n"
      " ${install_jinja}"
    )
  endif()
  set(${variable} "${folder}" PARENT_SCOPE)
endfunction()
