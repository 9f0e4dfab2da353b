"""Each rebuild story, told to each build tool."""

import os
import shutil
import time

import pytest
from support import run
from support.project import EVERY_VERSION, SYSTEMS, Project
from support.trees import write_files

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
        assert "configure" not in Story(project, {"a.txt": text}).shows()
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


@pytest.mark.parametrize(("system", "tools"), EVERY_VERSION)
def test_an_archive_unpacked_over_the_files_is_seen_whatever_its_dates(tmp_path, system, tools):
    project = Project(tmp_path, system, tools).app("PATTERNS dist")
    story = Story(project, {})
    now = int(time.time())
    # The second differs from the first only in its bytes: not in any name, size or date.
    editions = [(10**9, "1", "a"), (10**9, "2", "a"), (10**8, "3", "b"), (now + 9999, "4", "c")]
    for date, text, name in [*editions, (10**9, "5", "a")]:
        files = {"dist/index": text, f"dist/js/{name}": text}
        write_files(tmp_path / text, files)
        run("tar", "-C", tmp_path / text, f"--mtime=@{date}", "-cf", tmp_path / "a.tar", "dist")
        run("tar", "-C", project.source, "--overwrite", "-xf", tmp_path / "a.tar")
        story.shows(files)


@pytest.mark.parametrize("system", ["ninja", "make", "meson"])
def test_a_link_or_directory_anywhere_on_the_way_may_be_swapped(tmp_path, system):
    project = Project(tmp_path, system).app("FILE ../now/in/f AS f FROM ../now/in PATTERNS d")
    for text in "123":
        write_files(tmp_path / text, {"in/f": text, "in/d/g": text})
    (tmp_path / "now").symlink_to("hop")
    (tmp_path / "hop").symlink_to("1")
    story = Story(project, {})
    story.shows({"f": "1", "d/g": "1"})
    (tmp_path / "hop").unlink()
    (tmp_path / "hop").symlink_to("2")
    story.shows({"f": "2", "d/g": "2"})
    (tmp_path / "2").rename(tmp_path / "old")
    (tmp_path / "3").rename(tmp_path / "2")
    story.shows({"f": "3", "d/g": "3"})
    (tmp_path / "unrelated").touch()
    assert project.steps() == set()


def test_meson_follows_a_link_on_the_way_to_a_embed_file(tmp_path):
    project = Project(tmp_path, "meson").app("")
    listing = project.source / "meson.build"
    listing.write_text(listing.read_text().replace("'assets.embed'", "'theme/assets.embed'"))
    for theme in ("dark", "light"):
        project.write({f"{theme}/assets.embed": "PATTERNS a.css", f"{theme}/a.css": theme})
    for theme in ("dark", "light"):
        (project.source / "theme").unlink(missing_ok=True)
        (project.source / "theme").symlink_to(theme)
        project.build()
        assert project.contents() == {"a.css": theme.encode()}


def test_a_meson_project_copied_with_its_build_tree_follows_the_copy(tmp_path):
    original = Project(tmp_path / "one", "meson").app("PATTERNS d").write({"d/a": "original"})
    original.build()
    run("cp", "-a", tmp_path / "one", tmp_path / "two")
    copy = Project(tmp_path / "two", "meson").write({"d/a": "the copy"})
    copy.build()
    assert copy.contents() == {"d/a": b"the copy"}
    assert original.steps() == set() and original.contents() == {"d/a": b"original"}


@pytest.mark.parametrize(("system", "tools"), [c for c in EVERY_VERSION if "meson" not in str(c)])
def test_one_check_serves_every_set_and_an_error_stops_only_its_own_target(tmp_path, system, tools):
    project = Project(tmp_path, system, tools).app("").write({"a": "a", "b": "b"})
    project.cmake(
        "add_executable(app main.cpp)\nembed_resources(app NAME assets PATTERNS a)\n"
        "add_library(other STATIC)\nembed_resources(other PATTERNS b)"
    ).build()
    idle = project.build()
    assert "Embedding" not in idle and (system == "make" or "no work to do" in idle)
    (project.source / "b").unlink()
    assert "error" not in project.write({"a": "edited"}).build("app")
    assert project.contents() == {"a": b"edited"}
    assert "pattern b: no matching files found" in project.build(fails=True)


def test_where_ninja_has_no_hook_the_step_checks_for_itself(project):
    project.app("PATTERNS a").write({"a": "1"}).configure("-DCMAKE_SUPPRESS_REGENERATION=ON")
    Story(project, {"a": "1"}).shows()
    assert Story(project, {"a": "2"}).shows() == {"embed", "link"}


@pytest.mark.parametrize("system", ["ninja", "make"])
def test_a_clean_is_followed_by_a_right_build(tmp_path, system):
    story = Story(Project(tmp_path, system).app("PATTERNS a"), {"a": "1"})
    story.shows()
    story.project.build("clean")
    story.shows()
    assert story.writes({"a": "2"}) == {"embed", "link"}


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


def test_each_configuration_has_its_own_set(tmp_path):
    project = Project(tmp_path, "multi").write({"Debug/f": "d", "Release/f": "r", "Debug/x": "x"})
    project.app("BASE_DIR $<CONFIG> PATTERNS f $<$<CONFIG:Debug>:x;f>")
    for project.config, files in ("Debug", {"f": b"d", "x": b"x"}), ("Release", {"f": b"r"}):
        project.build()
        assert project.contents() == files
    project.config = "Debug"
    assert project.steps() == set()
