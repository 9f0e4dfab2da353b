"""embedfs itself, installed and packaged."""

import shutil

import pytest
from consumers import (
    FILES,
    check_follows_edits,
    copy_of_embedfs,
    documented,
    expose_bytecode,
    snapshot,
    write_app,
)
from support import run
from support.project import DUMP_ASSETS, Project


@pytest.fixture(scope="module")
def packages(tmp_path_factory):
    """An install that has moved, an archive and a .deb. Their checkout and build are gone."""
    folder = tmp_path_factory.mktemp("packages")
    checkout, build = copy_of_embedfs(folder / "checkout"), folder / "build"
    run("cmake", "-G", "Ninja", "-S", checkout, "-B", build)
    run("cmake", "--install", build, "--prefix", folder / "first")
    run("cpack", "-G", "TGZ;DEB", "-B", folder, cwd=build)
    (folder / "first").rename(folder / "moved")
    for gone in (checkout, build, folder / "_CPack_Packages"):
        shutil.rmtree(gone)
    return folder


def check_find_package(project, prefix):
    before = snapshot(prefix)
    write_app(expose_bytecode(project), "find_package(embedfs 0.1 REQUIRED)")
    project.configure(f"-DCMAKE_PREFIX_PATH={prefix}")
    check_follows_edits(project)
    assert snapshot(prefix) == before


def test_find_package_from_a_moved_prefix(project, packages):
    check_find_package(project, packages / "moved")


def test_version_file_refuses_a_later_version(project, packages):
    project.cmake("", languages="NONE", way_in="find_package(embedfs 99 REQUIRED)")
    output = project.configure(f"-DCMAKE_PREFIX_PATH={packages / 'moved'}", fails=True)
    assert "embedfs-config.cmake, version: 0." in output


def test_archive_and_deb_hold_what_an_install_does(project, packages, tmp_path):
    (archive,), (deb,) = packages.glob("*.tar.gz"), packages.glob("*.deb")
    run("tar", "-xf", archive, "-C", tmp_path)
    run("dpkg-deb", "--extract", deb, tmp_path / "deb")
    unpacked = tmp_path / archive.name.removesuffix(".tar.gz")
    for prefix in (unpacked, tmp_path / "deb/usr"):
        run("diff", "-r", prefix, packages / "moved")
        assert run(prefix / "bin/embedfs", "--version").startswith("embedfs 0.")
    assert "python3-jinja2" in run("dpkg-deb", "--field", deb, "Depends")
    assert run("dpkg-deb", "--field", deb, "Architecture") == "all\n"
    check_find_package(project, tmp_path / "deb/usr")


@pytest.mark.parametrize("with_depfile", [False, True])
def test_the_documented_makefile(tmp_path, packages, with_depfile):
    prefix = packages / "moved"
    makefile = documented("install.md", "pkg-config")
    if with_depfile:
        makefile = makefile.replace("FORCE:", "-include out/assets.embed.d")
        makefile = makefile.replace("FORCE", "Makefile")
    project = expose_bytecode(Project(tmp_path, build="src/out"))
    project.write({**FILES, "main.cpp": DUMP_ASSETS, "Makefile": makefile})
    project.env["PKG_CONFIG_PATH"] = str(prefix / "share/pkgconfig")
    make = ["make", "--no-print-directory", "-C", project.source]
    before = snapshot(prefix)

    def is_idle():
        built = snapshot(project.build_dir)
        return "++" not in project.command(*make) and snapshot(project.build_dir) == built

    project.command(*make)
    assert project.contents() == FILES
    assert is_idle()
    (project.source / "data/empty").rename(project.source / "data/renamed")
    project.write({"data/all.bin": "edited"})
    assert " -c " not in project.command(*make)
    contents = project.contents()
    assert (contents["data/all.bin"], contents["data/renamed"]) == (b"edited", b"")
    assert "data/empty" not in contents
    assert is_idle()
    (project.build_dir / "assets.embed.o").unlink()
    assert "Circular" not in project.command(*make)
    assert project.contents() == contents
    depfile = project.build_dir / "assets.embed.d"
    depfile.unlink() if with_depfile else depfile.write_text("cut sho")
    project.write({"data/all.bin": "again"}).command(*make)
    assert project.contents()["data/all.bin"] == b"again"

    run("cp", "-a", project.source, tmp_path / "copy")
    (tmp_path / "copy/data/all.bin").write_text("the copy's")
    project.command("make", "-C", tmp_path / "copy")
    assert b"the copy's" in (tmp_path / "copy/out/app").read_bytes() and is_idle()
    assert snapshot(prefix) == before
    assert "data/renamed" in run(prefix / "bin/embedfs", "list", project.program())
