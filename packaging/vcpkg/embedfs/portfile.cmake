# Put your repository's address and a whole commit hash here. vcpkg's cache goes by the text of the
# port, so a port that built whatever a folder holds would serve an old embedfs after an update.
vcpkg_from_git(
  OUT_SOURCE_PATH SOURCE_PATH
  URL https://example.invalid/embedfs.git
  REF 0000000000000000000000000000000000000000
)

set(VCPKG_BUILD_TYPE release) # nothing is compiled
vcpkg_cmake_configure(SOURCE_PATH "${SOURCE_PATH}" OPTIONS -DEMBEDFS_INSTALL_BINDIR=tools/embedfs)
vcpkg_cmake_install()
vcpkg_cmake_config_fixup(CONFIG_PATH share/cmake/embedfs)

file(REMOVE_RECURSE "${CURRENT_PACKAGES_DIR}/share/doc")
file(INSTALL "${CMAKE_CURRENT_LIST_DIR}/usage" DESTINATION "${CURRENT_PACKAGES_DIR}/share/${PORT}")
vcpkg_install_copyright(FILE_LIST "${SOURCE_PATH}/LICENSE")
