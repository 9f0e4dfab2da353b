# PUBLIC sets: what a library's users need, in the build tree and once it is installed.

function(_embedfs_make_public target folder headers)
  _embedfs_make_importable("${folder}" folder)
  get_target_property(runtime embedfs::runtime INTERFACE_INCLUDE_DIRECTORIES)
  # Not embedfs::runtime itself, which export() would then ask the user's users to find.
  target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${folder}>")
  target_include_directories(${target} SYSTEM INTERFACE "$<BUILD_INTERFACE:${runtime}>")
  # CMake 3.21 refuses a C++ feature in a project that has only C.
  target_compile_features(${target} INTERFACE "$<$<BOOL:$<CXX_COMPILER_ID>>:cxx_std_17>")
  set_property(TARGET ${target} APPEND PROPERTY _EMBEDFS_PUBLIC_HEADERS ${headers})
  if(MINGW OR CYGWIN)
    # These linkers export everything only until they meet a dllexport, such as the accessor's.
    set(wanted "$<BOOL:$<TARGET_PROPERTY:WINDOWS_EXPORT_ALL_SYMBOLS>>")
    set_property(
      TARGET ${target}
      APPEND
      PROPERTY LINK_OPTIONS "$<${wanted}:LINKER:--export-all-symbols>"
    )
  endif()
endfunction()

# A project that imports the build tree needs the folder to exist, in configurations of its own.
# Sets `variable` to the folder as such a project should see it.
function(_embedfs_make_importable folder variable)
  set(${variable} "${folder}" PARENT_SCOPE)
  if(NOT folder MATCHES "\\$<CONFIG>")
    file(MAKE_DIRECTORY "${folder}")
    return()
  endif()
  foreach(configuration IN LISTS CMAKE_CONFIGURATION_TYPES)
    string(REPLACE "$<CONFIG>" "${configuration}" path "${folder}")
    file(MAKE_DIRECTORY "${path}")
  endforeach()
  list(JOIN CMAKE_CONFIGURATION_TYPES "," ours)
  list(GET CMAKE_CONFIGURATION_TYPES 0 first)
  string(REPLACE "$<CONFIG>" "$<IF:$<CONFIG:${ours}>,$<CONFIG>,${first}>" folder "${folder}")
  set(${variable} "${folder}" PARENT_SCOPE)
endfunction()

function(embedfs_install target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "EXPORT;COMPONENT" "")
  if(NOT TARGET "${target}" OR NOT arg_EXPORT OR DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "usage: embedfs_install(<target> EXPORT <set> [COMPONENT <name>])")
  endif()
  get_property(headers TARGET ${target} PROPERTY _EMBEDFS_PUBLIC_HEADERS)
  if(NOT headers)
    message(
      FATAL_ERROR
      "embedfs_install: ${target} has no PUBLIC set so far, and a private set needs no installing"
    )
  endif()
  include(GNUInstallDirs)
  set(include "${CMAKE_INSTALL_INCLUDEDIR}")
  set(component "")
  if(arg_COMPONENT)
    set(component COMPONENT "${arg_COMPONENT}")
  endif()

  # Each library gets its own copy of the runtime, so that no two packages own one file.
  set(runtime_copy "${include}/${target}/embedfs-runtime")
  get_target_property(runtime embedfs::runtime INTERFACE_INCLUDE_DIRECTORIES)
  install(DIRECTORY "${runtime}/embedfs" DESTINATION "${runtime_copy}" ${component})
  install(FILES ${headers} DESTINATION "${include}/${target}" ${component})

  set(headers_target ${target}-embedfs-headers)
  if(NOT TARGET ${headers_target})
    add_library(${headers_target} INTERFACE)
    # Only once installed, so that export(TARGETS) need not name it.
    set_property(
      TARGET ${target}
      APPEND
      PROPERTY INTERFACE_LINK_LIBRARIES "$<INSTALL_INTERFACE:${headers_target}>"
    )
  endif()
  install(
    TARGETS ${headers_target}
    EXPORT ${arg_EXPORT}
    INCLUDES DESTINATION "${include}" "${runtime_copy}"
  )
endfunction()
