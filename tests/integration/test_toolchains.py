"""Each back end on each toolchain. docs/platforms.md says which rows run and which only link."""

import re
from pathlib import Path

import pytest
from consumers import BACKENDS, FILES, caller, printer
from cross import MINGW, clang_cl, cross, write_cross_file
from embedfs.hosts.cmake_probe import machine_flags
from support import LAUNCH, run
from support.project import Project

matrix = pytest.mark.matrix
STRICT = "add_compile_options(-Wall -Wextra -Wpedantic -Werror)\n"

# One program with, for each back end, a set and directives of each type.
VARIABLES = """#include <embedfs/embed.hpp>
namespace by_{0} {{
//embedfs:embed data
extern const embedfs::fs tree;
//embedfs:embed data/all.bin
extern const std::string_view text;
//embedfs:embed data/all.bin
extern const embedfs::bytes table;
}}
"""
SHOW = """
  dump(embedded::by_{0}());
  dump(by_{0}::tree);
  dump("data/all.bin", by_{0}::text);
  dump_and_change(by_{0}::table);
  dump_and_change(embedded::bytes_{0}());
  if (reinterpret_cast<std::uintptr_t>(embedded::by_{0}().read_file("data/all.bin")->data()) % 256)
    return 1;
"""
DUMP_AND_CHANGE = """#include "dump.hpp"
static void dump_and_change(embedfs::bytes bytes) {
  dump("data/all.bin", {reinterpret_cast<const char*>(bytes.data()), bytes.size()});
  *static_cast<volatile unsigned char*>(bytes.data()) = 1;
}
"""


def write_program(project, backends):
    project.write(FILES)
    main, body = DUMP_AND_CHANGE, STRICT + "add_executable(app main.cpp)\n"
    for name in backends:
        project.write({f"{name}.hpp": VARIABLES.format(name)})
        for header in (f"{name}.hpp", f"by_{name}.embed.hpp", f"bytes_{name}.embed.hpp"):
            main += f'#include "{header}"\n'
        for keywords in (
            f"NAME by_{name} ALIGN 256 PATTERNS data",
            f"NAME bytes_{name} TYPE bytes ALIGN 1 PATTERNS data/all.bin",
            f"SOURCES {name}.hpp",
        ):
            body += f"embed_resources(app BACKEND {name} {keywords})\n"
    main += f"int main() {{{''.join(map(SHOW.format, backends))}}}\n"
    return project.write({"main.cpp": main}).cmake(body)


def append(project, line):
    with open(project.source / "CMakeLists.txt", "a") as lists:
        lists.write(line + "\n")


def check_output(output, backends):
    def line(path):
        return f"{path}\t{FILES[path].hex()}"

    tree = [line(path) for path in sorted(FILES)]
    assert output.splitlines() == (tree * 2 + [line("data/all.bin")] * 3) * len(backends)


def back_end_of(project, stem="assets"):
    source = next(project.build_dir.rglob(f"{stem}.embed.cpp")).read_text()
    return "incbin" if ".incbin" in source else "literal" if "alignas" in source else "object"


@pytest.fixture(scope="module")
def image(tmp_path_factory):
    """Gives the image that the command line makes of FILES, for a set of some name."""
    project = Project(tmp_path_factory.mktemp("image")).write(FILES)

    def make(name):
        keywords = ["NAME", name, "ALIGN", "256", "PATTERNS", "data"]
        run(LAUNCH, "generate", "--output-dir", "../out", *keywords, cwd=project.source)
        return (project.source / f"../out/{name}.embed.state/image").read_bytes()

    return make


def check_images(binary, image, backends):
    for name in backends:
        assert image(f"by_{name}") in binary.read_bytes(), name


def test_each_linker_takes_each_back_end(project, image):
    write_program(project, BACKENDS).write({"unused.txt": "never asked for"})
    for name in BACKENDS:
        append(project, f"embed_resources(app NAME no_{name} BACKEND {name} PATTERNS unused.txt)")
    for linker in ("bfd", "gold", "lld", "mold"):
        flags = f"-fuse-ld={linker} -Wl,--fatal-warnings,--gc-sections"
        project.configure(f"-DCMAKE_EXE_LINKER_FLAGS={flags}")
        project.build()
        check_output(project.run(), BACKENDS)
        check_images(project.program(), image, BACKENDS)
        assert b"never asked for" not in project.program().read_bytes()
        assert re.search(r"GNU_STACK.* RW ", run("readelf", "-lW", project.program()))


