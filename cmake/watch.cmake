# The target embedfs-watch, which keeps LIVE sets current until it is interrupted.

# The watcher learns of a set from its step, so the custom target `step` runs first.
function(_embedfs_watch_after step)
  if(NOT TARGET embedfs-watch)
    _embedfs_command(watch)
    add_custom_target(
      embedfs-watch
      COMMAND ${watch} watch "${CMAKE_BINARY_DIR}"
      USES_TERMINAL
      VERBATIM
    )
    set_property(TARGET embedfs-watch PROPERTY FOLDER embedfs)
  endif()
  add_dependencies(embedfs-watch ${step})
endfunction()
