"""Each rebuild story, told to each build tool."""

import os
import shutil
import time

import pytest
from embedfs.depfile import MOST_PATHS
from support.project import Project

SYSTEMS = ["ninja", "multi", "make", "meson"]
EVERY_VERSION = [
    *((system, None) for system in SYSTEMS),
    *(
        pytest.param(system, tools, marks=pytest.mark.matrix)
        for system in SYSTEMS
        for tools in ("oldest", "newest")
    ),
]
ODD_NAMES = [f"a{sign}b" for sign in ";:|%[]*'\"&?#$=()~` "] + ["end ", "-é", "[id]/in side"]
ODD_NAMES.insert(0, "deep/" * 70 + "down")


class Story:
    def __init__(self, project, files):
        self.project = project
        self.files = dict(files)
        project.write(files)

    def shows(self, changes=None):
        """One build shows the changes (None is a removal), and a second has nothing to do."""
        self.files = {k: v for k, v in {**self.files, **(changes or {})}.items() if v is not None}
        steps = self.project.steps()
        assert self.project.contents() == {k: v.encode() for k, v in self.files.items()}
        assert self.project.steps() == set()
        return steps

    def writes(self, changes):
        for name, text in changes.items():
            if text is None:
                (self.project.source / name).unlink()
            else:
                self.project.write({name: text})
        return self.shows(changes)


@pytest.mark.parametrize(("system", "tools"), EVERY_VERSION)
def test_every_change_costs_one_run_and_one_link(tmp_path, system, tools):
    project = Project(tmp_path, system, tools).app("PATTERNS assets one.txt OPTIONAL later/*.txt")
    story = Story(project, {"assets/a": "a", "assets/d/b": "b", "one.txt": "1"})
    source, exact = project.source, {"embed", "link"}
    project.write({"old/a": "older", "other.txt": "2", "v1/x": "1", "v2/x": "2"})
    story.shows()

    assert story.writes({"assets/a": "A"}) == exact
    assert story.writes({"assets/d/e/new": "new"}) == exact
    assert story.writes({"assets/d/b": None}) == exact
    assert story.writes({"later/x.txt": "x"}) == exact
    (source / "assets/d").rename(source / "assets/r")
    assert story.shows({"assets/d/e/new": None, "assets/r/e/new": "new"}) == exact

    (source / "current").symlink_to("v1")
    (source / "assets/link").symlink_to("../current/x")
    assert story.shows({"assets/link": "1"}) == exact
    (source / "current").unlink()
    (source / "current").symlink_to("v2")
    assert story.shows({"assets/link": "2"}) == exact

    # These bring files that are older than the last build.
    (source / "other.txt").rename(source / "one.txt")
    assert story.shows({"one.txt": "2"}) == exact
    shutil.rmtree(source / "assets")
    (source / "old").rename(source / "assets")
    assert story.shows({"assets/a": "older", "assets/r/e/new": None, "assets/link": None}) == exact

    os.utime(source / "assets/a")
    assert story.shows() == {"embed"}
    project.write({"assets/.swap": "not embedded"})
    assert story.shows() == {"embed"}

    assert story.writes({f"assets/{name}": name for name in ODD_NAMES}) == exact
    for name in ODD_NAMES[::4]:
        assert story.writes({f"assets/{name}": "edited"}) == exact
    assert story.writes({f"assets/{name}": None for name in ODD_NAMES}) == exact

    for suffix in (".embed.o", ".embed.hpp", ".embed.cpp"):
        for output in project.build_dir.rglob(f"assets{suffix}"):
            output.unlink()
        assert "embed" in story.shows()


@pytest.mark.parametrize("system", SYSTEMS)
def test_creating_the_missing_file_is_enough(tmp_path, system):
    project = Project(tmp_path, system).app("PATTERNS a.txt")
    for text in ("first", "again"):
        for _ in range(2):
            assert "pattern a.txt: no matching files found" in project.build(fails=True)
        assert "configure" not in Story(project, {"a.txt": text}).shows() or text == "first"
        (project.source / "a.txt").unlink()


@pytest.mark.parametrize("system", ["ninja", "make", "meson"])
def test_a_base_outside_the_project_is_watched(tmp_path, system):
    project = Project(tmp_path, system).app("BASE_DIR ../out/now PATTERNS **")
    project.write({"../out/v1/f": "1", "../out/v2/f": "2"})
    for version in "12":
        (tmp_path / "out/now").unlink(missing_ok=True)
        (tmp_path / "out/now").symlink_to(f"v{version}")
        project.build()
        assert project.contents() == {"f": version.encode()}
        assert project.steps() == set()


@pytest.mark.parametrize("system", ["ninja", "make"])
def test_a_huge_set_is_checked_by_the_generator_which_rewrites_nothing(tmp_path, system):
    project = Project(tmp_path, system).app("PATTERNS d")
    project.write({f"d/{number}": "" for number in range(MOST_PATHS)}).build()
    assert project.steps() == {"embed"}
    assert project.write({"d/7": "7"}).steps() == {"embed", "link"}
    assert project.contents()["d/7"] == b"7"


