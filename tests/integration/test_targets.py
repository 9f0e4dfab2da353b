"""Every kind of CMake target, libraries that offer their sets, and the build's optimisers."""

import shutil

import pytest
from consumers import BACKENDS, FILES, caller, documented, printer
from support import run
from support.project import DUMP_ASSETS, Project

HIDE = "set(CMAKE_CXX_VISIBILITY_PRESET hidden)\nset(CMAKE_VISIBILITY_INLINES_HIDDEN ON)\n"


@pytest.fixture(
    params=[
        pytest.param(("ninja", None), id="ninja"),
        pytest.param(("make", "oldest"), id="make-oldest", marks=pytest.mark.matrix),
        pytest.param(("multi", "newest"), id="multi-newest", marks=pytest.mark.matrix),
    ]
)
def project(tmp_path, request):
    return Project(tmp_path, *request.param)


def test_each_kind_of_target_sees_its_own_set(project):
    """Nothing is hidden or optimised, so only their names keep the sets apart."""
    kinds = {"one": "STATIC", "two": "STATIC", "three": "SHARED", "four": "OBJECT"}
    body = (
        "add_executable(app main.cpp)\nembed_resources(app NAME assets TYPE string PATTERNS app)\n"
    )
    for name, kind in {**kinds, "plugin": "MODULE"}.items():
        project.write({name: name, f"{name}.cpp": printer(name)})
        body += f"add_library({name} {kind} {name}.cpp)\n"
        body += f"embed_resources({name} NAME assets TYPE string PATTERNS {name})\n"
    body += f"""target_link_libraries(app PRIVATE {" ".join(kinds)} ${{CMAKE_DL_LIBS}})
set_property(TARGET app PROPERTY ENABLE_EXPORTS ON)"""
    main = """#include <dlfcn.h>
void load() {
  reinterpret_cast<void (*)()>(dlsym(dlopen("libplugin.so", RTLD_NOW), "_Z6pluginv"))();
}
"""
    project.write({"app": "app", "main.cpp": printer("app") + main + caller(*kinds, "load", "app")})
    project.env["LD_LIBRARY_PATH"] = str(project.program().parent)
    project.cmake(body).build()
    names = [*kinds, "plugin", "app"]
    assert project.run().split() == names
    project.write({name: name.upper() for name in names}).build()
    assert project.run().split() == [name.upper() for name in names]
    assert project.steps() == set()


def test_public_libraries_need_no_other_source_and_may_hide_everything(project):
    kinds = ["STATIC", "SHARED", "OBJECT"]
    library = HIDE + "add_library(art_MODULE MODULE)\nembed_resources(art_MODULE PATTERNS SHARED)\n"
    main = ""
    for kind in kinds:
        project.write({f"art/{kind}": kind})
        library += f"""add_library(art_{kind} {kind})
embed_resources(art_{kind} PUBLIC NAME assets NAMESPACE {kind} TYPE string PATTERNS {kind})\n"""
        main += f"#include <art_{kind}/assets.embed.hpp>\n"
    main += (
        f"int main() {{ {''.join(f'std::puts({kind}::assets().data());' for kind in kinds)} }}\n"
    )
    project.write({"art/CMakeLists.txt": library, "main.cpp": main})
    project.cmake("""add_executable(app main.cpp)
target_link_libraries(app PRIVATE art_STATIC art_SHARED art_OBJECT)
set_property(TARGET app PROPERTY LINK_DEPENDS_NO_SHARED ON)
add_subdirectory(art)""").build()
    assert project.run().split() == kinds

    # The old program sees a longer file in the new library.
    linked = project.program().stat().st_mtime_ns
    assert project.write({"art/SHARED": "longer" * 999}).steps() == {"embed", "link"}
    assert project.program().stat().st_mtime_ns == linked
    assert project.run().split() == ["STATIC", "longer" * 999, "OBJECT"]

    exported = {
        kind: run("nm", "-D", "--defined-only", next(project.build_dir.rglob(f"libart_{kind}.so")))
        for kind in ("SHARED", "MODULE")
    }
    assert [line.split()[1] for line in exported["SHARED"].splitlines()] == ["T"]
    assert exported["MODULE"] == ""


