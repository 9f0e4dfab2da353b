"""LIVE sets: a running program sees what a build or the watcher has made."""

import gzip
import hashlib
import os
import random
import re
import shutil

import pytest
from cross import MINGW, cross
from live_program import MAIN, Process, Program, watching, watching_through
from support import LAUNCH, ROOT, run
from support.project import EVERY_VERSION, Project

WARNINGS = "-Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wold-style-cast -Werror"


def live_dir(project):
    (folder,) = project.build_dir.rglob("assets.embed.state/live")
    return folder


@pytest.mark.parametrize(
    ("system", "tools"),
    [
        pytest.param(*case, marks=pytest.mark.matrix)
        if case in [("multi", None), ("make", None), ("meson", None)]
        else case
        for case in EVERY_VERSION
    ],
)
def test_a_running_program_follows_builds_and_the_watcher(tmp_path, system, tools):
    project = Project(tmp_path, system, tools, build="bü ild")
    live = "" if system == "meson" else "LIVE $<CONFIG:Debug>"
    project.write({"data/m": "1", "data/z": "2", "more/x": "3"})
    project.app(f"PATTERNS data EXCLUDE **/*.map FROM more PATTERNS * PREFIX p {live}", MAIN)
    project.configure("-Dembedfs:embed_live=true" if not live else "-DCMAKE_BUILD_TYPE=Debug")
    project.build()
    assert project.steps() == set()
    if live:
        project.configure()
        assert "compile" not in project.steps()
    files = first = {"data/m": "1", "data/z": "2", "p/x": "3"}

    with Program(shutil.copy(project.program(), tmp_path)) as program:
        assert program.contents() == files and program.ask("changed") == ["0"]
        project.write({"data/m": "built"})
        assert project.steps() == {"embed", "link"}
        assert program.contents() == (files := {**files, "data/m": "built"})
        assert program.ask("changed") + program.ask("changed") == ["1", "0"]

        with watching(project) as watcher:
            project.write({"data/a.map": "", "data/.env": "", "data/a/new": "", "more/x": "4"})
            assert program.comes_to_show(files := {**files, "data/a/new": "", "p/x": "4"})
            project.build()  # beside the watcher
            (project.source / "data/z").unlink()
            del files["data/z"]
            assert program.comes_to_show(files)
            assert watcher.interrupt() == 130
        assert program.contents("first") == first

    # The watcher has not made the build skip the set.
    assert "link" in project.steps()
    assert project.steps() == set()
    shutil.rmtree(live_dir(project))
    with Program(project.program()) as program:
        assert program.contents() == files


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """One program for many tests. Each starts from a build in which `data` holds just `a`."""
    more = """
    if (line == "forms") {
      const embedfs::entry file = files.sub("data")->stat("a").value();
      std::string copy(file.size(), ' ');
      std::cout << file.is_compressed() << ' ' << file.read_into(copy.data(), copy.size()).value()
                << ' ' << (copy == file.read().value()) << ' '
                << reinterpret_cast<std::uintptr_t>(file.read()->data()) % 256 << ' '
                << int{file.read()->data()[file.size()]} << ' ' << file.sha256().hex() << '\\n';
      for (const char c : file.encoded(embedfs::encoding::gzip)) std::cout << (c & 255) << '\\n';
    }
    if (line == "checked") std::cout << embedded::assets<"data/a">() << '\\n';
    if (line == "c") std::cout << embedded_assets_read("data/a", nullptr) << '\\n';
    if (line == "string") std::cout << embedded::note() << '\\n';"""
    main = '#include "assets.checked.hpp"\n#include "assets.embed.h"\n#include "note.embed.hpp"\n'
    project = Project(tmp_path_factory.mktemp("live"))
    project.write({"main.cpp": main + MAIN.replace("//MORE", more), "data/a": "", "note": "1"})
    project.cmake(f"""set(CMAKE_CXX_STANDARD 20)
set(CMAKE_NO_SYSTEM_FROM_IMPORTED ON)
add_executable(app main.cpp)
target_compile_options(app PRIVATE {WARNINGS} -fno-exceptions)
embed_resources(app NAME assets PATTERNS data LIVE 1 COMPRESS gzip ALIGN 256 C_API)
embed_resources(app NAME note TYPE string PATTERNS note LIVE 1)""")
    return project