@matrix
@pytest.mark.parametrize(
    ("triple", "emulator"),
    [("i686", "qemu-i386"), ("aarch64", "qemu-aarch64"), ("s390x", "qemu-s390x")],
)
def test_linux_on_other_processors(project, image, triple, emulator):
    write_program(project, BACKENDS).configure(
        *cross("Linux", f"{triple}-linux-gnu-g++", "-static")
    )
    assert "warning" not in project.build()
    project.runner = [emulator]
    check_output(project.run(), BACKENDS)
    check_images(project.program(), image, BACKENDS)


@matrix
def test_clang(project):
    write_program(project, BACKENDS).configure("-DCMAKE_CXX_COMPILER=clang++")
    project.build()
    check_output(project.run(), BACKENDS)


@matrix
def test_mingw_program_runs_under_wine(project, image, wine):
    write_program(project, BACKENDS).configure(*cross("Windows", MINGW))
    assert "warning" not in project.build()
    project.runner = wine
    check_output(project.run("app.exe"), BACKENDS)
    check_images(project.program("app.exe"), image, BACKENDS)


@matrix
def test_mingw_dlls_keep_their_other_exports(project, wine):
    sources = {
        "main.cpp": printer("users", header="art/assets") + caller("users", "art", "skin"),
        "art.cpp": printer("art"),
        "skin.cpp": printer("skin", header="parts/assets"),
    }
    project.write({**sources, "art.txt": "art", "parts.txt": "parts"})
    project.cmake("""add_library(art SHARED art.cpp)
embed_resources(art NAME assets PUBLIC TYPE string PATTERNS art.txt)
set_property(TARGET art PROPERTY WINDOWS_EXPORT_ALL_SYMBOLS ON)
add_library(parts STATIC)
embed_resources(parts NAME assets PUBLIC TYPE string PATTERNS parts.txt)
add_library(skin SHARED skin.cpp)
target_link_libraries(skin PRIVATE parts)
add_executable(app main.cpp)
target_link_libraries(app PRIVATE art skin)""").configure(*cross("Windows", MINGW))
    project.build()
    project.runner = wine
    assert project.run("app.exe").split() == ["art", "art", "parts"]
    assert back_end_of(project) == "object"
    project.write({"art.txt": "longer"}).build("art")
    assert project.run("app.exe").split() == ["longer", "longer", "parts"]


def write_bare_library(project, backends):
    """A shared library that needs no headers or libraries of the target system."""
    body = "add_library(art SHARED)\nembed_resources(art NAME assets PATTERNS data)\n"
    for name in backends:
        keywords = f"BACKEND {name} PUBLIC NAME"
        body += f"embed_resources(art {keywords} by_{name} ALIGN 256 PATTERNS data)\n"
        body += f"embed_resources(art {keywords} bytes_{name} TYPE bytes PATTERNS data/all.bin)\n"
    return project.write(FILES).cmake(body)


@matrix
@pytest.mark.parametrize("processor", ["x86_64", "i686", "aarch64"])
def test_clang_cl_and_lld_link_accept_each_back_end(project, image, processor):
    write_bare_library(project, BACKENDS).configure(*clang_cl(processor))
    project.build()
    library = project.program("art.dll")
    check_images(library, image, BACKENDS)
    assert back_end_of(project) == "object"
    assert run("llvm-readobj-14", "--coff-exports", library).count("Name: embedfs_") == 6
    assert "assets" not in run(LAUNCH, "list", library), "an unused set is dropped"


