import pytest
from support import LAUNCH, ROOT, run
from support.project import Project
from support.trees import write_files

HEAD = "#include <embedfs/embed.hpp>\n"


def with_directives(project, *sources, keywords=""):
    if project.system == "meson":
        listed = ", ".join(f"'{source}'" for source in sources)
        return project.meson(
            f"executable('app', {listed},"
            f" embedfs.get_variable('embed_directives').process({listed}),"
            " dependencies: dependency('embedfs'), cpp_args: ['-Wall', '-Wextra', '-Werror'])"
        )
    listed = " ".join(sources)
    return project.cmake(
        f"add_executable(app {listed})\nembed_resources(app SOURCES {listed} {keywords})\n"
        "target_compile_options(app PRIVATE -Wall -Wextra -Wpedantic -Wconversion -Werror)"
    )


MAIN = """\
#include <embedfs/embed.hpp>
#include "dump.hpp"

//embedfs:embed d
//embedfs:embed "two words"
extern const embedfs::fs site;
//embedfs:embed d/a
extern std::string_view const text;
namespace a { inline namespace b {
//embedfs:embed d/a
extern const embedfs::bytes first;
//embedfs:embed d/a
extern const embedfs::bytes second;
} }
namespace other { extern const std::string_view far; }

static const std::string early = std::string(other::far) + std::string(*site.read_file("d/a"));

int main() {
  a::first[0] = '!';
  dump(site);
  dump("text", text);
  dump("first", {reinterpret_cast<const char*>(a::first.data()), a::first.size()});
  dump("second", {reinterpret_cast<const char*>(a::second.data()), a::second.size()});
  dump("early", early);
}
"""
OTHER = HEAD + "namespace other {\n//embedfs:embed far\nextern const std::string_view far;\n}\n"
SHARED = b"only-here " * 20


def expected(a, **more):
    files = {"d/a": a, "two words": b"2", "text": a, "second": a, "early": b"far" + a}
    return {**files, "first": b"!" + a[1:], **more}


@pytest.mark.parametrize(
    ("system", "keywords"),
    [
        *((system, "") for system in ("ninja", "make", "meson")),
        ("ninja", "BACKEND incbin COMPRESS zstd"),
        ("ninja", "BACKEND literal"),
    ],
)
def test_variables_and_their_rebuilds(tmp_path, system, keywords):
    project = with_directives(Project(tmp_path, system), "main.cpp", "s/o.cpp", keywords=keywords)
    project.write({"main.cpp": MAIN, "s/o.cpp": OTHER, "s/far": "far", "two words": "2"})
    project.write({"d/a": SHARED}).build()
    assert project.contents() == expected(SHARED)
    # Once for the two read-only variables, and once for each writable one.
    assert project.program().read_bytes().count(SHARED) == 3
    assert project.steps() == set()

    output = project.write({"d/a": "longer " * 99, "d/b": "b" * 99}).build()
    assert project.contents() == expected(b"longer " * 99, **{"d/b": b"b" * 99})
    assert "main.cpp.o" not in output and "o.cpp.o" not in output

    project.write({"main.cpp": MAIN.replace(":embed d\n", ":embed d/a\n")})
    assert "configure" not in project.steps()
    assert project.contents() == expected(b"longer " * 99)
    assert project.steps() == set()


FS = "extern const embedfs::fs v;\n"
ERRORS = [
    ("//embedfs:embed nope\n" + FS, "2:17: error: pattern nope: no matching files found"),
    ("//embedfs:embed a ../x\n" + FS, "2:19: error: pattern ../x: invalid pattern syntax"),
    (
        "void f() {\n  //embedfs:embed a\n" + FS + "}",
        "3:3: error: embedfs:embed cannot apply to var inside func",
    ),
    (
        "//embedfs:embed a\nextern const int v;",
        "2:1: error: embedfs:embed cannot apply to var of type int",
    ),
    (
        "//embedfs:embed a b\nextern const std::string_view v;",
        "2:1: error: invalid embedfs:embed: multiple files for type string",
    ),
    (
        "//embedfs:embed a\nstatic embedfs::fs v;",
        "2:1: error: embedfs:embed cannot apply to static",
    ),
    (
        "//embedfs:embed a\nembedfs::fs v = {};",
        "2:1: error: embedfs:embed cannot apply to var with",
    ),
    (
        "struct s {\n//embedfs:embed a\nstatic embedfs::fs v; };",
        "3:1: error: embedfs:embed cannot apply to class member",
    ),
    ("#if A\n//embedfs:embed a\n" + FS + "#endif", "3:1: error: embedfs:embed cannot apply to var"),
    ("// embedfs:embed a\n" + FS, "2:1: error: misplaced embedfs:embed directive"),
    (("//embedfs:embed a\n" + FS) * 2, "4:1: error: v already has a directive"),
]


