"""Finding Python and Jinja2, and fetching Jinja2. Only local repositories are ever reached."""

import os
import re
import shutil
import sys
from pathlib import Path

import jinja2
import markupsafe
import pytest
from consumers import (
    caller,
    copy_of_embedfs,
    expose_bytecode,
    make_repository,
    printer,
    stay_offline,
)
from support import LAUNCH, run
from support.project import Project

INSTALL_JINJA = "sudo apt install python3-jinja2"


@pytest.fixture(scope="module")
def machine(tmp_path_factory):
    """Folders for PATH: `tools` has no Python, `bare/bin` one without Jinja2, `broken` a stub."""
    folder = tmp_path_factory.mktemp("machine")
    (folder / "tools").mkdir()
    for program in Path("/usr/bin").iterdir():
        if not program.name.startswith("py"):
            (folder / "tools" / program.name).symlink_to(program)
    run(sys.executable, "-m", "venv", "--without-pip", folder / "bare")
    for name, text in {
        "broken/python3": "#!/bin/sh\necho Python was not found >&2\nexit 9\n",
        "broken/python": "no program at all\n",
        "shim/python3": f'#!/bin/sh\nexec {sys.executable} "$@"\n',
    }.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)
        (folder / name).chmod(0o755)
    return folder


@pytest.fixture(scope="module")
def repositories(tmp_path_factory):
    """By package, a URL and a commit. The layout is upstream's, and the files are the system's."""
    made = {}
    for module in (jinja2, markupsafe):
        folder = tmp_path_factory.mktemp(module.__name__)
        ignore = shutil.ignore_patterns("__pycache__", "*.so")
        shutil.copytree(module.__path__[0], folder / "src" / module.__name__, ignore=ignore)
        made[module.__name__] = make_repository(folder)
    return made


@pytest.fixture
def app(each_system):
    project = expose_bytecode(stay_offline(each_system)).write({"a.txt": "embedded"})
    return project.app("TYPE string PATTERNS a.txt", main=printer("show") + caller("show"))


def set_path(project, machine, *folders):
    project.env["PATH"] = os.pathsep.join(str(machine / name) for name in (*folders, "tools"))


def point_at(project, repositories):
    """Gives the options that make the fetch use these."""
    if project.system != "meson":
        return [
            f"-DEMBEDFS_{package.upper()}_{key}={value}"
            for package, (url, commit) in repositories.items()
            for key, value in (("REPOSITORY", url), ("TAG", commit))
        ]
    (project.source / "subprojects/embedfs").unlink()
    copy = copy_of_embedfs(project.source / "subprojects/embedfs")
    for package, (url, commit) in repositories.items():
        wrap = copy / f"subprojects/embedfs-{package}.wrap"
        text = re.sub(r"url = .*", f"url = {url}", wrap.read_text())
        wrap.write_text(re.sub(r"revision = .*", f"revision = {commit}", text))
    return []


def test_search_passes_over_stubs_and_pythons_without_jinja(app, machine):
    set_path(app, machine, "bare/bin", "broken", "shim")
    app.build()
    assert app.run() == "embedded\n"
    rules = (app.build_dir / "build.ninja").read_text()
    real = os.path.realpath(sys.executable) if app.system == "meson" else sys.executable
    assert f"{real} -I -S" in rules
    assert "shim/" not in rules


def test_cmake_passes_over_a_stub_that_comes_first(project, machine):
    set_path(project, machine, "broken", "shim")
    project.app("PATTERNS main.cpp").configure()
    assert f"{sys.executable} -I -S" in (project.build_dir / "build.ninja").read_text()


def test_jinja_is_fetched_when_no_python_has_it(app, machine, repositories, tmp_path):
    set_path(app, machine, "bare/bin")
    app.configure(*point_at(app, repositories))
    app.build()
    assert app.run() == "embedded\n"
    fetched = list(tmp_path.rglob("src/jinja2/__init__.py"))
    assert len(fetched) == 1
    assert not list(app.source.rglob("__pycache__"))

    # Once it is there, nothing more is asked of the network.
    app.env["GIT_ALLOW_PROTOCOL"] = "none"
    app.configure(*(["--reconfigure"] if app.system == "meson" else []))
    app.write({"a.txt": "again"}).build()
    assert app.run() == "again\n"


def test_offline_switch_stops_with_the_command_that_helps(app, machine, repositories):
    set_path(app, machine, "bare/bin")
    switch = {"meson": "--wrap-mode=nodownload", "ninja": "-DFETCHCONTENT_FULLY_DISCONNECTED=ON"}
    assert INSTALL_JINJA in app.configure(
        *point_at(app, repositories), switch[app.system], fails=True
    )


