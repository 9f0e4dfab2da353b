import pytest

MAIN = """\
#include "assets.checked.hpp"
#include "dump.hpp"
int main() {
  dump("a", embedded::assets<"d/a.b">());
  dump("x", embedded::assets<"d/a/x">());
  dump("odd", embedded::assets<"d/\\"é?\\?=">());
}
"""
FILES = {"d/a.b": "1", "d/a/x": "2" * 500, 'd/"é??=': "3"}


def in_cpp20(project, compiler="g++"):
    project.env["CXX"] = compiler
    project.configure("-Dcpp_std=c++20" if project.system == "meson" else "-DCMAKE_CXX_STANDARD=20")
    return project


def test_recompiles_only_when_the_list_changes(each_system):
    project = in_cpp20(each_system.write(FILES).app("PATTERNS d COMPRESS gzip", MAIN))
    project.build()
    assert project.contents() == {"a": b"1", "x": b"2" * 500, "odd": b"3"}
    assert project.write({"d/a.b": "edited"}).steps() == {"embed", "link"}
    assert project.write({"d/0": "first"}).steps() == {"embed", "compile", "link"}
    assert project.contents() == {"a": b"edited", "x": b"2" * 500, "odd": b"3"}
    (project.source / "d/a.b").unlink()
    assert "not a file in the set assets" in project.build(fails=True)


@pytest.mark.parametrize("compiler", ["g++", "clang++"])
@pytest.mark.parametrize("path", ["d/typo.txt", "d/a"])
def test_a_wrong_path_is_a_short_error_that_shows_it(project, compiler, path):
    project.write(FILES).app("PATTERNS d", MAIN.replace("d/a.b", path))
    output = in_cpp20(project, compiler).build(fails=True)
    complaint = output.partition("main.cpp\n")[2]
    assert f'"{path}"' in complaint and complaint.count("error:") == 1
    assert len(complaint.splitlines()) < 15
