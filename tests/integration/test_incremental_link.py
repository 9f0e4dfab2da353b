"""With EMBEDFS_INCREMENTAL_LINK, an edit starts no linker and gives what a link would."""

import json
import os
import shutil
import subprocess

import pytest
from linking import LinkedProject, build_id
from support import LAUNCH, run
from support.project import Project
from support.trees import write_files

matrix = pytest.mark.matrix

# Prints t/a. With an argument, it first says so and waits for a line. C's headers compile fast.
SHOW = """\
#include <stdio.h>
#include "assets.embed.h"
extern "C" int show(int argc, char**) {
  if (argc > 1) puts("waiting"), fflush(stdout), getchar();
  return fputs(embedded_assets_read("t/a", nullptr), stdout) < 0;
}
"""
CALLER = 'extern "C" int show(int, char**);\nint main(int n, char** v) { return show(n, v); }\n'
SET = "NAME assets C_API PATTERNS t"
APP = f"add_executable(app main.cpp show.cpp)\nembed_resources(app {SET})\n"


def library(kind):
    return (
        f"add_library(art {kind} show.cpp)\nembed_resources(art {SET})\n"
        "add_executable(app main.cpp)\ntarget_link_libraries(app art)\n"
    )


def built(folder, body=APP, *settings, options=(), **named):
    project = LinkedProject(folder, *settings, **named).cmake(body)
    sources = {"show.cpp": SHOW, "main.cpp": CALLER}
    project.write({**sources, "t/a": "first", "t/b": "a secret", "symbols": "{ global: *; };"})
    project.configure(*options)
    assert project.links()
    return project


def edit(project, text):
    """Gives the links that it took."""
    links = project.write({"t/a": text}).links()
    assert project.run() == text
    return links


@pytest.mark.parametrize(
    ("system", "linker", "tools"),
    [
        ("ninja", "bfd", None),
        ("make", "lld", None),
        pytest.param("multi", "gold", None, marks=matrix),
        pytest.param("ninja", "mold", "newest", marks=matrix),
        pytest.param("make", "bfd", "newest", marks=matrix),
        pytest.param("ninja", "lld", "oldest", marks=matrix),
        pytest.param("make", "gold", "oldest", marks=matrix),
    ],
)
def test_edits_additions_and_removals(tmp_path, system, linker, tools):
    copy = "add_custom_command(TARGET app POST_BUILD COMMAND cp $<TARGET_FILE:app> copy)"
    project = built(tmp_path, APP + copy, system, linker, tools, build="a build, here")
    ids = {build_id(project.program())}
    assert b"a secret" in project.program().read_bytes()
    (project.source / "t/b").unlink()
    for files in {}, {"t/a": "a longer text"}, {"t/new/c": "c"}, {"t/a": "s"}:
        assert project.write(files).links() == set()
        project.check_equals_a_full_link()
        assert build_id(project.program()) not in ids
        ids.add(build_id(project.program()))
        assert (project.build_dir / "copy").read_bytes() == project.program().read_bytes()
        assert b"a secret" not in project.program().read_bytes()
    assert project.run() == "s"
    assert project.steps() == set()

    assert edit(project, "outgrown" * 5000) == {"app"}
    assert edit(project, "Outgrown" * 5001) == set()
    assert edit(project, "shrunk") == {"app"}
    project.write({"main.cpp": CALLER + "int more;"})
    assert edit(project, "with a source") == {"app"}


@pytest.mark.parametrize(
    ("kind", "system", "linker"),
    [
        ("STATIC", "ninja", "gold"),
        ("SHARED", "ninja", "mold"),
        pytest.param("STATIC", "make", "mold", marks=matrix),
        pytest.param("SHARED", "make", "bfd", marks=matrix),
    ],
)
def test_a_set_in_a_library(tmp_path, kind, system, linker):
    version = "set_target_properties(art app PROPERTIES VERSION 1.2 SOVERSION 1)"
    project = built(tmp_path, library(kind) + version, system, linker)
    for text in "second", "the third":
        assert edit(project, text) == set()
        for name in ["app-1.2"] if kind == "STATIC" else ["app-1.2", "libart.so.1.2"]:
            project.check_equals_a_full_link(name)
    assert project.steps() == set()
    project.write({"show.cpp": SHOW + "int more;"})
    assert "app-1.2" in edit(project, "with a source")


