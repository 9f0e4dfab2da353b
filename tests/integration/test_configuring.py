"""What configuring with CMake does, and how little of it is done again."""

import json
import os
import sys

import pytest
from support import ROOT
from support.project import EVERY_VERSION, Project


def test_sources_parse_before_the_first_build(project):
    main = '#include "assets.embed.hpp"\n#include "assets.embed.h"\n#include <art/art.embed.hpp>\n'
    main += "#include <embedfs/embed.hpp>\n//embedfs:embed a\nextern const embedfs::fs v;\n"
    project.write({"main.cpp": main + "int main() { embedded::assets(), embedded::art(); }"}).cmake(
        "add_library(art STATIC)\nembed_resources(art PUBLIC PATTERNS a)\n"
        "add_executable(app main.cpp)\ntarget_link_libraries(app art)\n"
        "embed_resources(app NAME assets C_API PATTERNS a)\nembed_resources(app SOURCES main.cpp)"
    ).configure("-DCMAKE_EXPORT_COMPILE_COMMANDS=ON")
    commands = json.loads((project.build_dir / "compile_commands.json").read_text())
    (command,) = (each["command"] for each in commands if each["file"].endswith("main.cpp"))
    project.command("sh", "-c", command + " -fsyntax-only", cwd=project.build_dir)


def logging(tmp_path, name, program):
    """A stand-in for `program` that records its arguments."""
    path = tmp_path / name
    path.write_text(f'#!/bin/sh\necho "$@" >>{path}.log\nexec {program} "$@"\n')
    path.chmod(0o755)
    return path


@pytest.mark.parametrize(("system", "tools"), [c for c in EVERY_VERSION if "meson" not in str(c)])
def test_a_reconfigure_starts_no_python_for_each_call_and_no_run_follows(tmp_path, system, tools):
    project = (
        Project(tmp_path, system, tools)
        .app("")
        .write({"a": "a"})
        .cmake(
            "foreach(n RANGE 5)\n  add_library(l${n} STATIC)\n  embed_resources(l${n} PATTERNS a)\n"
            "endforeach()"
        )
    )
    project.build()
    sets = {path: seen for path, seen in project.our_files().items() if ".embedfs/l" in path}
    trace = project.configure("--trace", "--trace-format=json-v1")
    assert trace.count('"cmd":"execute_process"') == 2  # is Python still there, and then all calls
    assert "Embedding" not in project.build() and project.steps() == set()
    assert sets.items() <= project.our_files().items()


def test_sets_with_the_same_machine_flags_share_a_probe(project, tmp_path):
    project.env["CXX"] = str(logging(tmp_path, "c++", "g++"))
    for number in range(4):
        listing = f"add_library(l{number} STATIC)\nembed_resources(l{number} PATTERNS a)\n"
        listing += f"target_compile_options(l{number} PRIVATE -DN={number} -O{number})"
        project.write({f"{number}/CMakeLists.txt": listing, f"{number}/a": "a"})
    project.cmake(
        "foreach(n RANGE 3)\n  add_subdirectory(${n})\nendforeach()\n"
        "add_library(narrow INTERFACE)\ntarget_link_libraries(l3 PRIVATE narrow)\n"
        'target_compile_options(narrow INTERFACE "$<$<COMPILE_LANGUAGE:CXX>:-m32>")',
        languages="C CXX",
    ).configure()
    project.command("ninja", "-C", project.build_dir, "-j1", *(f"l{n}-embedfs" for n in range(4)))
    assert (tmp_path / "c++.log").read_text().count("probe.cpp") == 2
    classes = [path.read_bytes()[4] for path in sorted(project.build_dir.rglob("*.embed.o"))]
    assert classes == [2, 2, 2, 1]  # ELF's words for 64 and 32 bits


def test_only_a_subdirectory_need_enable_the_language(project):
    listing = (
        "enable_language(CXX)\nadd_executable(app ../main.cpp)\n"
        "embed_resources(app NAME assets PATTERNS a COMPRESS gzip)"
    )
    project.app("").write({"sub/CMakeLists.txt": listing, "sub/a": "a" * 99})
    project.cmake("add_subdirectory(sub)", languages="NONE").build()
    assert project.contents("sub/app") == {"a": b"a" * 99}


def test_a_package_manager_may_define_the_runtime_target_first(project):
    way_in = (
        f'add_library(embedfs::runtime INTERFACE IMPORTED)\ninclude("{ROOT}/cmake/embedfs.cmake")'
    )
    project.app("").write({"a": "a"}).cmake(
        "add_executable(app main.cpp)\nembed_resources(app NAME assets PATTERNS a)", way_in=way_in
    ).build()
    assert project.contents() == {"a": b"a"}


def test_a_check_that_cannot_run_fails_no_build_and_hides_no_edit(project, tmp_path):
    broken = tmp_path / "python"
    broken.write_text(
        f'#!/bin/sh\ncase "$*" in *" check "*) exit 9;; esac\nexec {sys.executable} "$@"\n'
    )
    broken.chmod(0o755)
    os.utime(broken, (10**9, 10**9))
    project.app("PATTERNS a").write({"a": "1"}).configure()
    project.configure(f"-D_EMBEDFS_PYTHON={broken}")
    for text in (b"1", b"2"):
        assert "Embedding" in project.write({"a": text}).build() + project.build()
        assert project.contents() == {"a": text}
    assert "Embedding" in project.build()


@pytest.mark.parametrize("system", ["ninja", "meson"])
def test_a_module_in_the_build_directory_cannot_stand_in_for_pythons_own(tmp_path, system):
    project = Project(tmp_path, system).app("PATTERNS a").write({"a": "a"})
    project.configure()
    for name in ("types", "shutil", "zlib", "jinja2"):
        (project.build_dir / f"{name}.py").write_text("raise SystemExit('shadowed')")
    project.build()
    assert project.contents() == {"a": b"a"}


def test_any_configuration_name_and_flags_that_need_the_targets_own_settings(project):
    project.app("").write({"a": "a", "include/config.h": ""}).cmake(
        "include_directories(include)\nadd_executable(app main.cpp)\n"
        "embed_resources(app NAME assets PATTERNS a)\n"
        'set(CMAKE_CXX_FLAGS "-include config.h")\nset(CMAKE_CXX_FLAGS_DEBUG-32 -m32)'
    )
    project.configure("-DCMAKE_BUILD_TYPE=Debug-32")
    project.build("app-embedfs")
    assert next(project.build_dir.rglob("assets.embed.o")).read_bytes()[4] == 1  # ELF32


@pytest.mark.parametrize("system", ["ninja", "make"])
def test_a_request_that_a_crash_cut_short_is_never_taken_for_the_whole(tmp_path, system):
    project = Project(tmp_path, system).app("PATTERNS a b").write({"a": "a", "b": "b"})
    project.build()
    (request,) = project.build_dir.rglob("assets.request")
    before = request.stat()
    request.write_text(request.read_text().rpartition("=b")[0])
    os.utime(request, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert "was cut short" in project.write({"a": "A"}).build(fails=True)
    project.build()
    assert project.contents() == {"a": b"A", "b": b"b"}
