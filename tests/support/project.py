"""A real consumer project outside the checkout, built by CMake or Meson."""

import os
import re
import shlex

import pytest

from . import ROOT, TOOLS, run
from .trees import write_files

GENERATORS = {"ninja": "Ninja", "make": "Unix Makefiles", "multi": "Ninja Multi-Config"}

SYSTEMS = ["ninja", "multi", "make", "meson"]
EVERY_VERSION = [
    *((system, None) for system in SYSTEMS),
    *(
        pytest.param(system, tools, marks=pytest.mark.matrix)
        for system in SYSTEMS
        for tools in ("oldest", "newest")
    ),
]

OURS = re.compile(
    r"\.embedfs/|/CMakeFiles/embedfs/|\.embed\.(hpp|h|cpp|o|state/.*)$|\.checked\.hpp$"
)

DUMP_ASSETS = """\
#include "assets.embed.hpp"
#include "dump.hpp"
int main() { dump(embedded::assets()); }
"""


class Project:
    """`system` is ninja, make, multi or meson. `tools` names a conda-forge environment."""

    def __init__(self, folder, system="ninja", tools=None, source="src", build="build"):
        self.system = system
        self.source = folder / source
        self.build_dir = folder / build
        self.env = dict(os.environ)
        self.config = "Debug"
        self.runner = []
        if tools:
            assert (TOOLS / tools / "bin").is_dir(), f"{tools} is missing: use tests/run --all"
            self.env["PATH"] = f"{TOOLS / tools / 'bin'}{os.pathsep}{self.env['PATH']}"
        self.write({"dump.hpp": (ROOT / "tests/support/dump.hpp").read_bytes()})

    def write(self, files):
        write_files(self.source, files)
        return self

    def cmake(self, body, languages="CXX", way_in=None):
        """Writes CMakeLists.txt. `body` starts on line 4."""
        way_in = way_in or f'add_subdirectory("{ROOT}" embedfs)'
        head = f"cmake_minimum_required(VERSION 3.21)\nproject(consumer {languages})\n{way_in}\n"
        return self.write({"CMakeLists.txt": head + body + "\n"})

    def meson(self, body, languages="'cpp'", vendored=True):
        """Writes meson.build. `body` starts on line 4, and has `embedfs` and `embed_resources`."""
        link = self.source / "subprojects" / "embedfs"
        link.parent.mkdir(exist_ok=True)
        if vendored and not link.exists():
            link.symlink_to(ROOT)
        head = (
            f"project('consumer', {languages}, "
            "default_options: ['cpp_std=c++17', 'buildtype=plain'])\n"
            "embedfs = subproject('embedfs')\n"
            "embed_resources = embedfs.get_variable('embed_resources')\n"
        )
        return self.write({"meson.build": head + body + "\n"})

    def app(self, keywords, main=DUMP_ASSETS):
        """A program `app` with one set `assets`, in this project's build system."""
        if not (self.source / "main.cpp").exists():
            self.write({"main.cpp": main})
        if self.system != "meson":
            call = f"embed_resources(app NAME assets {keywords})"
            return self.cmake(f"add_executable(app main.cpp)\n{call}")
        self.write({"assets.embed": keywords + "\n"})
        if (self.source / "meson.build").exists():
            return self
        return self.meson(
            "executable('app', 'main.cpp', embed_resources.process('assets.embed'),\n"
            "  dependencies: dependency('embedfs'))"
        )

    def command(self, *words, **options):
        return run(*words, env=self.env, **options)

    def configure(self, *options, fails=False):
        if self.system == "meson":
            return self.command(
                "meson", "setup", self.build_dir, self.source, *options, fails=fails
            )
        places = ["-S", self.source, "-B", self.build_dir]
        return self.command("cmake", "-G", GENERATORS[self.system], *places, *options, fails=fails)

    def build_command(self, target=None):
        if self.system == "meson":
            return ["ninja", "-C", self.build_dir, "-j2", *filter(None, [target])]
        choice = ["--target", target] if target else []
        return ["cmake", "--build", self.build_dir, "--config", self.config, "-j2", *choice]

    def build(self, target=None, fails=False):
        """Configures first if need be. Gives the build's output."""
        if not any((self.build_dir / name).exists() for name in ("build.ninja", "Makefile")):
            self.configure()
        return self.command(*self.build_command(target), fails=fails)

    def our_files(self):
        """Each file that embedfs keeps in the build tree, with what any write would change."""
        found = {}
        for folder, _, names in os.walk(self.build_dir):
            for path in (os.path.join(folder, name) for name in names):
                if OURS.search(path.removeprefix(str(self.build_dir))):
                    status = os.lstat(path)
                    found[path] = status.st_ino, status.st_ctime_ns
        return found

    def steps(self):
        """Builds, and gives the kinds of work done. To embed is to write any file of ours."""
        before = self.our_files()
        output = self.build()
        kinds = {
            "compile": r"Building C|Compiling C",
            "link": r"Linking ",
            "configure": r"Configuring done|Regenerating build files|The Meson build system",
        }
        done = {kind for kind, sign in kinds.items() if re.search(sign, output)}
        return done | ({"embed"} if self.our_files() != before else set())

    def program(self, name="app"):
        return self.build_dir / (self.config if self.system == "multi" else "") / name

    def run(self, name="app", arguments="", fails=False):
        return self.command(*self.runner, self.program(name), *shlex.split(arguments), fails=fails)

    def contents(self, name="app"):
        """What a program that calls dump() carries."""
        lines = (line.rstrip("\r").partition("\t") for line in self.run(name).split("\n") if line)
        return {path: bytes.fromhex(digits) for path, _, digits in lines}
