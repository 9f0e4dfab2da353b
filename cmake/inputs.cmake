# Inputs that the build makes. Their makers are ordered before the set's step, and that step runs in
# every build: the check at the build's start comes too early to see what they write.

# If a call has DEPENDS or names a target, this adds a custom target that stands for its inputs.
# It lies in the calling directory, since only a target there can run that directory's custom
# commands. Sets `variable` to its name, or to nothing.
function(_embedfs_add_inputs_target target stem words variable)
  set(${variable} "" PARENT_SCOPE)
  if(NOT words MATCHES "\n=DEPENDS\n|\\$<TARGET_")
    return()
  endif()
  get_property(earlier TARGET ${target} PROPERTY _EMBEDFS_INPUTS)
  list(LENGTH earlier count)
  set(inputs ${target}-embedfs-inputs${count})
  set(CMAKE_ADD_CUSTOM_COMMAND_DEPENDS_EXPLICIT_ONLY OFF)
  # Only the generator knows where the list after DEPENDS ends. _embedfs_finish() has its answer.
  add_custom_target(${inputs} DEPENDS "$<GENEX_EVAL:$<TARGET_PROPERTY:${inputs},_EMBEDFS_DEPENDS>>")
  set_property(TARGET ${inputs} PROPERTY FOLDER embedfs)
  if(earlier) # or Make might run one custom command twice at once
    add_dependencies(${inputs} ${earlier})
  endif()
  set_property(TARGET ${target} APPEND PROPERTY _EMBEDFS_INPUTS ${inputs})
  set_property(TARGET ${target} APPEND PROPERTY _EMBEDFS_${stem}_INPUTS ${inputs})
  set(${variable} ${inputs} PARENT_SCOPE)
endfunction()

# `answers` is the generator's JSON. Sets `variable` to the number of targets that make inputs.
function(_embedfs_order_inputs target stem answers variable)
  get_property(all_inputs TARGET ${target} PROPERTY _EMBEDFS_${stem}_INPUTS)
  foreach(inputs IN LISTS all_inputs)
    string(JSON depends GET "${answers}" inputs ${inputs} depends)
    string(JSON named GET "${answers}" inputs ${inputs} targets)
    set_property(TARGET ${inputs} PROPERTY _EMBEDFS_DEPENDS "${depends}")
    _embedfs_usable_targets("${named}" ${inputs} ${target} named)
    if(NOT named STREQUAL "")
      add_dependencies(${inputs} ${named})
    endif()
  endforeach()

  get_target_property(step ${target} _EMBEDFS_${stem}_STEP)
  get_property(added TARGET ${target} PROPERTY _EMBEDFS_ADDED_DEPENDENCIES)
  _embedfs_usable_targets("${added}" ${step} ${target} makers)
  list(APPEND makers ${all_inputs})
  list(LENGTH makers count)
  if(count GREATER 0)
    add_dependencies(${step} ${makers})
    add_dependencies(${target}-explain ${makers})
  endif()
  set(${variable} ${count} PARENT_SCOPE)
endfunction()

# Records what add_dependencies() puts before the target, apart from our own steps.
# An interface library builds nothing, so CMake gives its dependencies to whatever links it.
function(_embedfs_record_added_dependencies target)
  get_property(added TARGET ${target} PROPERTY MANUALLY_ADDED_DEPENDENCIES)
  get_property(links TARGET ${target} PROPERTY LINK_LIBRARIES)
  _embedfs_names_in("${links}" pending)
  set(seen "")
  while(NOT "${pending}" STREQUAL "")
    list(POP_FRONT pending name)
    if(TARGET ${name} AND NOT name IN_LIST seen)
      list(APPEND seen ${name})
      get_target_property(type ${name} TYPE)
      if(type STREQUAL "INTERFACE_LIBRARY")
        get_property(theirs TARGET ${name} PROPERTY MANUALLY_ADDED_DEPENDENCIES)
        get_property(links TARGET ${name} PROPERTY INTERFACE_LINK_LIBRARIES)
        _embedfs_names_in("${links}" names)
        list(APPEND added ${theirs})
        list(APPEND pending ${names})
      endif()
    endif()
  endwhile()
  get_property(steps TARGET ${target} PROPERTY _EMBEDFS_STEPS)
  list(REMOVE_ITEM added ${steps})
  set_property(TARGET ${target} PROPERTY _EMBEDFS_ADDED_DEPENDENCIES "${added}")
endfunction()

# Sets `variable` to the words in `text` that could be names of targets. A path is not one.
function(_embedfs_names_in text variable)
  string(REGEX MATCHALL "[A-Za-z0-9_.+/-]+(::[A-Za-z0-9_.+-]+)*" names "${text}")
  list(FILTER names EXCLUDE REGEX /)
  set(${variable} "${names}" PARENT_SCOPE)
endfunction()

# Sets `variable` to those of `names` that the target `user` can see, and so can follow.
# Any that needs `target` is left out, as that would be a cycle.
function(_embedfs_usable_targets names user target variable)
  set(found "")
  if(NOT names STREQUAL "")
    _embedfs_imported_targets_seen_by(${user} imported)
    list(REMOVE_DUPLICATES names)
    foreach(name IN LISTS names)
      if(TARGET "${name}" OR name IN_LIST imported)
        _embedfs_needs(${name} ${target} is_cycle)
        if(NOT is_cycle)
          list(APPEND found ${name})
        endif()
      endif()
    endforeach()
  endif()
  set(${variable} "${found}" PARENT_SCOPE)
endfunction()

# An imported target is known only in and below its directory, so if(TARGET) misses it at the top.
function(_embedfs_imported_targets_seen_by user variable)
  set(imported "")
  get_target_property(directory ${user} SOURCE_DIR)
  while(directory)
    get_directory_property(here DIRECTORY "${directory}" IMPORTED_TARGETS)
    list(APPEND imported ${here})
    get_directory_property(directory DIRECTORY "${directory}" PARENT_DIRECTORY)
  endwhile()
  set(${variable} "${imported}" PARENT_SCOPE)
endfunction()

# Sets `variable` to whether `start` is `goal`, or links to it or follows it, however indirectly.
function(_embedfs_needs start goal variable)
  set(${variable} FALSE PARENT_SCOPE)
  set(pending ${start})
  set(seen "")
  while(NOT "${pending}" STREQUAL "")
    list(POP_FRONT pending name)
    if(name STREQUAL goal)
      set(${variable} TRUE PARENT_SCOPE)
      return()
    elseif(TARGET ${name} AND NOT name IN_LIST seen)
      list(APPEND seen ${name})
      foreach(
        property
        ALIASED_TARGET
        LINK_LIBRARIES
        INTERFACE_LINK_LIBRARIES
        MANUALLY_ADDED_DEPENDENCIES
        SOURCES # for $<TARGET_OBJECTS:...>
      )
        get_property(value TARGET ${name} PROPERTY ${property})
        _embedfs_names_in("${value}" names)
        list(APPEND pending ${names})
      endforeach()
    endif()
  endwhile()
endfunction()