@matrix
def test_apple_clang_target_and_ld64_accept_incbin_and_literal(project, image):
    write_bare_library(project, BACKENDS[1:])
    use = "const void* use[] = {&by_it::tree, &by_it::text, &by_it::table};\n"
    project.write({"use.cpp": VARIABLES.format("it") + use})
    append(project, "target_sources(art PRIVATE use.cpp)\nembed_resources(art SOURCES use.cpp)")
    # With no SDK, directives borrow Linux's standard headers. Nothing is linked from them.
    linux = Path("/usr/aarch64-linux-gnu/include")
    library_headers = max(linux.glob("c++/*"))
    folders = [library_headers, library_headers / "aarch64-linux-gnu", linux]
    flags = [
        "-Wno-stdlibcxx-not-found",
        "-U__nonnull",
        *(f"-isystem {folder}" for folder in folders),
    ]
    project.configure(
        *cross("Darwin", "clang++", "--target=arm64-apple-macos11 -Wall -Wextra -Werror", *flags),
        "-DCMAKE_SHARED_LINKER_FLAGS=-fuse-ld=lld -nostdlib -Wl,-dead_strip",
        "-DCMAKE_INSTALL_NAME_TOOL=llvm-install-name-tool-14",
    )
    project.build()
    library = project.program("libart.dylib")
    check_images(library, image, BACKENDS[1:])
    assert back_end_of(project) == "incbin"
    assert run("llvm-nm-14", "--extern-only", library).count(" T _embedfs_") == 4
    listing = run(LAUNCH, "list", library)
    assert all(f"by_it_{name}" in listing for name in ("tree", "text", "table"))
    assert "assets" not in listing, "an unused set is dropped"


@matrix
def test_webassembly_runs_under_node(project):
    write_program(project, ["literal"])
    lists = project.source / "CMakeLists.txt"
    lists.write_text(lists.read_text().replace("BACKEND literal ", ""))
    places = ["-S", project.source, "-B", project.build_dir]
    # With a separate .wasm, this Emscripten would try Node's fetch() on a file name.
    project.command(
        "emcmake", "cmake", "-G", "Ninja", *places, "-DCMAKE_EXE_LINKER_FLAGS=-sSINGLE_FILE"
    )
    project.build()
    project.runner = ["node"]
    check_output(project.run("app.js"), ["literal"])


@matrix
@pytest.mark.parametrize(
    ("system", "processor", "compiler"),
    [("linux", "s390x", "s390x-linux-gnu-g++"), ("windows", "x86_64", MINGW)],
)
def test_meson_cross_build(tmp_path, wine, system, processor, compiler):
    project = Project(tmp_path, "meson").write(FILES).app("PATTERNS data")
    project.configure(write_cross_file(project, system, processor, compiler))
    project.build()
    project.runner = wine if system == "windows" else ["qemu-s390x"]
    assert project.contents("app.exe" if system == "windows" else "app") == FILES
    assert back_end_of(project) == "object"


@pytest.mark.parametrize(
    ("compiler", "flag", "features"),
    [
        ("g++", "-fcf-protection", "IBT, SHSTK"),
        pytest.param("i686-linux-gnu-g++", "-fcf-protection", "IBT, SHSTK", marks=matrix),
        pytest.param("aarch64-linux-gnu-g++", "-mbranch-protection=standard", "BTI", marks=matrix),
    ],
)
def test_control_flow_protection_stays_on_and_is_never_turned_on(project, compiler, flag, features):
    # Without the C library's start-up files, which need not have the note themselves.
    write_bare_library(project, BACKENDS).configure(
        *cross("Linux", compiler), "-DCMAKE_SHARED_LINKER_FLAGS=-nostdlib"
    )
    project.build()
    assert features not in run("readelf", "--notes", project.program("libart.so"))
    append(project, f"target_compile_options(art PRIVATE {flag})")
    project.build()
    assert features in run("readelf", "--notes", project.program("libart.so"))


@pytest.mark.parametrize(
    "setting",
    [
        "target_compile_options(art PRIVATE -m32 -Xassembler -mrelax-relocations=no)",
        'set_property(TARGET art PROPERTY COMPILE_FLAGS "-O1 -m32")',
    ],
)
def test_object_follows_the_machine_flags_of_its_target(project, image, setting):
    write_bare_library(project, ["object"])
    append(project, f"{setting}\ntarget_link_options(art PRIVATE -m32 -nostdlib)")
    project.build()
    assert "ELF32" in run("readelf", "--file-header", project.program("libart.so"))
    check_images(project.program("libart.so"), image, ["object"])


