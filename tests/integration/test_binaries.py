"""What the linked program is like."""

import os
import random

import pytest
from support import run
from support.project import Project


@pytest.mark.parametrize("system", ["ninja", "meson"])
def test_two_checkouts_give_identical_binaries(tmp_path, system):
    binaries = []
    for folder, date in ("one", 10**9), ("else/where", 15 * 10**8):
        project = Project(tmp_path / folder, system).app("PATTERNS d COMPRESS gzip")
        names = sorted(["d/a", "d/B", "d/é/c"], reverse=folder == "one")
        project.write({name: name * 100 for name in names})
        for name in names:
            os.utime(project.source / name, (date, date))
        project.build()
        binaries.append(project.program().read_bytes())
    assert binaries[0] == binaries[1]


@pytest.mark.parametrize("backend", ["object", "incbin", "literal"])
def test_stack_start_up_and_unused_sets(project, backend):
    unused = random.Random(1).randbytes(5000)
    main = '#include "used.embed.hpp"\nint main() { return !embedded::used().exists("a"); }'
    project.write({"a": "kept" * 9, "b": unused, "main.cpp": main}).cmake(
        "add_executable(app main.cpp)\n"
        "target_link_options(app PRIVATE -Wl,--gc-sections,--fatal-warnings)\n"
        "embed_resources(app NAME used PATTERNS a)\n"
        "embed_resources(app NAME unused PATTERNS b)"
    )
    project.configure(f"-DEMBEDFS_BACKEND={backend}")
    project.build()
    project.run()
    binary = project.program().read_bytes()
    assert b"kept" * 9 in binary and unused not in binary
    (stack,) = (
        row for row in run("readelf", "-lW", project.program()).split("\n") if "STACK" in row
    )
    assert " RW " in stack
    assert "_GLOBAL__sub_I" not in run("nm", project.program())


def test_a_runtime_of_another_version_fails_the_build(project):
    main = (
        "#include <embedfs/fs.hpp>\n#undef EMBEDFS_IMAGE_VERSION\n#define EMBEDFS_IMAGE_VERSION 0\n"
    )
    project.write({"a": ""}).app("PATTERNS a", main + '#include "assets.embed.hpp"\nint main() {}')
    assert "from another release than the generator" in project.build(fails=True)


@pytest.mark.parametrize("backend", ["object", "incbin", "literal"])
def test_compression_on_each_back_end(each_system, backend):
    files = {"d/text": b"again and " * 5000, "d/noise": random.Random(2).randbytes(300), "d/0": b""}
    for codec in ("gzip", "zstd"):
        files["d/text"] += codec.encode()
        each_system.write(files).app(
            f"PATTERNS d COMPRESS {codec} PRECOMPRESS br BACKEND {backend}"
        )
        each_system.build()
        assert each_system.contents() == files
        binary = each_system.program().read_bytes()
        assert b"again and " * 3 not in binary and files["d/noise"] in binary


def test_no_codec_is_linked_unless_it_is_used(each_system):
    each_system.write({"a": "a" * 999}).app("PATTERNS a PRECOMPRESS gzip zstd").build()
    needed = run("readelf", "-d", each_system.program())
    assert "libstdc++" in needed and "libz" not in needed
