"""embedfs as a Meson subproject."""

import shutil

import pytest
from consumers import (
    BACKENDS,
    FILES,
    caller,
    check_follows_edits,
    copy_of_embedfs,
    documented,
    expose_bytecode,
    git,
    make_repository,
    printer,
    snapshot,
    stay_offline,
)
from support import ROOT, run
from support.project import Project


@pytest.fixture(params=[None, pytest.param("newest", marks=pytest.mark.matrix)])
def project(tmp_path, request):
    return stay_offline(Project(tmp_path, "meson", tools=request.param))


def test_wrap_from_a_git_url_provides_the_dependency(project, tmp_path):
    url, _ = make_repository(copy_of_embedfs(tmp_path / "repository"))
    wrap = (ROOT / "meson/embedfs.wrap").read_text()
    wrap = wrap.replace("https://example.invalid/embedfs.git", url)
    project.write({**FILES, "subprojects/embedfs.wrap": wrap}).app("PATTERNS data")
    (project.source / "subprojects/embedfs").unlink()
    # The dependency is asked for first, so only [provide] can lead to the wrap.
    project.write(
        {
            "meson.build": """project('consumer', 'cpp', default_options: ['cpp_std=c++17'])
dep = dependency('embedfs')
assets = subproject('embedfs').get_variable('embed_resources').process('assets.embed')
executable('app', 'main.cpp', assets, dependencies: dep)
"""
        }
    )
    assert "WARNING" not in expose_bytecode(project).configure()
    before = snapshot(project.source / "subprojects")
    check_follows_edits(project)
    assert snapshot(project.source / "subprojects") == before
    assert project.command("meson", "introspect", "--installed", project.build_dir).strip() == "{}"
    assert project.command("meson", "introspect", "--tests", project.build_dir).strip() == "[]"


def test_embed_file_is_read_however_it_was_saved_and_errors_point_into_it(project):
    project.write({**FILES, "data/x.map": "left out", "two words/b.txt": "b"})
    clean = documented("meson.md", "# assets.embed")
    project.meson(documented("meson.md", "executable(")).app(clean).build()
    assert project.contents() == {**FILES, "two words/b.txt": b"b"}
    for saved in (
        clean.replace("\n", "\r\n"),
        "\ufeff" + clean.partition("\n")[2],
        clean.replace("S ", "S\t").replace("\n", "\t\n\t"),
        clean.replace("\n", "\n\n  \n").rstrip(),
    ):
        assert project.write({"assets.embed": saved}).steps() <= {"embed"}

    for text, message in (
        ("PATTERNS data\r\n\r\n\tnone.txt\r\n", "3:2: error: pattern none.txt: no matching files"),
        ("\ufeffPATTERN data\n", "1:1: error: unknown keyword"),
        ("PATTERNS data\nEXCLDE *.map\n", "2:1: error: unknown keyword"),
        ('# note\nPATTERNS "two words\n', "2:10: error: the quote is never closed"),
        ("PATTERNS data\nDEPENDS x\n", "2:1: error: a .embed file cannot take DEPENDS"),
        ("SOURCES main.cpp\n", "1:1: error: a .embed file cannot take SOURCES"),
    ):
        output = project.write({"assets.embed": text}).build(fails=True)
        assert f"../src/assets.embed:{message}" in output
    project.app("PATTERNS data EXCLUDE **/*.map").build()
    assert project.contents() == FILES


def test_example_embeds_what_vcs_tag_makes(project):
    shutil.copytree(ROOT / "examples/meson", project.source, dirs_exist_ok=True)
    assert documented("meson.md", "vcs_tag") in (project.source / "meson.build").read_text()
    make_repository(project.source)
    git(project.source, "tag", "-a", "-m", "Release", "v1")
    (project.source / "subprojects").mkdir()
    (project.source / "subprojects/embedfs").symlink_to(ROOT)
    project.build()
    assert project.run("greeter") == "greeter v1\nen.txt: Hello\nfr.txt: Bonjour\n"
    assert "Linking" not in project.build()

    git(project.source, "commit", "--allow-empty", "-m", "More")
    git(project.source, "tag", "-a", "-m", "Release", "v2")
    assert "compile" not in project.steps()
    assert project.run("greeter").startswith("greeter v2\n")
    assert "fr.txt" in project.build("explain")