C_MAIN = r"""#include <art/assets.embed.h>
#include <errno.h>
#include <stdio.h>

static int show(const embedfs_entry* entry, void* left) {
  printf("%s %s %d %d\n", entry->path, entry->name, (int)entry->size, entry->is_dir);
  return --*(int*)left == 0;
}

int main(void) {
  size_t size = 0;
  int left = 99;
  const char* text = embedded_assets_read("data/a.txt", &size);
  printf("%s %d\n", text, (int)size);
  if (embedded_assets_list("data", show, &left) != 0) return 1;
  left = 2;
  if (embedded_assets_walk("data/sub", show, &left) != 0) return 2;
  if (embedded_assets_read("none", &size) != NULL || errno != ENOENT || size != 0) return 3;
  if (embedded_assets_read("data", NULL) != NULL || errno != EISDIR) return 4;
  if (embedded_assets_list("data/a.txt", show, &left) != -1 || errno != ENOTDIR) return 5;
  return embedded_assets_read(NULL, NULL) == NULL ? 0 : 6;
}
"""
C_FILES = {"data/a.txt": "text", "data/sub/b": "b", "data/sub/c": "c", "main.c": C_MAIN}
C_OUTPUT = [
    *("text 4", "data/a.txt a.txt 4 0", "data/sub sub 0 1"),
    *("data/sub sub 0 1", "data/sub/b b 1 0"),
]


def test_c_sources_read_and_list_a_set_even_in_a_project_without_cpp(project, tmp_path):
    body = """add_executable(app main.c)
set_target_properties(app PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
target_compile_options(app PRIVATE -Wall -Wextra -Wpedantic -Werror)
target_link_libraries(app PRIVATE art)
"""
    library = """add_library(art SHARED)
embed_resources(art NAME assets PUBLIC C_API PATTERNS data)
export(TARGETS art FILE art.cmake)
"""
    project.write(C_FILES).cmake(HIDE + library + body, languages="C CXX").build()
    assert project.run().splitlines() == C_OUTPUT

    user = Project(tmp_path / "user", project.system).write(C_FILES)
    user.env = project.env
    user.cmake(body, languages="C", way_in=f"include({project.build_dir}/art.cmake)").build()
    assert user.run().splitlines() == C_OUTPUT


EXPORTS = """export(TARGETS inner art skin NAMESPACE kit:: FILE kit-config.cmake)
export(EXPORT kit NAMESPACE kit:: FILE whole-set.cmake)
"""


def test_exported_libraries_serve_a_project_without_embedfs(project, tmp_path):
    texts = {f"{name}.txt": name * 500 for name in ("inner", "art", "skin")}
    project.write({**texts, "inner.cpp": printer("inner")})
    project.cmake(documented("libraries.md", "embedfs_install") + EXPORTS)
    project.configure("-DCMAKE_BUILD_TYPE=Debug")
    project.build()
    install = ["--install", project.build_dir, "--config", project.config]
    project.command("cmake", *install, "--prefix", tmp_path / "first")
    prefix = (tmp_path / "first").rename(tmp_path / "moved")
    main = printer("art", header="art/assets") + printer("skin", "colours", "skin/colours")

    def check_user(name, place):
        user = Project(tmp_path / name).write({"main.cpp": main + caller("inner", "art", "skin")})
        user.cmake(
            "set(CMAKE_CXX_STANDARD 11)\nadd_executable(app main.cpp)\n"
            "target_link_libraries(app PRIVATE kit::inner kit::art kit::skin)",
            way_in=f"find_package(kit REQUIRED PATHS {place})",
        )
        user.build()
        assert user.run().split() == list(texts.values())
        return (user.build_dir / "build.ninja").read_text()

    check_user("of-build-tree", project.build_dir)
    shutil.rmtree(project.build_dir)
    assert "/runtime " not in check_user("of-install", prefix)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("embedfs_install(art)", "usage: embedfs_install(<target> EXPORT <set>"),
        ("embedfs_install(art EXPORT kit)", "art has no PUBLIC set"),
        ("embed_resources(parts BACKEND object PATTERNS a)", "an OBJECT library cannot hold"),
        ("embed_resources(headers PATTERNS a)", "headers is not compiled here"),
    ],
)
def test_call_that_cannot_fit_its_target_is_refused(tmp_path, call, message):
    targets = "add_library(art STATIC)\nadd_library(parts OBJECT)\nadd_library(headers INTERFACE)\n"
    assert message in Project(tmp_path).cmake(targets + call).configure(fails=True)