def test_each_error_points_into_the_source(each_system):
    project = with_directives(each_system, "main.cpp").write({"a": "a", "b": "b"})
    sources = [(HEAD + text, message) for text, message in ERRORS]
    missing = "1:1: error: embedfs:embed requires #include <embedfs/embed.hpp>"
    for text, message in [*sources, ("//embedfs:embed a\n" + FS, missing)]:
        assert f"main.cpp:{message}" in project.write({"main.cpp": text}).build(fails=True)
    main = HEAD + "//embedfs:embed a\n" + FS + 'int main() { return !v.exists("a"); }'
    project.write({"main.cpp": main}).build()
    project.run()


@pytest.mark.parametrize("kind", ["static", "shared"])
def test_two_libraries_never_read_each_others_variable(each_system, kind):
    project = each_system
    for name in ("one", "two"):
        source = f"{HEAD}//embedfs:embed {name}.txt\nextern const std::string_view text;\n"
        source += f"std::string_view {name}() {{ return text; }}\n"
        project.write({f"{name}.cpp": source, f"{name}.txt": name})
    main = (
        '#include <string_view>\nstd::string_view one(), two();\nint main() { return one() != "one"'
    )
    project.write({"main.cpp": main + ' || two() != "two"; }'})
    if project.system == "meson":
        project.meson(
            "libraries = []\nforeach name : ['one', 'two']\n"
            f"  libraries += {kind}_library(name, name + '.cpp',"
            "    dependencies: dependency('embedfs'),"
            "    sources: embedfs.get_variable('embed_directives').process(name + '.cpp'))\n"
            "endforeach\nexecutable('app', 'main.cpp', link_with: libraries)"
        )
    else:
        project.cmake(
            f"foreach(name one two)\n  add_library(${{name}} {kind.upper()} ${{name}}.cpp)\n"
            "  embed_resources(${name} SOURCES ${name}.cpp)\nendforeach()\n"
            "add_executable(app main.cpp)\ntarget_link_libraries(app one two)"
        )
    if kind == "static":
        assert "multiple definition of `text'" in project.build(fails=True)
    else:
        project.build()
        project.run()


def test_a_source_can_stop_using_directives(each_system):
    sources = {"main.cpp": HEAD + "int main() {}", "o.cpp": OTHER, "far": "far"}
    project = with_directives(each_system, "main.cpp", "o.cpp").write(sources)
    project.build()
    with_directives(project, "main.cpp").build()
    assert b"far\0" not in project.program().read_bytes()


@pytest.mark.parametrize("tools", [None, pytest.param("newest", marks=pytest.mark.matrix)])
def test_meson_sources_of_one_name_are_not_mixed_up(tmp_path, tools):
    project = Project(tmp_path, "meson", tools).write({"main.cpp": "int main() {}"})
    for name in "ab":
        project.write({f"{name}/x.cpp": OTHER.replace("other", name), f"{name}/far": name})
    project.meson(
        "executable('app', 'main.cpp', embedfs.get_variable('embed_directives').process(\n"
        "  'a/x.cpp', 'b/x.cpp', preserve_path_from: meson.current_source_dir()),\n"
        "  dependencies: dependency('embedfs'))"
    )
    for text in ("first", "second"):
        project.write({f"{name}/far": f"{text} of {name}" for name in "ab"}).build()
        program = project.program().read_bytes()
        assert all(f"{text} of {name}".encode() in program for name in "ab")


def test_a_directive_in_a_cpp20_module(tmp_path):
    module = f"module;\n{HEAD}export module art;\n//embedfs:embed a\n"
    module += 'export extern "C++" const std::string_view text;\n'
    module += "export int size() { return static_cast<int>(text.size()); }\n"
    main = "import art;\nint main() { return size() != 3; }\n"
    write_files(tmp_path, {"art.cppm": module, "main.cpp": main, "a": "abc"})
    run(LAUNCH, "generate", "SOURCES", "art.cppm", cwd=tmp_path)
    compiler = ["clang++", "-std=c++20", f"-I{ROOT}/runtime", "-I."]
    run(*compiler, "--precompile", "art.cppm", "-o", "art.pcm", cwd=tmp_path)
    sources = ["main.cpp", "art.pcm", "assets.embed.cpp"]
    run(*compiler, "-fprebuilt-module-path=.", *sources, cwd=tmp_path)
    run(tmp_path / "a.out")
