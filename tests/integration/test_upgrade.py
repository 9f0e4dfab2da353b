"""A build tree that the first release made keeps building."""

import os
import shutil

import pytest
from consumers import FILES, copy_of_embedfs, write_app
from support import ROOT, run
from support.project import Project

FIRST_RELEASE = "7565efa"


@pytest.mark.matrix  # it needs the git history, which a source archive lacks
@pytest.mark.parametrize("system", ["ninja", "make", "meson"])
def test_an_upgrade_that_keeps_old_dates_needs_no_clean(tmp_path, system):
    project = Project(tmp_path, system)
    home = project.source / "subprojects/embedfs"
    home.mkdir(parents=True)
    run("git", "-C", ROOT, "archive", "-o", tmp_path / "old.tar", FIRST_RELEASE)
    run("tar", "-C", home, "-xf", tmp_path / "old.tar")
    project.write(FILES).app("PATTERNS data")
    if system != "meson":
        write_app(project, "add_subdirectory(subprojects/embedfs)")
    project.build()

    shutil.rmtree(home)
    for path in copy_of_embedfs(home).rglob("*"):
        os.utime(path, (10**9, 10**9))  # as a package manager may
    project.write({"data/empty": "edited"}).build()
    assert project.contents() == {**FILES, "data/empty": b"edited"}
    assert project.steps() == set()
