"""embedfs as a CMake subproject."""

import json

import pytest
from consumers import (
    FILES,
    caller,
    check_follows_edits,
    copy_of_embedfs,
    documented,
    expose_bytecode,
    make_repository,
    printer,
    snapshot,
    stay_offline,
    write_app,
)
from support import ROOT
from support.project import Project


def test_fetch_content_from_a_git_url(project, tmp_path):
    url, _ = make_repository(copy_of_embedfs(tmp_path / "repository"))
    way_in = documented("install.md", "FetchContent_Declare")
    way_in = way_in.replace("https://example.invalid/embedfs.git", url)
    write_app(expose_bytecode(stay_offline(project)), way_in)
    assert "Warning" not in project.configure("-Werror=dev")
    check_follows_edits(project)
    fetched = project.build_dir / "_deps/embedfs-src"
    assert project.command("git", "-C", fetched, "status", "--porcelain", "--ignored") == ""


def test_two_dependencies_may_each_bring_a_copy(project, tmp_path):
    for name in ("first", "second"):
        copy = copy_of_embedfs(tmp_path / f"copy-{name}")
        project.write(
            {
                f"{name}/CMakeLists.txt": f"""project({name} CXX)
add_subdirectory("{copy}" embedfs)
add_library({name} STATIC show.cpp)
embed_resources({name} NAME assets TYPE string PATTERNS a.txt)
""",
                f"{name}/a.txt": name,
                f"{name}/show.cpp": printer(name),
            }
        )
    project.write({"main.cpp": caller("first", "second")}).cmake(
        "add_executable(app main.cpp)\ntarget_link_libraries(app first second)",
        way_in="add_subdirectory(first)\nadd_subdirectory(second)",
    )
    project.build()
    assert project.run().split() == ["first", "second"]


RECORD_STATE = """function(record file)
  get_cmake_property(names VARIABLES)
  foreach(name ${names})
    file(APPEND "${CMAKE_BINARY_DIR}/${file}" "${name}=${${name}}\\n")
  endforeach()
  foreach(policy CMP0054 CMP0057 CMP0076 CMP0116 CMP0118)
    file(APPEND "${CMAKE_BINARY_DIR}/${file}" "${policy}=${policy_${policy}}\\n")
  endforeach()
endfunction()
macro(record_state file)
  foreach(policy CMP0054 CMP0057 CMP0076 CMP0116 CMP0118)
    cmake_policy(GET ${policy} policy_${policy})
  endforeach()
  record(${file})
endmacro()
"""


@pytest.mark.parametrize("system", ["ninja", "make"])
def test_subproject_leaves_a_parent_with_old_policies_as_it_was(tmp_path, system):
    project = write_app(Project(tmp_path, system))
    project.write(
        {
            "plain.cpp": "",
            "CMakeLists.txt": f"""cmake_minimum_required(VERSION 3.5)
project(consumer VERSION 7 LANGUAGES CXX)
include(CTest)
option(EMBEDFS_EXAMPLES "" ON)
{RECORD_STATE}record_state(before)
add_subdirectory("{ROOT}" embedfs)
add_library(plain STATIC plain.cpp)
add_executable(app main.cpp)
target_link_libraries(app plain)
embed_resources(app NAME assets PATTERNS data)
target_link_libraries(app m)
record_state(after)
""",
        }
    )
    assert "Warning" not in project.configure("-Werror=dev", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON")
    before, after = (
        set((project.build_dir / name).read_text().splitlines()) for name in ("before", "after")
    )
    changed = {line.partition("=")[0].lower() for line in before ^ after}
    assert {name for name in changed if "embedfs" not in name} == {"argv", "argv0", "file"}

    commands = json.loads((project.build_dir / "compile_commands.json").read_text())
    flags = {each["file"].rpartition("/")[2]: each["command"].split()[1:-4] for each in commands}
    assert flags["plain.cpp"] == []
    assert [flag for flag in flags["main.cpp"] if not flag.endswith(".embedfs")] == [
        "-isystem",
        f"{ROOT}/runtime",
    ]
    check_follows_edits(project)
    assert "Total Tests: 0" in project.command("ctest", "-N", "--test-dir", project.build_dir)
    project.command("cmake", "--install", project.build_dir, "--prefix", tmp_path / "prefix")
    assert not (tmp_path / "prefix").exists()
    assert not list(project.build_dir.glob("CPack*"))


@pytest.mark.parametrize("system", ["ninja", "make", "meson"])
def test_paths_may_hold_spaces_brackets_and_accents(tmp_path, system):
    project = Project(tmp_path, system, source="my [1] sourcé", build="my (b) [ü]ild")
    copy = copy_of_embedfs(project.source / "subprojects/embedfs")
    expose_bytecode(project).write(FILES).app("PATTERNS data")
    if system != "meson":
        write_app(project, "add_subdirectory(subprojects/embedfs)")
    before = snapshot(copy)
    check_follows_edits(project)
    assert snapshot(copy) == before

    setting = ["--reconfigure", "-Dembedfs:embed_backend=incbin"]
    project.configure(*(setting if system == "meson" else ["-DEMBEDFS_BACKEND=incbin"]))
    project.write({"data/all.bin": "by incbin"}).build()
    assert project.contents()["data/all.bin"] == b"by incbin"
    assert ".incbin" in next(project.build_dir.rglob("assets.embed.cpp")).read_text()
    assert project.steps() == set()