@matrix
@pytest.mark.parametrize("linker", ["bfd", "gold", "lld", "mold"])
def test_a_program_that_carries_a_plugin_with_the_same_set(tmp_path, linker):
    """The plugin is in another directory, and so has the static library by another path."""
    body = (
        f"set(CMAKE_POSITION_INDEPENDENT_CODE ON)\n{library('STATIC')}add_subdirectory(sub)\n"
        "embed_resources(app NAME plugins FILE $<TARGET_FILE:plug> AS plug.so)"
    )
    plugin = "add_library(plug MODULE ../main.cpp)\ntarget_link_libraries(plug art)"
    write_files(tmp_path / "src", {"sub/CMakeLists.txt": plugin})
    project = built(tmp_path, body, "make", linker)
    for text in "second", "the third":
        assert edit(project, text) == set()
        project.check_equals_a_full_link()
        assert project.program().read_bytes().count(text.encode()) == 2


@matrix
def test_directives(tmp_path):
    main = (
        "#include <cstdio>\n#include <embedfs/embed.hpp>\n"
        "//embedfs:embed t\nextern const embedfs::fs files;\n"
        "//embedfs:embed t/a\nextern const embedfs::bytes a;\n"
        "int main() { return std::fwrite(a.data(), 1, a.size(), stdout) != a.size(); }"
    )
    write_files(tmp_path / "src", {"own.cpp": main})
    project = built(tmp_path, "add_executable(app own.cpp)\nembed_resources(app SOURCES own.cpp)")
    assert edit(project, "equal") == set()
    assert project.write({"t/c": "new"}).links() == set()
    project.check_equals_a_full_link()
    assert edit(project, "another size") == {"app"}


@matrix
@pytest.mark.parametrize(
    ("compiler", "linker"), [("g++", "bfd"), ("g++", "gold"), ("g++", "mold"), ("clang++", "lld")]
)
def test_lto_and_a_stripped_module(tmp_path, compiler, linker):
    module = f"add_library(plug MODULE show.cpp)\nembed_resources(plug {SET})\n"
    flags = "add_compile_options(-flto)\nadd_link_options(-flto -s LINKER:--gc-sections)\n"
    options = [f"-DCMAKE_CXX_COMPILER={compiler}"]
    project = built(tmp_path, flags + APP + module, "ninja", linker, options=options)
    assert edit(project, "second") == set()
    project.check_equals_a_full_link()
    project.check_equals_a_full_link("libplug.so")


@pytest.mark.parametrize("body", [APP, library("SHARED")], ids=["program", "library"])
def test_whatever_uses_the_old_file_keeps_its_bytes(tmp_path, body):
    project = built(tmp_path, body, "ninja", "mold")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([project.program(), "wait"], **pipes) as running:
        assert running.stdout.readline() == "waiting\n"
        assert edit(project, "other") == set()
        assert running.communicate("\n", timeout=60)[0] == "first"

    output = project.program("app" if body == APP else "libart.so")
    before = output.read_bytes()
    with output.open("rb") as debugger:
        assert edit(project, "while it is open") == set()
        assert debugger.read() == before
    for number, text in enumerate(["patched", "linked" * 5000]):
        before = output.read_bytes()
        os.link(output, tmp_path / f"link{number}")
        assert bool(edit(project, text)) == bool(number)
        assert (tmp_path / f"link{number}").read_bytes() == before