def test_cmake_takes_checkouts_in_place_of_a_fetch(project, machine, repositories):
    set_path(stay_offline(project), machine, "bare/bin")
    checkouts = [
        f"-DFETCHCONTENT_SOURCE_DIR_EMBEDFS_{package.upper()}={url.removeprefix('file://')}"
        for package, (url, _) in repositories.items()
    ]
    project.app("PATTERNS main.cpp").configure(*point_at(project, repositories), *checkouts)
    assert "Embedding assets" in project.build("app-embedfs")
    assert not list(project.build_dir.rglob("jinja2/__init__.py"))


def test_failed_fetch_stops_with_the_command_that_helps(app, machine, tmp_path):
    set_path(app, machine, "bare/bin")
    nowhere = dict.fromkeys(("jinja2", "markupsafe"), ((tmp_path / "none").as_uri(), "0" * 40))
    assert INSTALL_JINJA in app.configure(*point_at(app, nowhere), fails=True)


def test_no_python_stops_with_the_command_that_helps(project, machine):
    set_path(project, machine, "broken")
    project.app("PATTERNS main.cpp")
    advice = "sudo apt install python3 python3-jinja2"
    assert advice in project.configure(fails=True)
    assert advice in project.configure("-DEMBEDFS_PYTHON=/no/such/python", fails=True)
    project.configure(f"-DEMBEDFS_PYTHON={sys.executable}")


def test_command_line_borrows_jinja_or_says_how_to_get_it(project, machine):
    command = [LAUNCH, "generate", "--output-dir", "../out", "PATTERNS", "dump.hpp"]
    set_path(project, machine, "bare/bin")
    assert INSTALL_JINJA in project.command(*command, cwd=project.source, fails=True)
    set_path(project, machine, "bare/bin", "shim")
    project.command(*command, cwd=project.source)
    assert "assets()" in (project.source / "../out/assets.embed.hpp").read_text()


@pytest.mark.parametrize("install", [os.symlink, shutil.copy])
@pytest.mark.parametrize("system", ["ninja", "make", "meson"])
def test_a_python_that_has_moved_is_replaced(tmp_path, machine, system, install):
    project = Project(tmp_path, system).app("PATTERNS a")
    for place in ("old", "new"):
        (tmp_path / place).mkdir()
        install(sys.executable, tmp_path / place / "python3")
        set_path(project, machine, tmp_path / place)
        project.write({"a": place}).build()
        assert project.contents() == {"a": place.encode()}
        assert project.steps() == set()
        shutil.rmtree(tmp_path / place)


def test_a_python_with_only_a_versioned_name_is_found(app, machine, tmp_path):
    program = tmp_path / "bin" / "python{}.{}".format(*sys.version_info)
    program.parent.mkdir()
    shutil.copy(sys.executable, program)
    # After a python3 that lacks Jinja2, and alone. Meson would then offer its own Python.
    for others in [["bare/bin"], []] if app.system != "meson" else [["bare/bin"]]:
        set_path(app, machine, *others, program.parent)
        app.configure()
        assert f"{program} -I -S" in (app.build_dir / "build.ninja").read_text()
        shutil.rmtree(app.build_dir)


def test_cmake_tries_the_projects_own_python_first(project, machine, tmp_path):
    set_path(project, machine, "shim")
    project.app("PATTERNS main.cpp").configure()
    own = shutil.copy(sys.executable, tmp_path / "own")
    lacks_jinja = machine / "bare/bin/python3"
    for named, used in ((own, own), (lacks_jinja, sys.executable)):
        project.configure(f"-DPython3_EXECUTABLE={named}")
        assert f"{used} -I -S" in (project.build_dir / "build.ninja").read_text()


# As on Windows when its output is a pipe.
MESON_WITH_A_CODE_PAGE = """
import locale, sys
from mesonbuild import mesonmain
locale.getpreferredencoding = lambda *_: "cp1252"
sys.stdout.reconfigure(encoding="cp1252", errors="replace")
sys.exit(mesonmain.run(sys.argv[1:], "/usr/bin/meson"))
"""


def test_meson_finds_a_python_whose_path_its_code_page_cannot_spell(tmp_path, machine):
    folder = tmp_path / "Zoë 世界 #1 %23"
    folder.mkdir()
    shutil.copy(sys.executable, folder / "python3")
    project = Project(tmp_path, "meson").write({"a": "a"}).app("PATTERNS a")
    set_path(project, machine, folder)
    meson = ["/usr/bin/python3", "-c", MESON_WITH_A_CODE_PAGE]
    project.command(*meson, "setup", project.build_dir, project.source)
    assert "世界" in (project.build_dir / "build.ninja").read_text()
    project.build()
    assert project.contents() == {"a": b"a"}