def test_embed_command_takes_patterns_inline(project):
    project.write(FILES).app("").meson("""assets = custom_target('assets',
  output: ['assets.embed.hpp', 'assets.embed.cpp', 'assets.embed.o'],
  depfile: 'assets.embed.d',
  command: [embedfs.get_variable('embed_command'), 'PATTERNS', 'data/**', 'more'])
executable('app', 'main.cpp', assets, dependencies: dependency('embedfs'))""")
    assert "meson.build:7:75: error: pattern more: no matching files" in project.build(fails=True)
    meson_build = project.source / "meson.build"
    meson_build.write_text(meson_build.read_text().replace(", 'more'", ""))
    check_follows_edits(project)


def test_embed_command_takes_what_another_target_makes(project):
    project.write({"page.in": "first"}).app("").meson(
        "page = custom_target('page.html',\n"
        "  input: 'page.in', output: 'page.html', command: ['cp', '@INPUT@', '@OUTPUT@'])\n"
        + documented("meson.md", "depends: page")
        + "executable('app', 'main.cpp', assets, dependencies: dependency('embedfs'))"
    )
    for text in (b"first", b"second"):
        project.write({"page.in": text}).build()
        assert project.contents() == {"page.html": text}
        assert project.steps() == set()


def test_each_kind_of_library_sees_its_own_set(project):
    kinds = ["static_library", "shared_library", "both_libraries"]
    body = "dep = dependency('embedfs')\nlibraries = []\n"
    for kind in kinds:
        project.write(
            {
                f"{kind}/assets.embed": "TYPE string PATTERNS a.txt",
                f"{kind}/a.txt": kind,
                f"{kind}.cpp": printer(kind, export='[[gnu::visibility("default")]] '),
            }
        )
        body += f"""libraries += {kind}('{kind}', '{kind}.cpp',
  embed_resources.process('{kind}/assets.embed'),
  dependencies: dep, gnu_symbol_visibility: 'hidden')\n"""
    body += """executable('app', 'main.cpp',
  link_with: [libraries[0], libraries[1], libraries[2].get_static_lib()])"""
    project.write({"main.cpp": caller(*kinds)}).meson(body).build()
    assert project.run().split() == kinds


def test_public_set_reaches_c_and_cpp_users_and_an_edit_relinks_only_the_library(project):
    project.write(
        {
            "a.txt": "old",
            "assets.embed": "PUBLIC C_API PATTERNS a.txt",
            "main.cpp": """#include <art/assets.embed.hpp>
extern "C" void from_c();
int main() { std::puts(embedded::assets().read_file("a.txt")->data()); from_c(); }
""",
            "from_c.c": """#include <art/assets.embed.h>
#include <stdio.h>
void from_c(void) { puts(embedded_assets_read("a.txt", NULL)); }
""",
        }
    )
    project.meson(
        documented("meson.md", "art_dep")
        + "executable('app', 'main.cpp', 'from_c.c', dependencies: art_dep)",
        languages="'c', 'cpp'",
    )
    project.build("app.p/main.cpp.o")  # nothing but the graph has made the header first
    project.build()
    assert project.run().split() == ["old", "old"]
    output = project.write({"a.txt": "newer" * 100}).build()
    assert "Linking target libart" in output
    assert "Linking target app" not in output
    assert project.run().split() == ["newer" * 100] * 2
    project.write({"assets.embed": "PUBLIC C_API COMPRESS gzip PATTERNS a.txt"}).build()
    assert project.run().split() == ["newer" * 100] * 2
    assert project.steps() == set()


