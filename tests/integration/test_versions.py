"""The oldest and the newest CMake, Meson and Python. Multi-configuration generators."""

import pytest
from consumers import FILES, check_follows_edits
from support import ROOT, TOOLS
from support.project import DUMP_ASSETS, Project

pytestmark = pytest.mark.matrix


@pytest.mark.parametrize("system", ["ninja", "make", "multi", "meson"])
@pytest.mark.parametrize("tools", ["oldest", "newest"])
def test_builds_and_follows_edits(tmp_path, tools, system):
    project = Project(tmp_path, system, tools=tools).write(FILES).app("PATTERNS data COMPRESS zstd")
    output = project.configure("--fatal-meson-warnings" if system == "meson" else "-Werror=dev")
    assert "warning" not in output.lower().replace("fatal-meson-warnings", "")
    check_follows_edits(project)
    rules = [*project.build_dir.rglob("*.ninja"), *project.build_dir.rglob("build.make")]
    assert any(f"{TOOLS / tools}/bin/python" in path.read_text() for path in rules)


@pytest.mark.parametrize("tools", [None, "oldest", "newest"])
def test_configurations_keep_their_own_files_when_built_together(tmp_path, tools):
    project = Project(tmp_path, "multi", tools=tools).app("BASE_DIR $<CONFIG> PATTERNS a.txt")
    configurations = ("Debug", "Release")
    project.configure(
        "-DCMAKE_CONFIGURATION_TYPES=Debug;Release",
        *("-DCMAKE_CROSS_CONFIGS=all", "-DCMAKE_DEFAULT_CONFIGS=all"),
    )
    for edition in ("first", "second"):
        project.write({f"{each}/a.txt": edition + each for each in configurations})
        project.command("ninja", "-C", project.build_dir, "-j2")
        for project.config in configurations:
            assert project.contents() == {"a.txt": (edition + project.config).encode()}
    assert "Linking" not in project.command("ninja", "-C", project.build_dir)


def test_arrangement_for_xcode_follows_edits_and_configurations(tmp_path):
    """Only our module is told that this is Xcode. Ninja then builds what Xcode would be given."""
    pretend = f'set(CMAKE_GENERATOR Xcode)\nset(XCODE ON)\nadd_subdirectory("{ROOT}" embedfs)'
    project = Project(tmp_path, "multi").write({"main.cpp": DUMP_ASSETS})
    project.cmake(
        "add_executable(app main.cpp)\n"
        "embed_resources(app NAME assets BACKEND incbin BASE_DIR $<CONFIG> PATTERNS *)",
        way_in=pretend,
    )
    for project.config, text in (("Debug", b"1"), ("Release", b"2"), ("Debug", b"3")):
        project.write({f"{project.config}/a": text}).build()
        assert project.contents() == {"a": text}
        assert project.steps() == set()
    assert len(list(project.build_dir.rglob("assets.embed.cpp"))) == 1


def test_xcodes_platform_is_filled_into_a_targets_path(project):
    """For iOS, CMake leaves this variable in $<TARGET_FILE:x>, and Xcode sets it for the step."""
    project.write({"Debug-iphoneos/x": "device", "Debug-iphonesimulator/x": "simulator"})
    project.app("FILE $<1:Debug\\${EFFECTIVE_PLATFORM_NAME}/x> AS x")
    project.configure("-DCMAKE_SUPPRESS_REGENERATION=ON")  # so that the step always runs, as there
    for platform, text in (("-iphoneos", b"device"), ("-iphonesimulator", b"simulator")):
        project.env["EFFECTIVE_PLATFORM_NAME"] = platform
        project.build()
        assert project.contents() == {"x": text}