@pytest.fixture
def program(built, tmp_path):
    shutil.rmtree(built.source / "data")
    built.write({"data/a": "embedded"}).build()
    with Program(shutil.copy(built.program(), tmp_path)) as running:
        yield running


def test_a_snapshot_stores_its_files_as_the_binary_would(built, program):
    for text, is_compressed in ("long " * 99, 1), ("short", 0), ("embedded", 0):
        built.write({"data/a": text}).build()
        facts, *encoded = program.ask("forms")
        digest = hashlib.sha256(text.encode()).hexdigest()
        assert facts == f"{is_compressed} {len(text)} 1 0 0 {digest}"
        assert gzip.decompress(bytes(map(int, encoded))).decode() == text * is_compressed
        assert program.ask("c") == [text]


def test_checked_paths_and_strings_follow(built, program):
    built.write({"data/0": "shifts the entries", "data/a": "edited", "note": "2"})
    with watching(built):
        assert program.ask("checked") + program.ask("string") == ["edited", "2"]
        (built.source / "data/a").unlink()
        assert program.comes_to_show({"data/0": "shifts the entries"})
        assert program.ask("checked") == ["embedded"]


def test_the_watcher_reports_a_fault_once_and_keeps_going(built, program):
    with watching(built) as watcher:
        (built.source / "data").rename(built.source / "away")
        (fault, *_) = watcher.read_until(str(built.source))
        assert re.search(r"CMakeLists.txt:\d+:\d+: error: pattern data: no matching", fault)
        assert program.contents() == {"data/a": "embedded"}
        built.write({"note": "so that there are more polls"})
        assert not any("error" in line for line in watcher.read_until("embedfs: updated note"))
        built.write({"away/b": "new"})
        (built.source / "away").rename(built.source / "data")
        assert program.comes_to_show({"data/a": "embedded", "data/b": "new"})


def test_a_build_undoes_what_only_the_watcher_saw(built, program):
    built.write({"data/b": "for a while"})
    with watching(built):
        assert "data/b" in program.contents()
    (built.source / "data/b").unlink()
    built.build()
    assert program.contents() == {"data/a": "embedded"}


def test_bad_live_data_gives_the_embedded_files(built, program, tmp_path):
    built.write({"data/a": "edited"}).build()
    folder = live_dir(built)
    (other_index,) = built.build_dir.rglob("note.embed.state/live/index")

    def shown():
        with Program(tmp_path / "app") as fresh:
            return fresh.contents()["data/a"]

    for path in folder.iterdir():
        good = path.read_bytes()
        flipped = good[:-3] + bytes([good[-3] ^ 1]) + good[-2:]
        for bad in b"", good[:4], good[:-1], flipped, bytes(len(good)), other_index.read_bytes():
            path.write_bytes(bad)
            assert shown() == "embedded"
        path.unlink()
        assert shown() == "embedded"
        path.write_bytes(good)
        assert shown() == "edited"

    # A program tries again after a failure, even if the index stays the same.
    (contents,) = folder.glob("*-*")
    contents.rename(tmp_path / "away")
    assert program.contents() == {"data/a": "embedded"}
    (tmp_path / "away").rename(contents)
    assert program.comes_to_show({"data/a": "edited"})

    shutil.rmtree(folder)
    assert program.contents() == {"data/a": "embedded"}
    built.build()
    assert program.contents() == {"data/a": "edited"}


def test_a_build_mends_damaged_live_data(built, program):
    built.write({"data/a": "edited", "data/b": "other"}).build()
    first, second = live_dir(built).glob("*-*")
    (record,) = built.build_dir.glob("@live.embedfs/assets*")
    for path in first, record:
        good = path.read_bytes()
        for bad in None, bytes(len(good)), second.read_bytes():
            path.unlink() if bad is None else path.write_bytes(bad)
            assert built.steps() == {"embed"}
            assert path.read_bytes() == good
    assert built.steps() == set()

    with watching(built):
        first.write_bytes(b"")
        (live_dir(built) / "a stranger's folder").mkdir()
        built.write({"data/c": "new"})
        assert program.comes_to_show({"data/a": "edited", "data/b": "other", "data/c": "new"})
    built.build()


