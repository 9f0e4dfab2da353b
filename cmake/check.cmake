# The check: one process at the start of every build. It removes the stamp of each set whose files
# are not as its last run left them, and the build tool then runs that set's step.

function(_embedfs_stamp_directory variable)
  set(${variable} "${CMAKE_BINARY_DIR}/CMakeFiles/embedfs/stamps" PARENT_SCOPE)
endfunction()

# Sets `variable` to whether to run the check before the build tool looks at the stamps.
function(_embedfs_can_check variable)
  set(can FALSE)
  if(CMAKE_GENERATOR MATCHES "Makefiles")
    # A target costs four processes here, which is more than one set's step takes to look itself.
    get_property(sets GLOBAL PROPERTY _EMBEDFS_SETS)
    list(LENGTH sets count)
    if(count GREATER 1)
      set(can TRUE)
    endif()
  elseif(CMAKE_GENERATOR MATCHES "Ninja")
    # With either of these, Ninja has no rule for its own manifest.
    if(NOT CMAKE_SUPPRESS_REGENERATION AND NOT CMAKE_NINJA_OUTPUT_PATH_PREFIX)
      set(can TRUE)
    endif()
  endif()
  set(${variable} ${can} PARENT_SCOPE)
endfunction()

# Makes the check run before the custom target `step`.
function(_embedfs_check_before step)
  if(NOT TARGET embedfs-check)
    _embedfs_add_check_target()
  endif()
  if(CMAKE_GENERATOR MATCHES "Makefiles")
    add_dependencies(${step} embedfs-check)
  endif()
endfunction()

function(_embedfs_add_check_target)
  _embedfs_stamp_directory(stamps)
  _embedfs_command(check check)
  # A check that cannot run removes every stamp, so each step looks for itself. It must not fail:
  # under Ninja it runs before CMake could reconfigure and mend the cause.
  list(
    APPEND check
    "${stamps}"
    ||
    "${CMAKE_COMMAND}"
    -E
    rm
    -rf
    "${stamps}"
  )
  if(CMAKE_GENERATOR MATCHES "Makefiles")
    add_custom_target(embedfs-check COMMAND ${check} VERBATIM)
  else()
    # Ninja brings its manifest up to date first, and then looks at every file afresh. So the check
    # is a step towards the manifest: it is always due, since one output never comes, and it never
    # causes a reconfigure, since the other never changes.
    set(never "${CMAKE_BINARY_DIR}/CMakeFiles/embedfs/check.never")
    set(unchanging "${CMAKE_BINARY_DIR}/CMakeFiles/embedfs/check.hook")
    if(NOT EXISTS "${unchanging}")
      file(WRITE "${unchanging}" "")
    endif()
    add_custom_command(
      OUTPUT "${never}"
      BYPRODUCTS "${unchanging}"
      COMMAND ${check}
      COMMENT "Checking embedded files"
      VERBATIM
    )
    add_custom_target(embedfs-check DEPENDS "${never}")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${unchanging}")
  endif()
  set_property(TARGET embedfs-check PROPERTY FOLDER embedfs)
endfunction()
