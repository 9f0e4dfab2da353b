"""What a call can say in CMake, and what it is told when it is wrong."""

import pytest
from consumers import documented
from support.project import DUMP_ASSETS, Project


def test_sets_of_each_type_from_several_directories(project):
    project.write(
        {
            "a/x;y[.txt": "odd",
            "a/${V}": "dollar",
            "version.txt": "1.2",
            "sub/table.bin": b"\1\2\3",
            "sub/CMakeLists.txt": (
                "embed_resources(my-app NAME table NAMESPACE game::data TYPE bytes ALIGN 4096 "
                "PATTERNS table.bin)"
            ),
            "main.cpp": """
#include <cstdint>
#include "dump.hpp"
#include "my_app.embed.hpp"
#include "none.embed.hpp"
#include "table.embed.hpp"
#include "version.embed.hpp"
static const std::string_view early = embedded::version();
int main() {
  game::data::table()[0] = 9;
  const embedfs::bytes table = game::data::table();
  dump(embedded::my_app());
  dump("version", early);
  dump("none", embedded::none());
  dump("table", {reinterpret_cast<const char*>(table.data()), table.size()});
  return reinterpret_cast<std::uintptr_t>(table.data()) % 4096 != 0;
}
""",
        }
    ).cmake(
        "add_executable(my-app main.cpp)\n"
        'embed_resources(my-app PATTERNS "a/x;y[[].txt" [=[a/${V}]=] FILE version.txt AS v)\n'
        "embed_resources(my-app NAME version TYPE string PATTERNS version.txt)\n"
        "embed_resources(my-app NAME none TYPE string OPTIONAL none.txt)\n"
        "add_subdirectory(sub)"
    )
    project.build()
    explained = project.build("my-app-explain")
    assert "embedded::my_app (fs): 3 files" in explained
    assert "game::data::table (bytes): 1 file, 3 bytes" in explained
    assert "back end: object" in explained

    project.source.rename(project.source.with_name("gone"))
    assert project.contents("my-app") == {
        "a/x;y[.txt": b"odd",
        "a/${V}": b"dollar",
        "v": b"1.2",
        "version": b"1.2",
        "none": b"",
        "table": b"\x09\2\3",
    }


@pytest.mark.parametrize("system", ["ninja", "make"])
def test_faults_point_at_their_patterns(tmp_path, system):
    project = Project(tmp_path, system).app("").write({"ok.txt": ""})
    project.cmake(
        "add_executable(app main.cpp) # nothing.txt\n"
        "set(more hidden.txt)\n"
        "embed_resources(app NAME other OPTIONAL nothing.txt)\n"
        "  embed_resources(app NAME assets PATTERNS ok.txt nothing.txt\n"
        '    "../up" ${more})'
    )
    listing = project.source / "CMakeLists.txt"
    listing.write_bytes(b"\xef\xbb\xbf" + listing.read_bytes().replace(b"\n", b"\r\n"))
    errors = [line for line in project.build(fails=True).splitlines() if " error: " in line]
    assert errors == [
        f"{listing}:7:51: error: pattern nothing.txt: no matching files found",
        f"{listing}:8:5: error: pattern ../up: invalid pattern syntax",
        f"{listing}:7:3: error: pattern hidden.txt: no matching files found",
    ]


def test_a_fault_inside_a_wrapper_points_at_the_wrappers_caller(project):
    wrapper = (
        "function(add_files)\n  embed_resources(app NAME assets PATTERNS ${ARGN})\nendfunction()"
    )
    project.app("").write({"wrapper.cmake": wrapper})
    project.cmake("include(wrapper.cmake)\nadd_executable(app main.cpp)\nadd_files(nope)")
    assert "CMakeLists.txt:6:11: error: pattern nope:" in project.build(fails=True)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("embed_resources(app PATTERNS a EXLUDE b)", ':5:32: error: unknown keyword "EXLUDE"'),
        ("embed_resources(app PATTERNS a ALIGN 3)", ':5:38: error: ALIGN "3": expected a power'),
        ("embed_resources(app PATTERNS ${empty})", ":5:21: error: PATTERNS needs a value"),
        ("embed_resources(app)", ":5:1: error: nothing to embed"),
        ("embed_resources(PATTERNS a)", '"PATTERNS" is not a target'),
        (
            "embed_resources(app PATTERNS a)\nembed_resources(app PATTERNS b ALIGN 64)",
            ":6:32: error: ALIGN 64 disagrees with the first call for the set app, which has",
        ),
        ("add_library(i INTERFACE)\nembed_resources(i PATTERNS a)", "i is not compiled here"),
    ],
)
def test_a_bad_call_stops_configuration(project, call, message):
    project.app("").cmake(f"add_executable(app main.cpp)\n{call}")
    assert message in project.configure(fails=True)


def test_calls_that_look_the_same_are_both_named(project):
    call = "  embed_resources(app PATTERNS ${files})"
    project.app("").cmake(
        f"add_executable(app main.cpp)\nset(files nope)\nif(WIN32)\n{call}\nelse()\n{call}\nendif()"
    )
    output = project.build(fails=True)
    assert "txt:7:3: error: pattern nope" in output and "txt:9:3: note: or it is in" in output


def test_a_generator_expression_cannot_change_the_wiring(project):
    project.write({"a": ""}).app("PATTERNS a $<1:COMPRESS gzip>")
    assert ":5:1: error: a generator expression cannot give" in project.build(fails=True)


@pytest.mark.parametrize("system", ["ninja", "make", "multi"])
def test_later_calls_add_to_the_set(tmp_path, system):
    project = Project(tmp_path, system).app("")
    project.write({"defaults/logo": "dreary", "defaults/font": "serif", "brand/logo": "shiny"})
    project.write({"sub/a": "a", "sub/b": "b"})
    calls = "add_executable(app main.cpp)\n" + documented("cmake.md", "OVERRIDE")
    listing = "embed_resources(app NAME assets PATTERNS a)"
    project.write({"sub/CMakeLists.txt": listing}).cmake(calls + "add_subdirectory(sub)").build()
    assert project.contents() == {"logo": b"shiny", "font": b"serif", "a": b"a"}
    assert b"dreary" not in project.program().read_bytes()
    assert project.steps() == set()

    project.write({"sub/CMakeLists.txt": listing.replace(" a)", " b)")}).build()
    assert project.contents() == {"logo": b"shiny", "font": b"serif", "b": b"b"}
    (project.source / "sub/b").unlink()
    assert "sub/CMakeLists.txt:1:42: error: pattern b: no matching" in project.build(fails=True)
    project.cmake(calls.replace(" OVERRIDE", ""))
    assert "txt:6:57: error: two files would be embedded as logo" in project.build(fails=True)


def test_two_plain_calls_make_one_set_whose_name_is_not_reserved(project):
    main = DUMP_ASSETS.replace("assets", "linux_")
    project.write({"main.cpp": main, "a": "a", "b": "b"}).cmake(
        "add_executable(linux main.cpp)\n"
        "embed_resources(linux PATTERNS a)\nembed_resources(linux PATTERNS b)"
    ).build()
    assert project.contents("linux") == {"a": b"a", "b": b"b"}


def test_a_list_from_file_glob_is_embedded_whole(project):
    files = {"routes/[id].js": b"1", "routes/i.js": b"2", "routes/[...rest]/a b.js": b"3"}
    project.app("").write(files).cmake(
        "add_executable(app main.cpp)\nfile(GLOB_RECURSE files routes/*)\n"
        "embed_resources(app NAME assets PATTERNS ${files})"
    ).build()
    assert project.contents() == files
