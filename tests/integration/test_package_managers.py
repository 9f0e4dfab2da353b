"""The vcpkg port and the Conan recipe, used as docs/package-managers.md says, with no network."""

import json
import shutil

import pytest
from consumers import (
    FILES,
    check_follows_edits,
    copy_of_embedfs,
    documented,
    expose_bytecode,
    make_repository,
    snapshot,
    stay_offline,
)
from support import ROOT, TOOLS
from support.project import DUMP_ASSETS

PORT = ROOT / "packaging/vcpkg/embedfs"


@pytest.fixture
def consumer(project):
    project.write({**FILES, "main.cpp": DUMP_ASSETS})
    # An older standard shows whether the package asks for C++17 by itself.
    project.cmake(
        documented("package-managers.md", "find_package"), way_in="set(CMAKE_CXX_STANDARD 14)"
    )
    return expose_bytecode(stay_offline(project))


def check_package(consumer, prefix, command):
    """The consumer builds and leaves `prefix` alone, and the package's command reads its files."""
    before = snapshot(prefix)
    check_follows_edits(consumer)
    assert "data/a b/new" in consumer.command(command, "list", consumer.program())
    assert snapshot(prefix) == before


def make_vcpkg_root(folder):
    """vcpkg writes into its root, so the test has its own, with only the ports that ours needs."""
    shared = TOOLS / "vcpkg/share/vcpkg"
    for part in ("scripts", "triplets", "ports/vcpkg-cmake", "ports/vcpkg-cmake-config"):
        shutil.copytree(shared / part, folder / part)
    for name in (".vcpkg-root", "LICENSE.txt"):
        shutil.copy(shared / name, folder)
    (folder / "vcpkg").symlink_to(TOOLS / "vcpkg/bin/vcpkg")
    return folder


def test_the_port_has_the_projects_version():
    version = json.loads((PORT / "vcpkg.json").read_text())["version"]
    assert f"set(PROJECT_VERSION {version})" in (ROOT / "CMakeLists.txt").read_text()


@pytest.mark.matrix
def test_vcpkg(consumer, tmp_path):
    url, commit = make_repository(copy_of_embedfs(tmp_path / "repository"))
    portfile = shutil.copytree(PORT, consumer.source / "ports/embedfs") / "portfile.cmake"
    text = portfile.read_text().replace("https://example.invalid/embedfs.git", url)
    portfile.write_text(text.replace("0" * 40, commit))
    consumer.write(
        {
            "vcpkg.json": documented("package-managers.md", "dependencies"),
            "vcpkg-configuration.json": documented("package-managers.md", "overlay-ports"),
        }
    )

    root = make_vcpkg_root(tmp_path / "vcpkg")
    consumer.env.update(
        VCPKG_ROOT=str(root),
        VCPKG_DISABLE_METRICS="1",
        VCPKG_FORCE_SYSTEM_BINARIES="1",
        VCPKG_BINARY_SOURCES="clear",
        X_VCPKG_ASSET_SOURCES="clear;x-block-origin",
    )
    toolchain = root / "scripts/buildsystems/vcpkg.cmake"
    output = consumer.configure("--toolchain", toolchain)
    assert "post-build validation" in output
    assert "warning" not in output.lower()
    (prefix,) = consumer.build_dir.glob("vcpkg_installed/*-linux")
    consumer.env["PKG_CONFIG_PATH"] = str(prefix / "share/pkgconfig")
    command = consumer.command("pkg-config", "--variable=generator", "embedfs").strip()
    assert (prefix / "tools/embedfs/embedfs").samefile(command)
    check_package(consumer, prefix, command)


@pytest.mark.matrix
def test_conan(consumer, tmp_path):
    home = tmp_path / "conan"
    consumer.env["CONAN_HOME"] = str(home)
    consumer.write({"conanfile.txt": documented("package-managers.md", "[requires]")})
    conan = TOOLS / "conan/bin/conan"
    consumer.command(conan, "profile", "detect")
    consumer.command(conan, "create", "--no-remote", ROOT / "packaging/conan")
    consumer.command(
        conan, "install", "--no-remote", consumer.source, "--output-folder", consumer.build_dir
    )
    toolchain = consumer.build_dir / "conan_toolchain.cmake"
    output = consumer.configure("--toolchain", toolchain, "-DCMAKE_BUILD_TYPE=Release")
    assert "Conan: Including build module" in output
    (command,) = home.glob("p/b/*/p/bin/embedfs")
    check_package(consumer, command.parents[1], command)
