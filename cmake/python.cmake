# Finds a Python that has Jinja2, or failing that fetches Jinja2 into the build tree.

set(EMBEDFS_PYTHON "" CACHE FILEPATH "Python for the generator; empty to search PATH")

# The command that starts the generator. -S and -I keep start-up short and the user's set-up out.
function(_embedfs_command variable)
  cmake_path(SET launch NORMALIZE "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../generator/launch")
  set(cache "--cache-dir=${CMAKE_BINARY_DIR}/CMakeFiles/embedfs")
  set(
    ${variable}
    "${_EMBEDFS_PYTHON}"
    -I
    -S
    -X
    utf8
    "${launch}"
    "${cache}"
    PARENT_SCOPE
  )
endfunction()

function(_embedfs_find_python)
  set(known "${_EMBEDFS_PYTHON}")
  string(REPLACE "|" ";" folders "${_EMBEDFS_JINJA_PATH}")
  foreach(folder IN LISTS folders)
    if(NOT EXISTS "${folder}/jinja2" AND NOT EXISTS "${folder}/markupsafe")
      set(known "")
    endif()
  endforeach()
  if(EXISTS "${known}" AND "${EMBEDFS_PYTHON}" STREQUAL "${_EMBEDFS_PYTHON_ASKED}")
    return()
  endif()

  # FindPython3 is slow, and often picks an interpreter without Jinja2. Any Python 3 can run our
  # own search, but the first on PATH may be Python 2, or a stub such as the Windows Store's.
  set(candidates "${EMBEDFS_PYTHON}")
  set(only --self)
  if(NOT EMBEDFS_PYTHON)
    set(only "")
    cmake_path(CONVERT "$ENV{PATH}" TO_CMAKE_PATH_LIST path)
    foreach(folder IN LISTS path)
      list(APPEND candidates "${folder}/python3" "${folder}/python" "${folder}/py")
    endforeach()
  endif()
  set(script "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../generator/embedfs/find_python.py")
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
    _embedfs_fetch(jinja2 jinja 15206881c006c79667fe5154fe80c01c65410679) # 3.1.6
    _embedfs_fetch(markupsafe markupsafe 28ace20b140d15c083e1cbc163ee6b7778ba098c) # 3.0.2
  endif()
  list(JOIN folders "|" folders)
  set(_EMBEDFS_PYTHON "${python}" CACHE INTERNAL "")
  set(_EMBEDFS_PYTHON_ASKED "${EMBEDFS_PYTHON}" CACHE INTERNAL "")
  set(_EMBEDFS_JINJA_PATH "${folders}" CACHE INTERNAL "")
endfunction()

# Adds the package's folder to the caller's `folders`.
function(_embedfs_fetch package project commit)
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
  set(folders ${folders} "${folder}" PARENT_SCOPE)
endfunction()
