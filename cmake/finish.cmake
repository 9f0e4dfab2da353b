# What waits for the end of configuration: one run of Python for all the calls, and the choices that
# depend on what the project does after a call.

function(_embedfs_schedule_finish)
  get_property(is_scheduled GLOBAL PROPERTY _EMBEDFS_FINISH_SCHEDULED)
  if(NOT is_scheduled)
    set_property(GLOBAL PROPERTY _EMBEDFS_FINISH_SCHEDULED TRUE)
    # Deferred twice, so as to come after the calls that the project defers.
    cmake_language(
      DEFER DIRECTORY "${CMAKE_SOURCE_DIR}"
      CALL cmake_language
      DEFER
      CALL _embedfs_finish
    )
  endif()
endfunction()

function(_embedfs_finish)
  set_property(GLOBAL PROPERTY _EMBEDFS_FINISH_SCHEDULED FALSE)
  get_property(sets GLOBAL PROPERTY _EMBEDFS_SETS)
  list(TRANSFORM sets REPLACE "/.*" "" OUTPUT_VARIABLE targets)
  list(REMOVE_DUPLICATES targets)
  _embedfs_choose_languages("${targets}")
  _embedfs_ask_generator(answers)
  # CMake reconfigures when this goes missing, and so finds another Python.
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${_EMBEDFS_PYTHON}")
  _embedfs_can_check(can_check)

  foreach(target IN LISTS targets)
    _embedfs_record_compile_commands(${target})
    _embedfs_record_added_dependencies(${target})
  endforeach()
  string(JSON backends GET "${answers}" backends)
  foreach(set backend IN ZIP_LISTS sets backends)
    cmake_path(GET set PARENT_PATH target)
    cmake_path(GET set FILENAME stem)
    _embedfs_guard_requests(${target} ${stem})
    _embedfs_attach_images(${target} ${stem} ${backend})
    _embedfs_order_inputs(${target} ${stem} "${answers}" build_makes_inputs)
    if(can_check AND NOT build_makes_inputs)
      get_target_property(step ${target} _EMBEDFS_${stem}_STEP)
      _embedfs_check_before(${step})
    else()
      set_property(TARGET ${target} PROPERTY _EMBEDFS_${stem}_ALWAYS_RUNS 1)
    endif()
  endforeach()
  _embedfs_wrap_links("${backends}")
endfunction()

# Makes CMake reconfigure, and so write a set's request files again, if one is damaged or deleted.
function(_embedfs_guard_requests target stem)
  get_property(first TARGET ${target} PROPERTY _EMBEDFS_${stem}_REQUEST)
  get_property(later TARGET ${target} PROPERTY _EMBEDFS_${stem}_LATER_CALLS)
  foreach(request IN LISTS first later)
    _embedfs_in_each_configuration("${request}" paths)
    foreach(path IN LISTS paths)
      if(NOT EXISTS "${path}") # CMake forgets a file that does not exist yet
        file(WRITE "${path}" "")
      endif()
    endforeach()
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${paths})
  endforeach()
endfunction()

# Has the generator check every call and write the headers. Sets `variable` to its answer, in JSON.
function(_embedfs_ask_generator variable)
  get_property(calls GLOBAL PROPERTY _EMBEDFS_CALLS)
  set(file "${CMAKE_BINARY_DIR}/CMakeFiles/embedfs/calls")
  file(REMOVE "${file}") # it may be root's
  file(WRITE "${file}" "${calls}")
  _embedfs_command(configure configure)
  execute_process(
    COMMAND ${configure} "${file}"
    RESULT_VARIABLE status
    OUTPUT_VARIABLE answers
    ERROR_VARIABLE complaint
    ENCODING UTF-8
  )
  if(NOT status EQUAL 0)
    # A plain message is neither wrapped nor indented, so editors can follow it.
    message(NOTICE "${complaint}")
    message(FATAL_ERROR "embed_resources: a call has the error above")
  endif()
  set(${variable} "${answers}" PARENT_SCOPE)
endfunction()
