# Installs embedfs itself. Each file finds the others by a relative path, so the prefix can move.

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
  string(REPLACE [[HOME = "."]] [[HOME = "../share/embedfs/generator"]] launch "${launch}")
  file(GENERATE OUTPUT "${PROJECT_BINARY_DIR}/package/embedfs" CONTENT "${launch}")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS generator/launch)
  install(PROGRAMS "${PROJECT_BINARY_DIR}/package/embedfs" DESTINATION bin)

  set(version "${PROJECT_BINARY_DIR}/package/embedfs-config-version.cmake")
  write_basic_package_version_file("${version}" COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)
  install(FILES "${here}/embedfs-config.cmake" "${version}" DESTINATION share/cmake/embedfs)

  configure_file("${here}/embedfs.pc.in" package/embedfs.pc @ONLY)
  install(FILES "${PROJECT_BINARY_DIR}/package/embedfs.pc" DESTINATION share/pkgconfig)
endfunction()

_embedfs_add_install_rules()