def test_make_stopped_right_after_the_generator_still_learns_what_to_watch(tmp_path):
    project = Project(tmp_path, "make").app("PATTERNS d").write({"d/a": "a"})
    project.build()
    project.write({"d/new/b": "b"})
    (rules,) = (
        path for path in project.build_dir.rglob("build.make") if "Embedding" in path.read_text()
    )
    project.command("make", "-f", rules, "app.embedfs/assets.embed.stamp", cwd=project.build_dir)
    project.write({"d/new/b": "edited"}).build()
    assert project.contents() == {"d/a": b"a", "d/new/b": b"edited"}


def test_a_build_inside_the_base_is_left_out_and_rests(tmp_path):
    project = Project(tmp_path, build="src/build").app("PATTERNS ** EXCLUDE *.?pp CMakeLists.txt")
    Story(project, {"a/b": "b"}).shows()


@pytest.mark.parametrize("tools", [None, pytest.param("newest", marks=pytest.mark.matrix)])
def test_a_watched_build_directory_may_share_a_targets_name(tmp_path, tools):
    project = Project(tmp_path, tools=tools).app("").cmake("add_subdirectory(web)")
    listing = (
        "add_executable(web ../main.cpp)\nfile(WRITE ${CMAKE_CURRENT_BINARY_DIR}/a.txt a)\n"
        "embed_resources(web NAME assets BASE_DIR ${CMAKE_CURRENT_BINARY_DIR} PATTERNS *.txt)"
    )
    project.write({"web/CMakeLists.txt": listing})
    for _ in range(2):  # linking changes the directory once
        project.build()
    assert project.contents("web/web") == {"a.txt": b"a"}
    assert project.steps() == set()


@pytest.mark.parametrize("system", ["ninja", "meson"])
def test_a_date_in_the_future_hides_no_edit(tmp_path, system):
    project = Project(tmp_path, system).app("PATTERNS d").write({"d/a": "0", "d/b": "b"})
    project.build()
    os.utime(project.source / "d/b", (time.time() + 7200,) * 2)
    for text in "123":
        project.write({"d/a": text}).build()
        assert project.contents()["d/a"] == text.encode()
    os.utime(project.source / "d/b")
    Story(project, {"d/a": "4", "d/b": "b"}).shows()


@pytest.mark.parametrize("system", ["ninja", "make"])
def test_older_files_that_configuring_or_a_move_brings_are_seen(tmp_path, system):
    project = Project(tmp_path, system).app("")
    for version in "12":
        project.write({f"../{version}/x": version, f"../{version}/y": version})
        for name in "xy":
            os.utime(tmp_path / version / name, (10**9 + int(version) * 10,) * 2)
    for version in "12":
        project.cmake(  # file(COPY) keeps dates, as unpacking an archive does
            f"file(COPY ../{version}/x DESTINATION .)\nadd_executable(app main.cpp)\n"
            "embed_resources(app NAME assets FILE ${CMAKE_BINARY_DIR}/x AS x\n"
            "  FROM ${CMAKE_BINARY_DIR}/gen OPTIONAL y)"
        ).build()
        assert project.contents()["x"] == version.encode()
    (project.build_dir / "gen").mkdir()
    for version in "12":
        (tmp_path / version / "y").rename(project.build_dir / "gen/y")
        project.build()
        assert project.contents()["y"] == version.encode()


@pytest.mark.parametrize("build", ["build", "src"])
@pytest.mark.parametrize("system", ["ninja", "make"])
def test_a_program_is_never_embedded_in_itself(tmp_path, system, build):
    project = Project(tmp_path, system, build=build).app("").cmake("add_subdirectory(sub)")
    listing = (
        "add_executable(app ../main.cpp)\nfile(WRITE ${CMAKE_CURRENT_BINARY_DIR}/d/a a)\n"
        "embed_resources(app NAME assets BASE_DIR ${CMAKE_CURRENT_BINARY_DIR} PATTERNS **\n"
        "  EXCLUDE CMakeLists.txt)"
    )
    project.write({"sub/CMakeLists.txt": listing})
    for _ in range(3):
        project.build()
        assert project.contents("sub/app") == {"d/a": b"a"}
    assert project.steps() == set()


GENERATED = """\
add_executable(app main.cpp)
add_custom_command(
  OUTPUT made.txt
  COMMAND ${CMAKE_COMMAND} -E sleep 0.2
  COMMAND ${CMAKE_COMMAND} -E copy ${CMAKE_CURRENT_SOURCE_DIR}/input.txt made.txt
  DEPENDS input.txt)
embed_resources(app NAME assets BASE_DIR ${CMAKE_CURRENT_BINARY_DIR} PATTERNS made.txt
  DEPENDS ${CMAKE_CURRENT_BINARY_DIR}/made.txt)
"""