def test_any_other_change_takes_a_link(tmp_path):
    for name in "early", "late", "tools":
        (tmp_path / name).mkdir()
    (tmp_path / "late/libextra.a").write_text("!<arch>\n")
    (tmp_path / "flags").write_text("-Wl,-z,now")
    write_files(tmp_path, {"own": "", "for a library": ""})
    libc = run("cc", "-print-file-name=libc.so").strip()
    flags = (
        f"set_property(TARGET app PROPERTY LINK_DEPENDS $<$<LINK_LANGUAGE:CXX>:{tmp_path}/own>)\n"
        "add_library(rules INTERFACE)\n"
        f'set_property(TARGET rules PROPERTY INTERFACE_LINK_DEPENDS "{tmp_path}/for a library")\n'
        f"target_link_options(app PRIVATE -B{tmp_path}/tools @{tmp_path}/flags\n"
        "  LINKER:--version-script=${CMAKE_SOURCE_DIR}/symbols)\n"
        f"target_link_libraries(app -L{tmp_path}/early -L{tmp_path}/late extra rules)"
    )
    project = built(tmp_path, APP + flags, "ninja", "gold")
    changes = [
        lambda: (tmp_path / "flags").write_text("-Wl,-z,lazy"),
        lambda: project.write({"symbols": "{ local: *; };"}),
        lambda: os.utime(tmp_path / "late/libextra.a", (1, 1)),
        lambda: (tmp_path / "early/libextra.a").write_text("!<arch>\n"),
        lambda: (tmp_path / "early/libc.so").symlink_to(libc),  # which only the compiler asks for
        lambda: (tmp_path / "own").write_text("changed"),
        lambda: (tmp_path / "for a library").write_text("changed"),
        lambda: (tmp_path / "tools/ld.gold").symlink_to(shutil.which("ld.bfd")),
        lambda: project.env.update(LD_RUN_PATH="/somewhere"),
        lambda: run("strip", project.program()),
        lambda: project.program().unlink(),
        lambda: shutil.rmtree(project.build_dir / "CMakeFiles/embedfs/links"),
    ]
    for number, change in enumerate(changes):
        assert edit(project, f"before {number}") == set(), number
        change()
        assert edit(project, f"after {number}") == {"app"}, number


@matrix
def test_objects_in_a_response_file(tmp_path):
    project = built(tmp_path, APP, options=["-DCMAKE_NINJA_FORCE_RESPONSE_FILE=ON"])
    assert edit(project, "second") == set()
    project.write({"more.cpp": "int more;"}).cmake(APP + "target_sources(app PRIVATE more.cpp)")
    assert edit(project, "third") == {"app"}


@matrix
@pytest.mark.parametrize("system", ["ninja", "make"])
def test_cmakes_own_list_of_inputs_outlives_a_patch(tmp_path, system):
    (tmp_path / "libextra.a").write_text("!<arch>\n")
    body = APP + f"target_link_libraries(app -L{tmp_path} extra)"
    project = built(tmp_path, body, system, "lld", "newest")
    command = (project.log / "app.command").read_text()
    assert command.count("--dependency-file") == 1 and "inputs.d" not in command
    assert edit(project, "second") == set()
    assert project.steps() == set()
    (tmp_path / "libextra.a").touch()
    assert project.links() == {"app"}


@matrix
def test_a_c_project(tmp_path):
    main = SHOW.replace('extern "C" int show', "int main").replace("**", "** argv")
    project = LinkedProject(tmp_path).write({"t/a": "a", "main.c": main.replace("nullptr", "0")})
    project.cmake(f"add_executable(app main.c)\nembed_resources(app {SET})", languages="C")
    assert [edit(project, text) for text in ("first", "second")] == [{"app"}, set()]
    project.check_equals_a_full_link()


@matrix
def test_a_fixed_build_id_a_map_file_and_a_set_that_the_linker_drops(tmp_path):
    body = library("STATIC") + (
        "embed_resources(art NAME unused PATTERNS u)\n"
        "target_link_options(app PRIVATE LINKER:--build-id=0x0123456789abcdef LINKER:-Map=app.map)"
    )
    write_files(tmp_path / "src", {"u": "unused"})
    project = built(tmp_path, body)
    assert edit(project, "second") == set()
    assert project.program().read_bytes() == project.full_link("app").read_bytes()
    assert project.write({"u": "changed"}).links() == {"app"}


def test_a_step_that_changes_the_output_always_gets_a_linked_one(tmp_path):
    sign = "COMMAND printf X | dd of=app bs=1 seek=15 conv=notrunc status=none"
    project = built(tmp_path, APP + f"add_custom_command(TARGET app POST_BUILD {sign})")
    assert [edit(project, text) for text in "xy"] == [{"app"}] * 2