OPTIMISERS = {
    "unity-pch-lto": (
        "g++",
        """set(CMAKE_UNITY_BUILD ON)
set(CMAKE_INTERPROCEDURAL_OPTIMIZATION ON)
add_compile_options(-O2 -D_FORTIFY_SOURCE=2 -Wall -Wextra -Wpedantic -Werror)""",
    ),
    "ccache": ("g++", "set(CMAKE_CXX_COMPILER_LAUNCHER ccache)"),
    "thinlto-cache": (
        "clang++",
        """add_compile_options(-O2 -flto=thin -fwhole-program-vtables -Wall -Wextra -Werror)
add_link_options(-flto=thin -fuse-ld=lld LINKER:--thinlto-cache-dir=cache)""",
    ),
}


@pytest.mark.parametrize(
    "optimiser",
    [
        "unity-pch-lto",
        *(pytest.param(name, marks=pytest.mark.matrix) for name in list(OPTIMISERS)[1:]),
    ],
)
def test_optimisers_never_keep_old_bytes(tmp_path, optimiser):
    project = Project(tmp_path)
    compiler, body = OPTIMISERS[optimiser]
    project.env.update(CXX=compiler, CCACHE_DIR=str(tmp_path / "ccache"))
    body += "\nadd_executable(app main.cpp)\nadd_library(parts STATIC)\n"
    for name in BACKENDS:
        project.write({f"{name}.cpp": printer(f"show_{name}", f"by_{name}")})
        body += f"target_sources(parts PRIVATE {name}.cpp)\n"
        body += f"embed_resources(parts NAME by_{name} BACKEND {name} TYPE string PATTERNS a.txt)\n"
    if "pch" in optimiser:
        body += "target_precompile_headers(parts PRIVATE <by_object.embed.hpp>)\n"
    project.write({"main.cpp": caller(*(f"show_{name}" for name in BACKENDS))})
    project.cmake(body + "target_link_libraries(app PRIVATE parts)")
    # The same size each time, and the first again, which a cache has seen.
    for text in ("one" * 2000, "two" * 2000, "one" * 2000):
        assert "warning" not in project.write({"a.txt": text}).build()
        assert project.run().split() == [text] * 3
    for cache in {"ccache": ["ccache"], "thinlto-cache": ["build/cache"]}.get(optimiser, []):
        assert len(list((tmp_path / cache).iterdir())) > 1


def test_set_may_be_added_from_another_directory(project):
    project.write({f"sub/{path}": content for path, content in FILES.items()})
    call = "embed_resources(alias NAME assets PATTERNS data)"
    project.write({"sub/CMakeLists.txt": call, "main.cpp": DUMP_ASSETS})
    project.cmake(
        "add_executable(app main.cpp)\nadd_executable(alias ALIAS app)\nadd_subdirectory(sub)"
    )
    project.build()
    assert project.contents() == FILES
    assert project.write({"sub/data/empty": "full"}).steps() == {"embed", "link"}
    assert project.contents()["data/empty"] == b"full"
