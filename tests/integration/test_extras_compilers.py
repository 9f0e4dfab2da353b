"""The runtime under each compiler, standard and build system, through the docs' own snippets."""

import re
import shutil
import signal
import subprocess

import pytest
from support import LAUNCH, ROOT, run

TOUR = ROOT / "tests/runtime/tour"
WARNINGS = ["-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Wshadow", "-Werror"]
BARE = ["-fno-exceptions", "-fno-rtti"]


def compile_tour(folder, compiler, *flags):
    places = ["--source-dir", TOUR, "--output-dir", folder]
    run(LAUNCH, "generate", *places, "NAME", "assets", "BASE_DIR", "assets", "PATTERNS", "*")
    sources = [TOUR / "main.cpp", folder / "assets.embed.cpp"]
    run(compiler, *WARNINGS, f"-I{ROOT / 'runtime'}", f"-I{folder}", *sources, *flags, cwd=folder)


def expect_tour(folder, *command, **options):
    (folder / "work").mkdir()
    output = run(*command, "work", cwd=folder, **options).replace("\r\n", "\n")
    assert output == (TOUR / "expected.txt").read_text(encoding="utf-8")


@pytest.mark.parametrize("standard", ["c++17", "c++20", "c++2b"])
@pytest.mark.parametrize("compiler", ["g++", "clang++"])
def test_the_headers_give_no_warning(tmp_path, compiler, standard):
    compile_tour(tmp_path, compiler, f"-std={standard}", "-fsyntax-only")


@pytest.mark.parametrize("compiler", ["g++", "clang++"])
def test_ranges_and_spans_take_our_types(compiler):
    flags = ["-std=c++20", "-fsyntax-only", f"-I{ROOT / 'runtime'}"]
    run(compiler, *WARNINGS, *flags, TOUR / "ranges.cpp")


def test_an_older_standard_is_named_first(project):
    project.write({"m.cpp": "#include <embedfs/fs.hpp>"})
    command = ["g++", "-std=c++14", "-fsyntax-only", f"-I{ROOT / 'runtime'}", "m.cpp"]
    output = run(*command, cwd=project.source, fails=True)
    assert "needs C++17" in output.split("error: ")[1]


def test_the_headers_survive_other_libraries_macros(tmp_path):
    macros = ["slots=", "signals=public", "emit=", "check(x)=", "verify(x)=", "near=", "far="]
    headers = [f"embedfs/{name}.hpp" for name in ("http", "detail/generated/expand")]
    flags = [*(f"-D{macro}" for macro in macros), *(f"-include{header}" for header in headers)]
    compile_tour(tmp_path, "g++", "-std=c++17", "-fsyntax-only", *flags)


@pytest.mark.parametrize(
    ("compiler", "flags"),
    [
        ("g++", "-std=c++17 -O2"),  # some warnings come only from the optimiser
        pytest.param("g++", "-std=c++2b -O3", marks=pytest.mark.matrix),
        pytest.param("clang++", "-std=c++20 -O2", marks=pytest.mark.matrix),
    ],
)
def test_it_works_without_exceptions_and_value_aborts_with_the_message(tmp_path, compiler, flags):
    compile_tour(tmp_path, compiler, *flags.split(), *BARE, "-o", "tour")
    expect_tour(tmp_path, tmp_path / "tour")
    done = subprocess.run([tmp_path / "tour"], capture_output=True, text=True, cwd=tmp_path)
    assert done.returncode == -signal.SIGABRT
    assert done.stderr == "embedfs: open no directory: file does not exist\n"


@pytest.mark.matrix
@pytest.mark.parametrize("processor", ["s390x", "i686"])
def test_it_works_big_endian_and_in_32_bits(tmp_path, processor):
    compile_tour(tmp_path, f"{processor}-linux-gnu-g++", "-std=c++17", "-static", "-o", "tour")
    expect_tour(tmp_path, "qemu-" + processor.replace("686", "386"), "tour")


@pytest.mark.matrix
def test_it_works_on_windows(project, tmp_path):
    compile_tour(
        tmp_path, "x86_64-w64-mingw32-g++-posix", "-std=c++17", "-static", "-o", "tour.exe"
    )
    env = {
        **project.env,
        "WINEPREFIX": str(tmp_path / "wine"),
        "WINEDEBUG": "-all",
        "LC_ALL": "C.UTF-8",
    }
    run("wineboot", "--init", env=env)
    program = (tmp_path / "tour.exe").read_bytes()
    assert run(LAUNCH, "list", tmp_path / "tour.exe").startswith("assets: 4 files")
    (tmp_path / "cut.exe").write_bytes(program[: len(program) // 2])
    assert "the file is truncated" in run(LAUNCH, "list", tmp_path / "cut.exe", fails=True)
    expect_tour(tmp_path, "wine", "tour.exe", env=env)
    run("wineserver", "--wait", env=env)
    shutil.rmtree(tmp_path / "wine")  # a prefix is large


@pytest.mark.parametrize(
    ("codec", "backend"),
    [
        ("zstd", "object"),
        pytest.param("gzip", "incbin", marks=pytest.mark.matrix),
        pytest.param("zstd", "literal", marks=pytest.mark.matrix),
    ],
)
def test_the_extras_work_on_a_compressed_set(each_system, tmp_path, codec, backend):
    shutil.copytree(TOUR, each_system.source, dirs_exist_ok=True)
    plan = "Not yet.\n" * 100
    each_system.write({"assets/drafts/plan.txt": plan})
    each_system.app(f"BASE_DIR assets PATTERNS * COMPRESS {codec} BACKEND {backend}").build()
    expect_tour(tmp_path, each_system.program())
    assert re.search(rf" 900 {codec} +drafts/plan.txt", run(LAUNCH, "list", each_system.program()))


def test_an_overlay_hides_on_disk_what_the_build_leaves_out(project):
    from embedfs import names

    risky = {*names.VERSION_CONTROL, *names._SECRETS, *names._SECRET_DIRECTORIES, ".env.local"}
    assert {".git", ".ssh", "id_rsa"} <= risky
    project.write({f"assets/{name}/file": "" for name in risky})
    project.write({f"assets/{name}": "" for name in ("a", ".a", "_a", ".envoy", "id_rsa.pub")})
    project.write({"assets/cmake/CMakeCache.txt": "", "assets/meson/meson-info/file": ""})
    main = """
        #include <embedfs/overlay.hpp>
        #include <iostream>
        #include "assets.embed.hpp"
        int main(int, char** arguments) {
          for (auto e : embedded::assets().sub("assets")->walk().value())
            std::cout << e.path() << ' ';
          std::cout << '\\n';
          for (auto e : embedfs::overlay::on_disk({}, arguments[1], {true})->walk().value())
            std::cout << e.path() << ' ';
        }"""
    project.app("PATTERNS all:assets", main).build()
    built, shown = project.run(arguments=f"'{project.source / 'assets'}'").split("\n")
    assert shown == built == ". .a .envoy _a a id_rsa.pub "
