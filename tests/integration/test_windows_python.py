"""The generator on conda-forge's Python for Windows, under Wine."""

import os
import re
import subprocess
import sys

import pytest
from consumers import FILES
from cross import MINGW, clang_cl, write_cross_file
from support import LAUNCH, ROOT, TOOLS, run
from support.project import Project

pytestmark = pytest.mark.matrix

PYTHON = TOOLS / "windows" / "python.exe"

SUITES = [
    *("pattern_conformance", "documented_errors", "each_system", "exclusions", "explain", "image"),
    *("keywords", "leaving_out", "list_and_extract", "options", "scanner", "state"),
]
# By the reason, parts of the names of the tests that cannot run here.
LEFT_OUT = {
    "Windows cannot hold the names": "names/ clash/ command_the_terminal",
    "Wine makes no links or FIFOs": "links another_link .lnk follows_no_link bad_arguments",
    "Brotli for Windows is not installed": "PRECOMPRESS compresses_only encodings_are a_view_does",
    "they need a Linux compiler": "list_shows a_program_cut extract_recovers",
    "they need Unix limits or users": "full_disk huge_file another_user",
    "they need a #! line": "locale swept_in either_spelling bytecode_included run_waits",
}

# Stands in for a Python on this machine, as no CMake or Ninja for Windows is at hand.
WRAPPER = """#!{python}
import runpy, subprocess, sys
if sys.argv[2].endswith("find_python.py"):
    sys.executable, sys.argv = sys.argv[0], sys.argv[2:]
    runpy.run_path(sys.argv[0], run_name="__main__")
else:
    done = subprocess.run({command} + sys.argv[1:], input=b"", capture_output=True)
    sys.stdout.buffer.write(done.stdout)
    sys.stderr.buffer.write(done.stderr)
    sys.exit(done.returncode)
"""


@pytest.fixture(scope="module")
def python(wine):
    """The words that start it."""
    assert PYTHON.exists(), "Python for Windows is missing: use tests/run --all"
    return ["env", "LC_ALL=C.UTF-8", *wine, str(PYTHON)]


def run_piped(*command, **options):
    """Under Wine, Python cannot start with a file such as /dev/null as a standard stream."""
    words = [str(word) for word in command]
    return subprocess.run(words, input="", capture_output=True, text=True, timeout=900, **options)


def use_in_builds(project, python):
    wrapper = project.source.parent / "bin" / "python3"
    wrapper.parent.mkdir()
    wrapper.write_text(WRAPPER.format(python=sys.executable, command=python))
    wrapper.chmod(0o755)
    project.env["PATH"] = f"{wrapper.parent}{os.pathsep}{project.env['PATH']}"
    return project


def edit_and_keep_the_date(project, path, data):
    before = (project.source / path).stat()
    project.write({path: data})
    os.utime(project.source / path, ns=(before.st_atime_ns, before.st_mtime_ns))


@pytest.mark.parametrize("suite", SUITES)
def test_the_generators_tests_pass(python, suite):
    wanted = " and ".join(f"not {part}" for parts in LEFT_OUT.values() for part in parts.split())
    options = ["-q", "--tb=short", "--capture=sys", "-k", wanted]
    tests = f"tests/generator/test_{suite}.py"
    done = run_piped(*python, "-B", "-X", "utf8", "-m", "pytest", *options, tests, cwd=ROOT)
    assert done.returncode == 0, done.stdout + done.stderr


def test_cmake_builds_a_dll_and_follows_edits(project, python):
    use_in_builds(project, python).write({"data/é": "first"}).cmake(
        "add_library(art SHARED)\nembed_resources(art NAME assets PUBLIC PATTERNS data)"
    )
    project.configure(*clang_cl("x86_64"))
    project.build()
    library, last_link = project.program("art.dll"), project.program("art.ilk")
    assert b"first" in library.read_bytes()
    assert (project.build_dir / "art.embedfs/assets.embed.state/lock").exists(), "only on Windows"

    last_link.touch()
    assert project.steps() == set() and last_link.exists()
    edit_and_keep_the_date(project, "data/é", "later")
    assert project.steps() == {"embed", "link"}
    assert b"later" in library.read_bytes() and not last_link.exists()


def test_meson_builds_a_program_and_follows_edits(tmp_path, python, wine):
    project = use_in_builds(Project(tmp_path, "meson"), python).write(FILES).app("PATTERNS data")
    project.configure(write_cross_file(project, "windows", "x86_64", MINGW))
    project.build()
    project.runner = wine
    assert project.contents("app.exe") == FILES
    assert list(project.build_dir.rglob("assets.embed.state/lock")), "only on Windows"

    last_link = project.program("app.ilk")
    last_link.touch()
    assert project.steps() == set() and last_link.exists()
    edited = FILES["data/all.bin"][::-1]
    edit_and_keep_the_date(project, "data/all.bin", edited)
    assert project.steps() == {"embed", "link"}
    assert project.contents("app.exe") == {**FILES, "data/all.bin": edited}
    assert not last_link.exists()


def test_meson_builds_a_program_with_a_directive(tmp_path, python, wine):
    main = """#include <embedfs/embed.hpp>
#include "dump.hpp"
//embedfs:embed data
extern const embedfs::fs tree;
int main() { dump(tree); }
"""
    project = use_in_builds(Project(tmp_path, "meson"), python).write({**FILES, "main.cpp": main})
    project.meson("""generated = embedfs.get_variable('embed_directives').process('main.cpp')
executable('app', 'main.cpp', generated, dependencies: dependency('embedfs'))""")
    project.configure(write_cross_file(project, "windows", "x86_64", MINGW))
    project.build()
    project.runner = wine
    assert project.contents("app.exe") == FILES


# Like Brotli's, this library needs another that lies beside it.
COMMON = "int mark(void) { return 'B'; }"
ENCODER = """#include <stddef.h>
int mark(void);
int BrotliEncoderCompress(int q, int w, int m, size_t n, char* in, size_t* size, char* out) {
  *out = mark();
  return *size = 1;
}
"""


@pytest.mark.parametrize(
    ("name", "variable"),
    [("brotlienc", "WINEPATH"), ("libbrotlienc", "WINEPATH"), ("any", "EMBEDFS_LIBBROTLIENC")],
)
def test_a_compressor_is_found_on_path_or_where_it_is_named(project, python, name, variable):
    folder = project.write({"common.c": COMMON, "encoder.c": ENCODER, "a": "a" * 999}).source
    (folder / "bin").mkdir()
    compiler = [MINGW, "-shared", "-x", "c"]
    run(*compiler, "common.c", "-o", "bin/common.dll", cwd=folder)
    run(*compiler, "encoder.c", "-Lbin", "-lcommon", "-o", f"bin/{name}.dll", cwd=folder)

    generate = [LAUNCH, "generate", "--output-dir", "../out", "PATTERNS", "a", "PRECOMPRESS", "br"]
    complaint = run_piped(*python, *generate, cwd=folder).stderr
    assert re.search("cannot load brotlienc.dll.*EMBEDFS_LIBBROTLIENC", complaint, re.DOTALL)
    value = f"Z:{folder}/bin" + ("" if variable == "WINEPATH" else f"/{name}.dll")
    *settings, wine, program = python
    done = run_piped(*settings, f"{variable}={value}", wine, program, *generate, cwd=folder)
    assert done.returncode == 0, done.stderr
    assert b"a\0B" in (folder / "../out/assets.embed.state/image").read_bytes()
