"""The runtime under each compiler, standard and build system, through the docs' own snippets."""

import re
import shutil
import signal
import subprocess

import pytest
from support import LAUNCH, ROOT, run

TOUR = ROOT / "tests/runtime/tour"
WARNINGS = ["-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Wshadow", "-Werror"]
MINGW = "x86_64-w64-mingw32-g++-posix"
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
        pytest.param("clang++", "-std=c++20 -stdlib=libc++", marks=pytest.mark.matrix),
    ],
)
def test_it_works_without_exceptions_and_value_aborts_with_the_message(tmp_path, compiler, flags):
    compile_tour(tmp_path, compiler, *flags.split(), *BARE, "-o", "tour")
    expect_tour(tmp_path, tmp_path / "tour")
    done = subprocess.run([tmp_path / "tour"], capture_output=True, text=True, cwd=tmp_path)
    assert done.returncode == -signal.SIGABRT
    hint = "a path may not start with a slash; see embedfs::clean"
    assert done.stderr == f"embedfs: open /index.html: file does not exist ({hint})\n"


@pytest.mark.matrix
@pytest.mark.parametrize("processor", ["s390x", "i686"])
def test_it_works_big_endian_and_in_32_bits(tmp_path, processor):
    compile_tour(tmp_path, f"{processor}-linux-gnu-g++", "-std=c++17", "-static", "-o", "tour")
    expect_tour(tmp_path, "qemu-" + processor.replace("686", "386"), "tour")


@pytest.mark.matrix
def test_stat_may_become_a_macro_after_our_header(project):
    """Meson defines _FILE_OFFSET_BITS, and MinGW-w64 10 then defines stat."""
    source = """#include <embedfs/fs.hpp>
#include <sys/stat.h>
bool both(embedfs::fs files, struct stat* out) { return files.stat("a") && stat("a", out); }"""
    flags = ["-std=c++17", "-D_FILE_OFFSET_BITS=64", "-fsyntax-only", f"-I{ROOT / 'runtime'}"]
    run(MINGW, *flags, project.write({"m.cpp": source}).source / "m.cpp")


TWO_CASES = """#include <embedfs/extract.hpp>
#include <embedfs/overlay.hpp>
#include <iostream>
#include "cases.embed.hpp"
int main() {
  for (int round = 0; round < 2; ++round)
    std::cout << embedfs::extract(embedded::cases(), "out").value().written << ' ';
  const auto files = embedfs::overlay::on_disk({}, "out").value();
  std::cout << files.exists("Dir/b") << files.exists("dir/b") << ' '
            << files.write_file("Dir/A", "").error().message();
}"""


def expect_two_cases_to_share_a_directory(folder, env):
    (folder / "cases.cpp").write_text(TWO_CASES)
    files = [word for path in ("Dir/a", "dir/b") for word in ("FILE", "cases.cpp", "AS", path)]
    run(LAUNCH, "generate", "NAME", "cases", *files, cwd=folder)
    flags = ["-std=c++17", "-static", f"-I{ROOT / 'runtime'}", "-o", "cases.exe"]
    run(MINGW, "cases.cpp", "cases.embed.cpp", *flags, cwd=folder)
    assert run("wine", "cases.exe", cwd=folder, env=env) == "2 0 10 write Dir/A: permission denied"


@pytest.mark.matrix
def test_it_works_on_windows(project, tmp_path):
    compile_tour(tmp_path, MINGW, "-std=c++17", "-static", "-o", "tour.exe")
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
    expect_two_cases_to_share_a_directory(tmp_path, env)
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
    from embedfs.resolve import rules

    risky = {
        *rules.VERSION_CONTROL_NAMES,
        *rules.SECRET_NAMES,
        *rules.SECRET_DIRECTORIES,
        ".env.local",
    }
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