def test_the_watch_target_runs_the_watcher(built, program):
    with watching_through(built, "embedfs-watch"):
        built.write({"data/a": "edited"})
        assert program.comes_to_show({"data/a": "edited"})


def peak_memory(program):
    with open(f"/proc/{program.process.pid}/status") as status:
        return int(re.search(r"VmHWM:\s*(\d+)", status.read())[1]) * 1024


@pytest.mark.parametrize("megabytes", [10, pytest.param(500, marks=pytest.mark.matrix)])
def test_an_edit_costs_its_own_bytes_and_not_the_sets(project, megabytes):
    block = random.Random(1).randbytes(1 << 20)
    project.write({f"data/{n}": block + b"%d" % n for n in range(megabytes)})
    more = 'if (line == "read") std::cout << files.read_file("data/small").value() << "\\n";'
    project.write({"data/small": "0"}).app("PATTERNS data LIVE 1", MAIN.replace("//MORE", more))
    project.build()
    with Program(project.program()) as program, watching(project) as watcher:
        assert program.ask("read") == ["0"]
        before, large = peak_memory(program), project.our_files()
        for number in range(1, 51 if megabytes > 10 else 11):
            (project.source / "small").write_text(str(number))
            (project.source / "small").rename(project.source / "data/small")
            watcher.read_until("embedfs: updated")
            assert program.ask("read") == [str(number)]
        assert peak_memory(program) - before < 5 << 20
    written = [path for path, stat in project.our_files().items() if large.get(path) != stat]
    assert 0 < sum(map(os.path.getsize, written)) < 1 << 20
    assert len(os.listdir(live_dir(project))) == megabytes + 2


def test_a_set_that_leaves_the_project_is_not_watched(project):
    body = "add_library(live STATIC)\nembed_resources(live PATTERNS a {})"
    project.write({"a": "1"}).cmake(body.format("LIVE 1")).build("live-embedfs")
    with watching(project):
        pass
    project.cmake(body.format("NAME other")).configure()
    assert "no LIVE set has been built" in run(LAUNCH, "watch", project.build_dir, fails=True)


def test_mesons_option_is_for_the_sets_that_can_take_it(tmp_path):
    sets = {"text": "PUBLIC TYPE string", "fixed": "TYPE string LIVE 0", "writable": "TYPE bytes"}
    main = """#include <art/text.embed.hpp>
#include <iostream>
int main() { std::cout << embedded::text(); }"""
    project = Project(tmp_path, "meson").write({"a": "1", "main.cpp": main})
    project.write({f"{name}.embed": f"PATTERNS a {words}" for name, words in sets.items()})
    project.meson("""sets = embed_resources.process('text.embed', 'fixed.embed', 'writable.embed')
art = shared_library('art', sets, dependencies: dependency('embedfs'))
executable('app', 'main.cpp', link_with: art, include_directories: art.private_dir_include(),
  dependencies: dependency('embedfs'))
run_target('watch', command: embedfs.get_variable('embed_watch'))""")
    project.configure("-Dembedfs:embed_live=true")
    project.build()
    assert [path.parent.name for path in project.build_dir.rglob("live")] == ["text.embed.state"]
    with watching_through(project, "watch") as watcher:
        project.write({"b": "2", "text.embed": "PUBLIC TYPE string PATTERNS b"})
        watcher.read_until("embedfs: updated text")
        assert project.run() == "2"

    project.command("meson", "configure", project.build_dir, "-Dembedfs:embed_live=false")
    project.build()
    assert list(project.build_dir.rglob("live")) == []
    assert "no LIVE set has been built" in run(LAUNCH, "watch", project.build_dir, fails=True)


def test_a_release_build_holds_no_path_and_has_nothing_to_watch(project):
    project.write({"data/a": "1"}).app("PATTERNS data LIVE $<CONFIG:Debug>")
    project.configure("-DCMAKE_BUILD_TYPE=Release")
    project.build()
    assert bytes(project.build_dir.parent) not in project.program().read_bytes()
    assert "no LIVE set has been built" in run(LAUNCH, "watch", project.build_dir, fails=True)


