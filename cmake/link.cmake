# The incremental link: a linker launcher that puts new images into the linked file, when nothing
# else has changed. generator/embedfs/commands/link.py decides that.

option(EMBEDFS_INCREMENTAL_LINK "After an edit, update the linked file and start no linker" OFF)

# Sets `variable` to why this build cannot link incrementally, or to nothing if it can.
function(_embedfs_link_obstacle variable)
  set(obstacle "")
  if(NOT EMBEDFS_INCREMENTAL_LINK)
    set(obstacle "EMBEDFS_INCREMENTAL_LINK is off")
  elseif(NOT CMAKE_GENERATOR MATCHES "Ninja|Makefiles")
    set(obstacle "the ${CMAKE_GENERATOR} generator has no linker launcher")
  elseif(NOT CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF" OR EMSCRIPTEN)
    set(obstacle "the target does not use ELF")
  elseif(NOT CMAKE_HOST_UNIX)
    set(obstacle "the build does not run on a Unix system")
  else()
    set(language C)
    if(CMAKE_CXX_COMPILER_LOADED)
      set(language CXX)
    endif()
    # A bare-metal toolchain makes checks build a static library, as it cannot link a program. We
    # need the linker, so --version has it read its options and stop.
    set(CMAKE_TRY_COMPILE_TARGET_TYPE EXECUTABLE)
    set(flags "LINKER:--dependency-file=inputs.d,--version")
    include(CheckLinkerFlag)
    check_linker_flag(${language} "${flags}" EMBEDFS_LINKER_LISTS_INPUTS)
    if(NOT EMBEDFS_LINKER_LISTS_INPUTS)
      set(obstacle "the linker has no --dependency-file")
    endif()
  endif()
  if(NOT obstacle)
    set_property(GLOBAL PROPERTY _EMBEDFS_LINKS_INCREMENTALLY TRUE)
  endif()
  set(${variable} "${obstacle}" PARENT_SCOPE)
endfunction()

# `backends` are those of all the project's sets. A set can reach any target through libraries, and
# generator expressions hide which. So every link gets the launcher.
function(_embedfs_wrap_links backends)
  get_property(is_on GLOBAL PROPERTY _EMBEDFS_LINKS_INCREMENTALLY)
  if(NOT is_on OR NOT "object" IN_LIST backends)
    return()
  endif()
  _embedfs_targets_below("${CMAKE_SOURCE_DIR}" targets)
  set(inherited "")
  foreach(target IN LISTS targets)
    get_property(depends TARGET ${target} PROPERTY INTERFACE_LINK_DEPENDS)
    list(APPEND inherited ${depends})
  endforeach()
  foreach(target IN LISTS targets)
    get_target_property(type ${target} TYPE)
    get_target_property(is_imported ${target} IMPORTED)
    get_target_property(is_wrapped ${target} _EMBEDFS_LINK_IS_WRAPPED)
    if(
      type MATCHES "^(EXECUTABLE|SHARED_LIBRARY|MODULE_LIBRARY)$"
      AND NOT (is_imported OR is_wrapped)
    )
      _embedfs_wrap_link(${target} "${inherited}")
    endif()
  endforeach()
endfunction()

# Sets `variable` to the targets in and below `directory`, with the imported ones that we can see.
function(_embedfs_targets_below directory variable)
  get_directory_property(targets DIRECTORY "${directory}" BUILDSYSTEM_TARGETS)
  get_directory_property(imported DIRECTORY "${directory}" IMPORTED_TARGETS)
  foreach(target IN LISTS imported)
    if(TARGET ${target})
      list(APPEND targets ${target})
    endif()
  endforeach()
  get_directory_property(subdirectories DIRECTORY "${directory}" SUBDIRECTORIES)
  foreach(subdirectory IN LISTS subdirectories)
    _embedfs_targets_below("${subdirectory}" more)
    list(APPEND targets ${more})
  endforeach()
  set(${variable} "${targets}" PARENT_SCOPE)
endfunction()

# `inherited` holds what the target's libraries may add to its LINK_DEPENDS.
function(_embedfs_wrap_link target inherited)
  set_property(TARGET ${target} PROPERTY _EMBEDFS_LINK_IS_WRAPPED TRUE)
  _embedfs_command(ours link)

  # CMake's Makefiles touch a versioned file after each link, through its other names.
  get_property(version TARGET ${target} PROPERTY VERSION)
  get_property(soversion TARGET ${target} PROPERTY SOVERSION)
  if(CMAKE_GENERATOR MATCHES "Makefiles" AND NOT "${version}${soversion}" STREQUAL "")
    list(APPEND ours --is-touched=1)
  endif()

  # Before CMake 3.27 a launcher takes no generator expressions, so this picks the paths out of
  # them. One too many costs a link at worst.
  get_property(depends TARGET ${target} PROPERTY LINK_DEPENDS)
  string(REGEX MATCHALL "/[^;$>]+" paths "${depends};${inherited}")
  if(paths)
    list(REMOVE_DUPLICATES paths)
    list(APPEND ours --link-depends ${paths} --)
  endif()

  # The user's own launcher follows ours, and so runs whenever the linker does.
  foreach(property IN ITEMS C_LINKER_LAUNCHER CXX_LINKER_LAUNCHER)
    get_property(theirs TARGET ${target} PROPERTY ${property})
    set_property(TARGET ${target} PROPERTY ${property} ${ours} ${theirs})
  endforeach()
endfunction()
