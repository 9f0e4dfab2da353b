"""Programs for macOS, linked by Apple's own ld64. They cannot be run here, so we read them."""

import pytest
from consumers import FILES
from support import LAUNCH, TOOLS, run
from support.project import Project

pytestmark = pytest.mark.matrix

# ld64 links no program without libSystem. With no SDK, this stands in for it.
LIBSYSTEM = """--- !tapi-tbd
tbd-version: 4
targets: [x86_64-macos, arm64-macos]
install-name: /usr/lib/libSystem.B.dylib
exports:
  - targets: [x86_64-macos, arm64-macos]
    symbols: [dyld_stub_binder]
...
"""
# PUBLIC keeps a set in the library without any source that needs the SDK's headers.
LISTS = """add_library(art SHARED)
embed_resources(art NAME assets BACKEND {backend} PUBLIC ALIGN 4096 PATTERNS data)
embed_resources(art NAME table BACKEND {backend} PUBLIC TYPE bytes PATTERNS table.txt)
embed_resources(art NAME unused BACKEND {backend} PATTERNS unused.txt)"""


def files_in(library, folder):
    run(LAUNCH, "extract", library, folder)
    found = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in found}


@pytest.mark.parametrize("backend", ["incbin", "literal"])
@pytest.mark.parametrize("processor", ["arm64", "x86_64"])
def test_ld64_links_a_library_and_follows_an_edit(tmp_path, processor, backend):
    project = Project(tmp_path, tools="ld64").cmake(LISTS.format(backend=backend))
    project.write({**FILES, "table.txt": "a table", "unused.txt": "never asked for"})
    project.write({"sdk/usr/lib/libSystem.tbd": LIBSYSTEM})
    (linker,) = (TOOLS / "ld64/bin").glob(f"{processor}-apple-*-ld")
    assert "PROJECT:ld64" in run(linker, "-v")
    project.configure(
        "-DCMAKE_SYSTEM_NAME=Darwin",
        "-DCMAKE_CXX_COMPILER=clang++",
        "-DCMAKE_TRY_COMPILE_TARGET_TYPE=STATIC_LIBRARY",
        "-DCMAKE_INSTALL_NAME_TOOL=llvm-install-name-tool-14",
        f"-DCMAKE_OSX_SYSROOT={project.source / 'sdk'}",
        f"-DCMAKE_CXX_FLAGS=--target={processor}-apple-macos11 -Wall -Wextra -Werror"
        " -Wno-stdlibcxx-not-found",
        f"-DCMAKE_SHARED_LINKER_FLAGS=--ld-path={linker} -mlinker-version=956 -nostdlib -lSystem"
        " -Wl,-dead_strip,-fatal_warnings",
    )
    library = project.program("libart.dylib")
    for edition, content in enumerate([FILES["data/all.bin"], b"edited, and shorter"]):
        files = {**FILES, "data/all.bin": content}
        project.write(files).build()
        assert files_in(library, tmp_path / f"extracted{edition}") == {
            **{f"assets/{path}": each for path, each in files.items()},
            "table/table.txt": b"a table",
        }
        assert library.read_bytes().index(content) % 4096 == 0
    assert run("llvm-nm-14", "--extern-only", library).count(" T _embedfs_") == 2
