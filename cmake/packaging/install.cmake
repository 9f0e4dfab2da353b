# Installs embedfs itself. Each file finds the others by a relative path, so the prefix can move.

set(EMBEDFS_INSTALL_BINDIR bin CACHE STRING "Where the embedfs command goes, below the prefix")
if(IS_ABSOLUTE "${EMBEDFS_INSTALL_BINDIR}")
  message(FATAL_ERROR "EMBEDFS_INSTALL_BINDIR must be relative to the prefix, as bin is")
endif()

function(_embedfs_add_install_rules)
  include(CMakePackageConfigHelpers)
  set(here "${CMAKE_CURRENT_FUNCTION_LIST_DIR}")

  install(DIRECTORY runtime/embedfs DESTINATION include)
  install(
    DIRECTORY cmake generator
    DESTINATION share/embedfs
    USE_SOURCE_PERMISSIONS
    PATTERN packaging EXCLUDE
    PATTERN __pycache__ EXCLUDE
  )
  install(FILES LICENSE DESTINATION share/doc/embedfs)
  # A vendored copy is often stripped of these.
  install(FILES README.md CHANGELOG.md DESTINATION share/doc/embedfs OPTIONAL)
  install(DIRECTORY docs DESTINATION share/doc/embedfs OPTIONAL)

  file(READ generator/launch launch)
  set(home share/embedfs/generator)
  cmake_path(RELATIVE_PATH home BASE_DIRECTORY "${EMBEDFS_INSTALL_BINDIR}")
  string(REPLACE [[HOME = "."]] "HOME = \"${home}\"" launch "${launch}")
  file(GENERATE OUTPUT "${PROJECT_BINARY_DIR}/package/embedfs" CONTENT "${launch}")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS generator/launch)
  install(PROGRAMS "${PROJECT_BINARY_DIR}/package/embedfs" DESTINATION "${EMBEDFS_INSTALL_BINDIR}")

  set(config "${PROJECT_BINARY_DIR}/package/embedfs-config.cmake")
  configure_package_config_file(
    "${here}/embedfs-config.cmake.in"
    "${config}"
    INSTALL_DESTINATION share/cmake/embedfs
    NO_SET_AND_CHECK_MACRO
    NO_CHECK_REQUIRED_COMPONENTS_MACRO
  )
  set(version "${PROJECT_BINARY_DIR}/package/embedfs-config-version.cmake")
  write_basic_package_version_file("${version}" COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)
  install(FILES "${config}" "${version}" DESTINATION share/cmake/embedfs)

  configure_file("${here}/embedfs.pc.in" package/embedfs.pc @ONLY)
  install(FILES "${PROJECT_BINARY_DIR}/package/embedfs.pc" DESTINATION share/pkgconfig)
endfunction()

_embedfs_add_install_rules()