@pytest.mark.parametrize(
    "setting",
    [
        'target_compile_options(art PRIVATE "SHELL:-target aarch64-linux-gnu")',
        "target_compile_options(art PRIVATE -target aarch64-linux-gnu)",
        'set_property(TARGET art PROPERTY COMPILE_FLAGS "-target aarch64-linux-gnu")',
        'target_compile_options(art PRIVATE --config "${CMAKE_SOURCE_DIR}/arm 64.cfg")',
        'target_compile_options(art PRIVATE "@${CMAKE_SOURCE_DIR}/arm 64.cfg")',
    ],
)
def test_probe_gets_the_flags_by_which_clang_chooses_a_machine(project, setting):
    write_bare_library(project, []).write({"arm 64.cfg": "--target=aarch64-linux-gnu\n"})
    append(project, setting)
    project.configure("-DCMAKE_CXX_COMPILER=clang++")
    project.build("art-embedfs")
    made = project.build_dir / "art.embedfs/assets.embed.o"
    assert "AArch64" in run("readelf", "--file-header", made)


@pytest.mark.parametrize(
    ("options", "kept"),
    [
        ("-O2;--config=a.cfg;-DX;--config-user-dir=d", "--config=a.cfg --config-user-dir=d"),
        ("-Xclang;-mframe-pointer=all;-mllvm;-misched;-mthumb", "-mthumb"),
        (
            "-specs=nano.specs;-Wa,-mabi=ilp32;-Wa,-al;-meabi",
            "-specs=nano.specs -Wa,-mabi=ilp32 -meabi",
        ),
    ],
)
def test_probe_gets_no_flags_but_the_machines(options, kept):
    assert machine_flags("", options) == kept.split()


def test_coff_time_stamp_and_checksum_follow_the_contents_alone(project):
    (project.source / "probe.o").write_bytes(b"\x64\x86" + bytes(18))
    seen = []
    for number, text in enumerate(["one", "two", "one"]):
        project.write({"a": text})
        options = ["--probe", "probe.o", "--output-dir", f"../{number}"]
        run(LAUNCH, "generate", *options, "PATTERNS", "a", cwd=project.source)
        made = project.source / f"../{number}/assets.embed.o"
        (checksum,) = re.findall(r"checksum (0x\w+)", run("objdump", "--syms", made))
        seen.append((int.from_bytes(made.read_bytes()[4:8], "little"), int(checksum, 16)))
    assert seen[0] == seen[2] and all(0 != old != new != 0 for old, new in zip(*seen[:2]))


def test_compiler_without_incbin_or_long_strings_gets_lists_of_numbers(project):
    """As MSVC does in an OBJECT library."""
    write_program(project, ["literal"])
    generate = [LAUNCH, "generate", "--compiler", "other", "--output-dir", "."]
    for keywords in re.findall(
        r"BACKEND literal (.*)\)", (project.source / "CMakeLists.txt").read_text()
    ):
        run(*generate, *keywords.split(), cwd=project.source)
    sources = sorted(project.source.glob("*.cpp"))
    assert not any('"\\' in path.read_text() for path in sources)
    flags = [
        "-std=c++17",
        "-Wall",
        "-Wpedantic",
        "-Werror",
        f"-I{LAUNCH.parents[1]}/runtime",
        "-I.",
    ]
    run("g++", *flags, *sources, "-o", "app", cwd=project.source)
    check_output(run(project.source / "app"), ["literal"])


@matrix
@pytest.mark.parametrize("processor", ["x86_64", "i686", "aarch64", "s390x"])
def test_objects_meet_the_elf_specification(project, processor):
    folder = project.write({"a": "a", "probe.cpp": ""}).source
    run(f"{processor}-linux-gnu-g++", "-c", "probe.cpp", cwd=folder)
    for kind in ("fs", "bytes"):
        run(LAUNCH, "generate", "--probe", "probe.o", "TYPE", kind, "PATTERNS", "a", cwd=folder)
        assert run("eu-elflint", "--strict", folder / "assets.embed.o") == "No errors\n"
