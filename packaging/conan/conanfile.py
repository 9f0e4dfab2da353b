"""Packages the checkout that this file is in: conan create packaging/conan"""

import re
from pathlib import Path

from conan import ConanFile
from conan.tools.cmake import CMake, cmake_layout
from conan.tools.files import copy, load


class Embedfs(ConanFile):
    name = "embedfs"
    description = "go:embed for C++"
    license = "MIT"
    package_type = "header-library"
    # CMake needs these to install the files. They do not reach the package.
    settings = "os", "arch", "compiler", "build_type"
    generators = "CMakeToolchain"

    @property
    def _checkout(self) -> Path:
        return Path(self.recipe_folder).parents[1]

    def set_version(self) -> None:
        lists = load(self, self._checkout / "CMakeLists.txt")
        self.version = re.search(r"set\(PROJECT_VERSION (\S+)\)", lists)[1]

    def export_sources(self) -> None:
        for pattern in ("CMakeLists.txt", "LICENSE", "cmake/*", "generator/*", "runtime/*"):
            copy(self, pattern, self._checkout, self.export_sources_folder, excludes="*.pyc")

    def layout(self) -> None:
        cmake_layout(self)

    def package_id(self) -> None:
        self.info.clear()

    def build(self) -> None:
        CMake(self).configure()

    def package(self) -> None:
        CMake(self).install()
        copy(self, "LICENSE", self.source_folder, Path(self.package_folder) / "licenses")

    def package_info(self) -> None:
        self.cpp_info.libdirs = []
        # Conan's own target keeps the name embedfs::embedfs. The module defines embedfs::runtime,
        # which must ask for C++17 and be seen in every directory; Conan's would do neither.
        self.cpp_info.set_property("cmake_build_modules", ["share/embedfs/cmake/embedfs.cmake"])