@pytest.mark.parametrize(("system", "tools"), [c for c in EVERY_VERSION if "meson" not in str(c)])
def test_a_generated_file(tmp_path, system, tools):
    project = Project(tmp_path, system, tools).app("").cmake(GENERATED)
    for text in ("one", "two"):
        project.write({"input.txt": text}).build()
        assert project.contents() == {"made.txt": text.encode()}
        assert project.steps() == set()


BUNDLER = """\
file(READ ${SOURCE}/input.txt text)
string(MD5 hash "${text}")
if(NOT EXISTS dist/${hash}.js)
  execute_process(COMMAND ${CMAKE_COMMAND} -E sleep 0.2)
  file(REMOVE_RECURSE dist)
  file(WRITE dist/${hash}.js "${text}")
endif()
"""
RUN_BUNDLER = (
    "COMMAND ${CMAKE_COMMAND} -DSOURCE=${CMAKE_SOURCE_DIR} -P ${CMAKE_SOURCE_DIR}/bundle.cmake"
)
RECIPES = {
    "stamp": (
        "${CMAKE_BINARY_DIR}/dist.stamp",
        f"add_custom_command(OUTPUT dist.stamp {RUN_BUNDLER}\n"
        "  COMMAND ${CMAKE_COMMAND} -E touch dist.stamp DEPENDS input.txt)",
        set(),
    ),
    "target": ("bundle", f"add_custom_target(bundle {RUN_BUNDLER})", {"embed"}),
    "expression": ("$<1:bundle>", f"add_custom_target(bundle {RUN_BUNDLER})", {"embed"}),
    "interface": (
        "RESOURCES",
        f"add_custom_target(bundle {RUN_BUNDLER})\n"
        "add_library(RESOURCES INTERFACE)\nadd_dependencies(RESOURCES bundle)",
        {"embed"},
    ),
}


@pytest.mark.parametrize("recipe", RECIPES)
@pytest.mark.parametrize("system", SYSTEMS[:3])
def test_a_bundlers_folder(tmp_path, system, recipe):
    depends, rule, idle_steps = RECIPES[recipe]
    project = Project(tmp_path, system).app("").write({"bundle.cmake": BUNDLER})
    project.cmake(
        "add_executable(app main.cpp)\n"
        "embed_resources(app NAME assets BASE_DIR ${CMAKE_BINARY_DIR}/dist PATTERNS all:** "
        f"DEPENDS {depends})\n{rule}"
    )
    seen = set()
    for text in ("one", "two", "three"):
        project.write({"input.txt": text}).build()
        ((name, content),) = project.contents().items()
        assert content == text.encode() and name not in seen
        seen.add(name)
        assert project.steps() == idle_steps


@pytest.mark.parametrize("system", ["ninja", "make", "meson"])
def test_a_step_whose_output_is_a_directory(tmp_path, system):
    project = Project(tmp_path, system).app("").write({"make.sh": "mkdir -p $2; cp $1 $2/x"})
    if system == "meson":
        project.meson(
            "site = custom_target(input: ['make.sh', 'in'], output: 'site',\n"
            "  command: ['sh', '@INPUT@', '@OUTPUT@'])\n"
            "executable('app', 'main.cpp', dependencies: dependency('embedfs'), sources:\n"
            "  custom_target(output: ['assets.embed.hpp', 'assets.embed.cpp', 'assets.embed.o'],\n"
            "    depfile: 'assets.embed.d', depends: site, command: [\n"
            "    embedfs.get_variable('embed_command'),\n"
            "    'BASE_DIR', site.full_path(), 'PATTERNS', '*']))"
        )
    else:
        project.cmake(
            "add_custom_command(OUTPUT site DEPENDS in\n"
            "  COMMAND sh ${CMAKE_SOURCE_DIR}/make.sh ${CMAKE_SOURCE_DIR}/in site)\n"
            "add_executable(app main.cpp)\n"
            "embed_resources(app NAME assets BASE_DIR ${CMAKE_BINARY_DIR}/site PATTERNS *\n"
            "  DEPENDS site)"
        )
    for text in (b"1", b"2", b"3"):
        project.write({"in": text}).build()
        assert project.contents() == {"x": text}


def test_naming_a_targets_file_depends_on_that_target(project):
    project.app("").cmake(
        "add_library(plug MODULE plug.cpp)\nadd_executable(app main.cpp)\n"
        "embed_resources(app NAME assets FILE $<TARGET_FILE:plug> AS p.so)"
    )
    for number in "12":
        project.write({"plug.cpp": f"int f() {{ return {number}; }}"}).build("app")
        assert project.contents() == {"p.so": project.program("libplug.so").read_bytes()}
        assert project.steps() == set()


def test_each_configuration_has_its_own_set(tmp_path):
    project = Project(tmp_path, "multi").write({"Debug/f": "d", "Release/f": "r", "Debug/x": "x"})
    project.app("BASE_DIR $<CONFIG> PATTERNS f $<$<CONFIG:Debug>:x;f>")
    for project.config, files in ("Debug", {"f": b"d", "x": b"x"}), ("Release", {"f": b"r"}):
        project.build()
        assert project.contents() == files
    project.config = "Debug"
    assert project.steps() == set()