@pytest.mark.parametrize("system", ["make", pytest.param("ninja", marks=matrix)])
def test_a_patch_that_is_killed_or_meets_a_full_disk(tmp_path, system):
    """strace stops the launcher at each of its calls that change a file, in turn."""
    project = built(tmp_path, APP, system)
    directory, *words = (project.log / "app.command").read_text().splitlines()
    cache = f"--cache-dir={project.build_dir}/CMakeFiles/embedfs"
    variables = (project.build_dir / "CMakeCache.txt").read_text()
    python = variables.partition("_EMBEDFS_PYTHON:INTERNAL=")[2].partition("\n")[0]
    launcher = [python, "-I", "-S", LAUNCH, "link", cache, project.log / "launcher", *words[:-2]]
    faults = [("write", "error=ENOSPC")] + [
        (call, "signal=KILL") for call in ("write", "/^rename", "utimensat")
    ]
    for call, fault in faults:
        for count in range(1, 20):
            project.write({"t/a": f"{call} {fault} {count}"}).build("app-embedfs")
            (project.log / "links").write_text("")
            inject = [f"--trace={call}", f"--inject={call}:{fault}:when={count}"]
            done = subprocess.run(
                ["strace", *inject, *launcher], cwd=directory, env=project.env, capture_output=True
            )
            if b"INJECTED" not in done.stderr and b"SIGKILL" not in done.stderr:
                assert count > 2 and (project.log / "links").read_text() == ""
                break
            project.build()
            assert project.run() == f"{call} {fault} {count}"
            project.check_equals_a_full_link()
            edit(project, "so that the next fault meets a patch")
            assert list(project.build_dir.glob(".app*")) == []


def test_a_linkers_failure_is_the_builds(tmp_path):
    project = built(tmp_path)
    project.write({"main.cpp": "int missing();\nint main() { return missing(); }"})
    assert "undefined reference to `missing()'" in project.build(fails=True)
    (project.log / "launcher").write_text("#!/bin/sh\nkill -9 $$\n")
    assert "launcher was killed by signal 9" in project.build(fails=True)


def test_a_launcher_that_needs_the_shell(tmp_path):
    """It starts with an assignment, and its script has no #! line."""
    script = tmp_path / "script"
    script.write_text(f'echo "$WORD" >> {tmp_path}/log/links; exec "$@"')
    script.chmod(0o755)
    project = built(tmp_path, options=[f"-DCMAKE_CXX_LINKER_LAUNCHER=WORD=a=b;{script}"])
    assert edit(project, "second") == set()
    assert edit(project, "outgrown" * 5000) == {"a=b"}


@matrix
@pytest.mark.parametrize("tools", [None, "newest"])
@pytest.mark.parametrize("is_old", [True, False])
def test_a_toolchain_whose_checks_do_not_link(tmp_path, is_old, tools):
    """As on bare metal. An old linker must not be given an option that it lacks."""
    refusal = 'case "$*" in *--dependency-file=*inputs.d*) exit 1;; esac\n' * is_old
    write_files(tmp_path, {"bin/ld.bfd": f'#!/bin/sh\n{refusal}exec ld.bfd "$@"\n'})
    (tmp_path / "bin/ld.bfd").chmod(0o755)
    options = [
        f"-DCMAKE_CXX_FLAGS=-B{tmp_path}/bin",
        "-DCMAKE_TRY_COMPILE_TARGET_TYPE=STATIC_LIBRARY",
    ]
    project = built(tmp_path, APP, "ninja", "bfd", tools, options=options)
    assert edit(project, "second") == ({"app"} if is_old else set())


def test_off_by_default_and_explain_says_why(tmp_path):
    project = Project(tmp_path).write({"t/a": "a", "main.cpp": "int main() {}"})
    project.app("PATTERNS t")
    assert "link: no (EMBEDFS_INCREMENTAL_LINK is off)" in project.build("app-explain")

    def is_wrapped_and_padded():
        project.build("app-embedfs")
        size = (project.build_dir / "app.embedfs/assets.embed.o").stat().st_size
        return "launch link" in (
            project.build_dir / "CMakeFiles/rules.ninja"
        ).read_text(), size > 16384

    assert is_wrapped_and_padded() == (False, False)
    project.configure("-DEMBEDFS_INCREMENTAL_LINK=ON")
    assert "incremental link: yes" in project.build("app-explain")
    assert is_wrapped_and_padded() == (True, True)
    project.configure("-DEMBEDFS_BACKEND=incbin")
    assert "link: no (the incbin back end compiles the files)" in project.build("app-explain")
    assert is_wrapped_and_padded() == (False, False)
    project.configure("-DEMBEDFS_BACKEND=auto", "-DEMBEDFS_LINKER_LISTS_INPUTS=OFF")
    assert "link: no (the linker has no --dependency-file)" in project.build("app-explain")
    assert is_wrapped_and_padded() == (False, False)
    (report,) = json.loads(run(LAUNCH, "explain", "--json", "t", cwd=project.source))["sets"]
    assert report["incremental_link_obstacle"] == "only CMake offers it"
