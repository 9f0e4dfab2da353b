"""Projects and targets that have no C++."""

import pytest
from consumers import BACKENDS
from support import run
from support.project import EVERY_VERSION, Project

MAIN = r"""#include <stdint.h>
#include <stdio.h>
#include "assets.embed.h"
int main(void) {
  const char* text = embedded_assets_read("data/a", NULL);
  return text == NULL || (uintptr_t)text % 16 != 0 || fputs(text, stdout) < 0;
}
"""
FILES = {"main.c": MAIN, "data/a": "first"}
STRICT = "-std=c99 -Wall -Wextra -Wpedantic -Wstrict-prototypes -Wmissing-prototypes -Werror"
# Without this, the linker would drop a libstdc++ that it was given.
KEEP_LIBRARIES = "-DCMAKE_EXE_LINKER_FLAGS=-Wl,--no-as-needed"
MESON = """assets = embedfs.get_variable('embed_resources_c').process('assets.embed')
executable('app', 'main.c', assets, dependencies: dependency('embedfs-c'))"""


def c_project(project, keywords="PATTERNS data"):
    """Fails if anything needs a C++ compiler."""
    project.write(FILES).env["CXX"] = "/no/such/compiler"
    if project.system == "meson":
        return project.write({"assets.embed": keywords}).meson(MESON, languages="'c'")
    body = f"add_executable(app main.c)\nembed_resources(app NAME assets {keywords})"
    return project.cmake(body, languages="C")


def needs_cxx_library(path):
    return "libstdc++" in run("readelf", "--dynamic", path)


@pytest.mark.parametrize(("system", "tools"), EVERY_VERSION)
def test_a_c_project_needs_no_cxx_compiler(tmp_path, system, tools):
    project = c_project(Project(tmp_path, system, tools))
    project.build()
    assert project.run() == "first"
    assert project.steps() == set()
    assert project.write({"data/a": "second"}).steps() == {"embed", "link"}
    assert project.run() == "second"


@pytest.mark.parametrize("compiler", ["gcc", pytest.param("clang", marks=pytest.mark.matrix)])
def test_every_back_end_is_strict_c99(project, compiler):
    body = f"""set(CMAKE_NO_SYSTEM_FROM_IMPORTED ON)
set(CMAKE_INTERPROCEDURAL_OPTIMIZATION ON)
add_compile_options({STRICT})
foreach(name {" ".join(BACKENDS)})
  add_executable(${{name}} main.c)
  embed_resources(${{name}} NAME assets BACKEND ${{name}} PATTERNS data)
endforeach()"""
    project.write({**FILES, "data/a": "é??/"}).cmake(body, languages="C")
    project.configure(f"-DCMAKE_C_COMPILER={compiler}")
    project.build()
    assert [project.run(name) for name in BACKENDS] == ["é??/"] * len(BACKENDS)


@pytest.mark.parametrize(
    "tools",
    [None, *(pytest.param(each, marks=pytest.mark.matrix) for each in ("oldest", "newest"))],
)
def test_each_target_of_a_mixed_project_gets_its_own_language(tmp_path, tools):
    project = Project(tmp_path, tools=tools)
    user = '#include <art/assets.embed.hpp>\n#include "dump.hpp"\n'
    user += "int main() { dump(embedded::assets()); }"
    mixed = """enable_language(CXX)
set(data BASE_DIR .. PATTERNS data)
add_executable(late)
embed_resources(late NAME assets ${data})
target_sources(late PRIVATE $<1:../main.c>)

add_executable(packed ../main.c)
embed_resources(packed NAME assets C_API COMPRESS gzip ${data})

add_library(art STATIC art.c)
embed_resources(art NAME assets PUBLIC ${data})
add_executable(user user.cpp)
target_include_directories(user PRIVATE ..)
target_link_libraries(user PRIVATE art)

add_library(c90 STATIC art.c)
set_property(TARGET c90 PROPERTY C_STANDARD 90)
embed_resources(c90 NAME assets PUBLIC ${data})

add_library(bare STATIC)
embed_resources(bare NAME assets PUBLIC ${data})"""
    top = """add_subdirectory(mixed)
add_executable(app main.c)
embed_resources(app NAME assets PATTERNS data)"""
    project.write({**FILES, "mixed/CMakeLists.txt": mixed, "mixed/user.cpp": user})
    project.write({"mixed/art.c": "int art;"}).cmake(top, languages="C")
    project.configure(KEEP_LIBRARIES)
    project.build()
    for name, is_cxx in ("app", False), ("mixed/late", False), ("mixed/packed", True):
        assert project.run(name) == "first"
        assert needs_cxx_library(project.program(name)) == is_cxx
    assert project.contents("mixed/user") == {"data/a": b"first"}


def test_meson_mixes_c_and_cxx_targets_and_takes_a_c_command(tmp_path):
    body = """
command = custom_target('assets',
  output: ['assets.embed.h', 'assets.embed.c', 'assets.embed.o'],
  depfile: 'assets.embed.d',
  command: [embedfs.get_variable('embed_command'), 'PATTERNS', 'data'],
)
executable('by_command', 'main.c', command, dependencies: dependency('embedfs'))"""
    project = Project(tmp_path, "meson").write({**FILES, "assets.embed": "PATTERNS data"})
    project.meson(MESON + body, languages="'c', 'cpp'")
    project.configure("-Db_asneeded=false", "-Dembedfs:embed_live=true")
    project.build()
    for name in "app", "by_command":
        assert project.run(name) == "first" and not needs_cxx_library(project.program(name))


@pytest.mark.matrix
@pytest.mark.parametrize("tools", ["oldest", "newest"])
def test_meson_follows_the_c_compiler_when_the_cxx_one_is_for_another_machine(tmp_path, tools):
    project = c_project(Project(tmp_path, "meson", tools))
    project.env.update(CC="i686-linux-gnu-gcc -static", CXX="g++")
    project.build()
    assert project.run() == "first"


def test_a_keyword_that_needs_cxx_says_so(project):
    calls = {
        "COMPRESS": "PATTERNS data COMPRESS gzip",
        "LIVE": "PATTERNS data LIVE $<CONFIG:Debug>",
        "TYPE string": "PATTERNS data/a TYPE string",
        "TYPE bytes": "PATTERNS data/a TYPE bytes",
        "SOURCES": "SOURCES main.c",
    }
    lines = [f"embed_resources(app NAME s{n} {call})" for n, call in enumerate(calls.values())]
    project.write(FILES).cmake("\n".join(["add_executable(app main.c)", *lines]), languages="C")
    output = project.configure(fails=True)
    for keyword in calls:
        assert f"error: {keyword} needs C++" in output
    assert "note: add CXX to project()" in output


def test_a_c90_project_is_told_to_use_c99(project):
    c_project(project).configure("-DCMAKE_C_STANDARD=90")
    assert "embedfs needs C99 or later" in project.build("app", fails=True)


def test_meson_points_at_the_keyword_that_needs_cxx(tmp_path):
    project = c_project(Project(tmp_path, "meson"), "PATTERNS data\nCOMPRESS gzip")
    assert "assets.embed:2:1: error: COMPRESS needs C++" in project.build(fails=True)
