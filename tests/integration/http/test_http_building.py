"""The adapters build with each tool and each version of their libraries."""

import re

import pytest
from http_builds import (
    KINDS,
    PROSE,
    build_with_cmake,
    build_with_meson,
    start,
)
from http_checks import PREFIXES, check_error_handler, check_kind, check_mount, check_precompressed
from http_recipe import build_recipe, running_recipe
from support import ROOT, TOOLS, run
from support.trees import write_files


def test_the_manuals_first_example(project):
    build_recipe(
        project.write({"dist/index.html": PROSE, "dist/_app/_x.js": "x", "dist/a.html": "a"})
    )
    with running_recipe(project) as server:
        assert server.fetch("/").body == PROSE
        assert server.fetch("/", {"Accept-Encoding": "br"}).headers["Content-Encoding"] == "br"
        assert server.fetch("/_app/_x.js").body == b"x"
        assert server.fetch("/a").body == b"a"


@pytest.mark.parametrize("level", ["-O0", pytest.param("-O2", marks=pytest.mark.matrix)])
def test_file_server_lets_a_plugin_unload(tmp_path, level):
    """glibc never unloads a library that has a GNU-unique symbol."""
    source = """
        #include <embedfs/http.hpp>
        #include <embedfs/overlay.hpp>
        int ask(embedfs::fs (*accessor)(), const char* target) {
          using embedfs::http::file_server;
          const embedfs::http::request request("GET", target);
          return file_server{accessor}.respond(request).status() +
                 file_server{embedfs::overlay::in_memory()}.respond(request).status();
        }"""
    write_files(tmp_path, {"plugin.cpp": source})
    run(
        "g++",
        "-std=c++17",
        level,
        "-fPIC",
        "-shared",
        f"-I{ROOT / 'runtime'}",
        "plugin.cpp",
        cwd=tmp_path,
    )
    symbols = run("nm", "-DC", tmp_path / "a.out")
    assert " T ask(" in symbols
    assert re.findall(r" u (.*)", symbols) == []


HIDE_LIBRARIES = [
    "-DCMAKE_FIND_ROOT_PATH=/nonexistent",
    "-DCMAKE_FIND_ROOT_PATH_MODE_INCLUDE=ONLY",
    "-DCMAKE_FIND_ROOT_PATH_MODE_PACKAGE=ONLY",
    "-DCMAKE_DISABLE_FIND_PACKAGE_PkgConfig=ON",
]


def test_cmake_looks_for_a_library_only_when_its_adapter_is_used(project):
    project.write({"main.cpp": "int main() {}"}).cmake("add_executable(app main.cpp)")
    output = project.configure(*HIDE_LIBRARIES) + (project.build_dir / "CMakeCache.txt").read_text()
    assert not re.search("Boost_DIR|BOOST|HTTPLIB|httplib_DIR|Threads", output)
    for adapter, package in [("beast", "libboost-dev"), ("httplib", "libcpp-httplib-dev")]:
        link = f"add_executable(app ../main.cpp)\ntarget_link_libraries(app embedfs::{adapter})"
        project.write({"below/CMakeLists.txt": link}).cmake("add_subdirectory(below)")
        assert f"apt install {package}" in " ".join(project.configure(fails=True).split())


def test_cmake_prefers_the_projects_own_copy(project):
    project.write({"main.cpp": "int main() { return OWN_COPY; }"}).cmake(
        "add_executable(app main.cpp)\n"
        "target_link_libraries(app PRIVATE embedfs::httplib)\n"
        "add_library(own INTERFACE)\n"
        "add_library(httplib::httplib ALIAS own)\n"
        "target_compile_definitions(own INTERFACE OWN_COPY=0)"
    )
    project.build()
    assert "CPPHTTPLIB" not in (project.build_dir / "build.ninja").read_text()


@pytest.mark.matrix
@pytest.mark.parametrize("build", [build_with_cmake, build_with_meson])
def test_newest_boost_and_httplib(build, tmp_path):
    """Both from conda-forge."""
    prefixes = [str(TOOLS / "httplib"), str(TOOLS / "boost")]
    if build is build_with_cmake:
        quiet = "-DCMAKE_NO_SYSTEM_FROM_IMPORTED=OFF"  # their warnings are not ours
        built = build(tmp_path, "-DCMAKE_PREFIX_PATH=" + ";".join(prefixes), quiet)
        check_precompressed(built, "httplib")
    else:
        built = build(tmp_path, "-Dcmake_prefix_path=" + ",".join(prefixes))
    headers = run("ninja", "-C", tmp_path / "build", "-t", "deps")
    assert "/usr/include/httplib.h" not in headers
    assert "/usr/include/boost" not in headers
    for kind in KINDS:
        check_kind(built, kind)
    for prefix, spelt in PREFIXES:
        check_mount(built, prefix, spelt)
    for page in ["", "the program's own"]:
        check_error_handler(built, page)
    with start(built, routes=True) as server:
        assert server.connect().ask("/echo", method="PUT", body=PROSE).reply().body == PROSE


@pytest.mark.matrix
@pytest.mark.parametrize("tools", ["oldest", "newest"])
@pytest.mark.parametrize("build", [build_with_cmake, build_with_meson])
def test_oldest_and_newest_build_systems(build, tools, tmp_path):
    built = build(tmp_path, tools=tools)
    for kind in KINDS:
        check_kind(built, kind)


@pytest.mark.matrix
def test_threads_under_clang_and_thread_sanitizer(tmp_path):
    built = build_with_cmake(tmp_path, "-DCMAKE_CXX_COMPILER=clang++", flags="-fsanitize=thread")
    with start(built, threads=4) as server:
        for _ in range(10):
            clients = [server.connect().ask("/prose.txt") for _ in range(40)]
            assert all(client.reply().body == PROSE for client in clients)
            for client in clients:
                client.close()
    assert server.process.returncode == 0
