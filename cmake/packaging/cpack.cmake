# `cpack` makes an archive, and `cpack -G DEB` a Debian package.

set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_VERSION ${PROJECT_VERSION})
set(CPACK_PACKAGE_FILE_NAME "embedfs-${PROJECT_VERSION}")
set(CPACK_PACKAGE_CONTACT "The embedfs authors")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_ARCHITECTURE all)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "python3 (>= 3.9), python3-jinja2")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "zlib1g-dev, libzstd-dev, libbrotli1")
include(CPack)
