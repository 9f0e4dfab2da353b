"""The examples and the rebuild stories, with this machine's own compiler and any CMake generator.

These run on Windows and macOS too, so they use no shell and read no build tool's messages.
"""

import os
import time

import pytest
from consumers import FILES
from support import ROOT
from support.project import DUMP_ASSETS, Project

pytestmark = pytest.mark.matrix


class HostProject(Project):
    """A project for the generator that the environment names in CMAKE_GENERATOR."""

    def __init__(self, folder, config):
        super().__init__(folder)
        self.config = config
        self.env.setdefault("CMAKE_GENERATOR", "Ninja Multi-Config")

    def configure(self, source=None):
        self.command(
            *("cmake", "-S", source or self.source, "-B", self.build_dir),
            f"-DCMAKE_BUILD_TYPE={self.config}",
            # With an expression in it, no generator adds a folder for the configuration.
            f"-DCMAKE_RUNTIME_OUTPUT_DIRECTORY=$<1:{self.build_dir.as_posix()}/bin>",
        )

    def build(self):
        return self.command(*self.build_command())

    def program(self, name="app"):
        return self.build_dir / "bin" / (f"{name}.exe" if os.name == "nt" else name)

    def write_app(self, body):
        self.write({"main.cpp": DUMP_ASSETS}).cmake(
            f"add_executable(app main.cpp)\n{body}",
            way_in=f'add_subdirectory("{ROOT.as_posix()}" embedfs)',
        )
        self.configure()

    def check_holds(self, files):
        """One build brings the program up to date, and a second leaves it alone."""
        self.build()
        assert self.contents() == files
        linked = self.program().stat().st_mtime_ns
        self.build()
        assert self.program().stat().st_mtime_ns == linked
        time.sleep(1)  # some build tools compare dates in whole seconds


# In Debug, MSVC links incrementally.
@pytest.fixture(params=["Debug", "Release"])
def host(tmp_path, request):
    return HostProject(tmp_path, request.param)


@pytest.mark.parametrize(
    ("name", "line"),
    [
        ("hello", "Hello from inside the binary!"),
        ("directives", "This is a.txt"),
        ("bundler", "index.html"),
    ],
)
def test_example(host, name, line):
    host.configure(ROOT / "examples" / name)
    host.build()
    assert line in host.run(name).splitlines()


@pytest.mark.parametrize("keywords", ["", "BACKEND literal"])
def test_each_change_reaches_the_program(host, keywords):
    files = dict(FILES)
    host.write(files).write_app(f"embed_resources(app NAME assets {keywords} PATTERNS data)")
    host.check_holds(files)
    for change in (
        {"data/all.bin": files["data/all.bin"][::-1]},  # the same size
        {"data/all.bin": b"shorter"},
        {"data/new/file": b"added"},
    ):
        files.update(change)
        host.write(change).check_holds(files)
    (host.source / "data/empty").unlink()
    del files["data/empty"]
    host.check_holds(files)


def test_files_that_arrive_with_old_dates_reach_the_program(host):
    """As they do from an archive. Only the change time tells of the edit."""

    def unpack(files):
        host.write(files)
        for path in (*files, "data"):
            os.utime(host.source / path, (10**9, 10**9))

    unpack({"data/a": b"first"})
    host.write_app("embed_resources(app NAME assets PATTERNS data)")
    host.check_holds({"data/a": b"first"})
    for files in ({"data/a": b"later"}, {"data/a": b"later", "data/b": b"added"}):
        unpack(files)
        host.check_holds(files)


def test_a_generated_file_is_never_one_build_behind(host):
    host.write({"page.in": "first"}).write_app("""set(page ${CMAKE_BINARY_DIR}/page.html)
add_custom_command(OUTPUT ${page} DEPENDS page.in
  COMMAND ${CMAKE_COMMAND} -E copy ${CMAKE_SOURCE_DIR}/page.in ${page} VERBATIM)
add_custom_target(make_page DEPENDS ${page})
embed_resources(app NAME assets FILE ${page} AS page.html DEPENDS make_page)""")
    host.check_holds({"page.html": b"first"})
    host.write({"page.in": "later"}).check_holds({"page.html": b"later"})
