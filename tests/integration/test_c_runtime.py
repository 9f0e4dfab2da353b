"""The C calls, compiled as C99 alone and as part of a generated C++ source."""

import hashlib

import pytest
from plain_c import RUNTIME, generate_object
from support import run

WARNINGS = ["-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Wshadow", "-Wcast-qual", "-Werror"]
FILES = {"data/a": "text " * 99, "data/a.b": "", "data/sub/deep/a long name": "b", "data/z": "z"}
MAIN = r"""#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "assets.embed.h"

static int show(const embedfs_entry* entry, void* left) {
  const char* text = embedded_assets_read(entry->path, NULL);
  printf("%s|%s|%d|%d|", entry->path, entry->name, entry->is_dir, (int)entry->size);
  for (int i = 0; i < 32; ++i) printf("%02x", entry->sha256[i]);
  printf("|%s\n", text ? text : errno == EISDIR ? "EISDIR" : "?");
  return --*(int*)left == 0;
}

int main(void) {
  embedfs_entry entry;
  size_t size = 1;
  int left = 99;
  if (embedded_assets_walk(".", show, &left) != 0) return 1;
  if (embedded_assets_list("data", show, &left) != 0) return 2;
  if (embedded_assets_walk("data/z", show, &left) != 0) return 3;
  left = 1;
  if (embedded_assets_list("data", show, &left) != 0) return 4;
  if (embedded_assets_stat("data/a", &entry) != 0) return 5;
  show(&entry, &left);
  if (embedded_assets_stat("data", NULL) != 0) return 6;
  if (embedded_assets_stat("/data", &entry) != -1 || errno != ENOENT) return 7;
  if (embedded_assets_list("data/z", show, &left) != -1 || errno != ENOTDIR) return 8;
  if (embedded_assets_read(NULL, &size) || errno != ENOENT || size != 0) return 9;
  return !embedded_assets_read("data/a", &size) || size != 495;
}
"""


def line(path):
    name = path.rpartition("/")[2]
    if path not in FILES:
        return f"{path}|{name}|1|0|{'0' * 64}|EISDIR"
    text = FILES[path]
    return f"{path}|{name}|0|{len(text)}|{hashlib.sha256(text.encode()).hexdigest()}|{text}"


LISTED = ["data/a", "data/a.b", "data/sub", "data/z"]
WALKED = [".", "data", *LISTED[:3], "data/sub/deep", "data/sub/deep/a long name", "data/z"]
EXPECTED = [line(path) for path in [*WALKED, *LISTED, "data/z", "data/a", "data/a"]]


@pytest.mark.parametrize(
    ("compiler", "runner"),
    [
        ("gcc -O2", []),
        ("clang", []),
        pytest.param("s390x-linux-gnu-gcc -static", ["qemu-s390x"], marks=pytest.mark.matrix),
        pytest.param("i686-linux-gnu-gcc -static", ["qemu-i386"], marks=pytest.mark.matrix),
    ],
)
def test_a_c_compiler_alone_builds_the_calls(project, compiler, runner):
    folder = project.write({**FILES, "main.c": MAIN}).source
    generate_object(folder, compiler.split(), "--language=c", "PATTERNS", "data")
    sources = ["main.c", "assets.embed.c", "assets.embed.o"]
    run(*compiler.split(), "-std=c99", *WARNINGS, RUNTIME, *sources, "-o", "app", cwd=folder)
    assert run(*runner, folder / "app").splitlines() == EXPECTED


def test_the_calls_expand_a_compressed_set(project):
    body = """add_executable(app main.c)
embed_resources(app NAME assets C_API COMPRESS gzip PATTERNS data)
target_compile_options(app PRIVATE -Wall -Wextra -Werror)"""
    project.write({**FILES, "main.c": MAIN}).cmake(body, languages="C CXX").build()
    assert project.run().splitlines() == EXPECTED