def test_installed_public_sets_of_two_projects_serve_one_without_embedfs(project, tmp_path):
    prefix = tmp_path / "prefix"
    for name in ("art", "skin"):
        project.write({"a.txt": name, f"{name}.cpp": printer(name, header=f"{name}/assets")})
        project.meson(documented("meson.md", "install_subdir").replace("'art'", f"'{name}'"))
        text = (project.source / "meson.build").read_text().replace("consumer", name)
        project.write({"meson.build": f"# It's a library.\n{text}"})
        project.configure(f"--prefix={prefix}", "--libdir=lib")
        project.command("meson", "install", "-C", project.build_dir)
        shutil.rmtree(project.build_dir)
    project.write({"main.cpp": caller("art", "skin")})
    flags = ["-std=c++17", f"-I{prefix}/include", f"-L{prefix}/lib", "-lart", "-lskin"]
    run("c++", "main.cpp", "art.cpp", "skin.cpp", *flags, cwd=project.source)
    assert run(project.source / "a.out").split() == ["art", "skin"]


def test_codecs_cost_nothing_to_a_project_that_does_not_compress(project):
    project.write(
        {
            "a.txt": "plain",
            "assets.embed": "TYPE string PATTERNS a.txt",
            "main.cpp": printer("show") + caller("show"),
            "subprojects/zlib/meson.build": "project('zlib')\n"
            "meson.override_dependency('zlib', declare_dependency())\n",
        }
    )
    project.meson("""subproject('zlib')
foreach name, flags : {'app': [], 'static': ['-static']}
  executable(name, 'main.cpp', embed_resources.process('assets.embed'),
    dependencies: dependency('embedfs'), link_args: flags)
endforeach""").build()
    assert project.run("app") == project.run("static") == "plain\n"
    assert "libz" not in run("readelf", "--dynamic", project.program())
    assert "-lz" in (project.build_dir / "build.ninja").read_text()
    project.configure("--reconfigure", "-Dembedfs:embed_codecs=false")
    assert "-lz" not in (project.build_dir / "build.ninja").read_text()


@pytest.mark.parametrize(
    "compiler",
    ["g++", pytest.param("clang++", marks=pytest.mark.matrix)],
)
def test_unity_and_lto_stay_fresh_with_each_back_end(tmp_path, compiler):
    project = Project(tmp_path, "meson")
    project.env["CXX"] = compiler
    # The copy lets the optimiser and _FORTIFY_SOURCE check what they believe of the image's size.
    main = "#include <cstring>\n#include <embedfs/embed.hpp>\n//embedfs:embed a.txt\n"
    main += "extern const embedfs::fs site;\n"
    main += "".join(f'#include "by_{name}.embed.hpp"\n' for name in BACKENDS)
    main += """static void show(embedfs::fs files) {
  static char copy[9999];
  const std::string_view text = files.read_file("a.txt").value();
  std::puts(static_cast<char*>(std::memcpy(copy, text.data(), text.size() + 1)));
}
int main() {
  show(site), show(embedded::by_object());
  show(embedded::by_incbin()), show(embedded::by_literal());
}
"""
    project.write({"main.cpp": main, "a.txt": "old" * 1000})
    for name, extra in zip(BACKENDS, ("PUBLIC", "", "C_API")):
        project.write({f"by_{name}.embed": f"BACKEND {name} {extra} PATTERNS a.txt"})
    project.meson("""executable('app', 'main.cpp',
  embed_resources.process('by_object.embed', 'by_incbin.embed', 'by_literal.embed'),
  embedfs.get_variable('embed_directives').process('main.cpp'),
  cpp_args: '-D_FORTIFY_SOURCE=2', dependencies: dependency('embedfs'))""")
    options = ["--unity=on", "-Dunity_size=9", "-Db_lto=true", "-Doptimization=2", "--werror"]
    if compiler == "clang++":
        project.env["CXX_LD"] = "lld"
        options += ["-Db_lto_mode=thin", "-Db_thinlto_cache=true"]
    project.configure(*options, "--warnlevel=3")
    for text in ("old", "new"):
        assert "warning" not in project.write({"a.txt": text * 1000}).build()
        assert project.run().split() == [text * 1000] * 4