@pytest.mark.parametrize(
    ("keywords", "error"),
    [
        ("PATTERNS a LIVE ON", 'LIVE "ON": expected 0 or 1'),
        ("PATTERNS a LIVE 1 TYPE bytes", "LIVE needs TYPE fs or string"),
        ("SOURCES a LIVE 1", "LIVE cannot be used with SOURCES"),
    ],
)
def test_a_misuse_of_live_is_an_error(tmp_path, keywords, error):
    assert error in run(LAUNCH, "generate", *keywords.split(), cwd=tmp_path, fails=True)


@pytest.mark.matrix
@pytest.mark.parametrize("toolchain", ["mingw", "libc++"])
def test_other_standard_libraries_see_each_of_several_quick_edits(tmp_path, toolchain, request):
    project = Project(tmp_path, build="bü ild").write({"data/a": "0"})
    project.app("PATTERNS data LIVE 1", MAIN)
    if toolchain == "mingw":
        project.configure(*cross("Windows", MINGW, WARNINGS), "-DCMAKE_NO_SYSTEM_FROM_IMPORTED=ON")
        command = [*request.getfixturevalue("wine"), project.program("app.exe")]
    else:
        flags = f"-DCMAKE_CXX_FLAGS=-stdlib=libc++ {WARNINGS}"
        project.configure(
            "-DCMAKE_CXX_COMPILER=clang++", flags, "-DCMAKE_NO_SYSTEM_FROM_IMPORTED=ON"
        )
        command = [project.program()]
    project.build()
    with Program(*command) as program, watching(project) as watcher:
        for text in "1234":
            (project.source / "a").write_text(text)
            (project.source / "a").rename(project.source / "data/a")
            watcher.read_until("embedfs: updated")
            assert program.contents() == {"data/a": text}


THREADS = r"""#include <dlfcn.h>
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <thread>
#include <vector>
int main(int, char** argv) {
  void* plugin = dlopen(argv[1], RTLD_NOW);
  const auto look = reinterpret_cast<char (*)()>(dlsym(plugin, "look"));
  std::vector<std::thread> threads;
  for (int i = 0; i < 3; ++i) threads.emplace_back([&] { while (look() != '9') {} });
  std::puts("started"), std::fflush(stdout);
  for (std::thread& each : threads) each.join();
  dlclose(plugin);
  return dlopen(argv[1], RTLD_NOW | RTLD_NOLOAD) != nullptr;
}
"""
PLUGIN = """#include <cstdlib>
#include "assets.embed.hpp"
extern "C" char look() {
  static thread_local char last = '0';
  const char now = embedded::assets().read_file("data/a").value()[0];
  if (now < last) std::abort();  // an older snapshot, or the binary's files, came back
  return last = now;
}
"""


@pytest.mark.matrix
@pytest.mark.parametrize("sanitizer", ["thread", "address,undefined"])
def test_threads_share_snapshots_and_a_plugin_frees_them(tmp_path, sanitizer):
    project = Project(tmp_path).write({"main.cpp": THREADS, "plugin.cpp": PLUGIN, "data/a": "0"})

    def generate():
        keywords = ["PATTERNS", "data", "LIVE", "1", "COMPRESS", "zstd"]
        run(LAUNCH, "generate", "--output-dir=out", *keywords, cwd=project.source)

    generate()
    compiler = ["g++", "-std=c++17", f"-fsanitize={sanitizer}", "-fno-sanitize-recover=all"]
    plugin = ["plugin.cpp", "out/assets.embed.cpp", "-Iout", f"-I{ROOT}/runtime", "-lzstd"]
    run(*compiler, "-shared", "-fPIC", *plugin, "-o", "plugin.so", cwd=project.source)
    run(*compiler, "main.cpp", "-pthread", "-ldl", "-o", "app", cwd=project.source)
    with Process("./app", "./plugin.so", cwd=project.source) as host:
        host.read_until("started")
        for number in range(1, 10):
            project.write({"data/a": str(number) * 500})
            generate()
        assert host.process.wait(60) == 0
