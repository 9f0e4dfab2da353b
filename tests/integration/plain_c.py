"""Builds a set for C alone: the generator's object, and a C source that defines the set's calls."""

import re

from support import LAUNCH, ROOT, run

RUNTIME = f"-I{ROOT / 'runtime'}"

CALLS = """#include <embedfs/detail/generated/c_api.h>
#include "assets.embed.h"

extern const char IMAGE[];

const char* SET_read(const char* path, size_t* size) {
  return embedfs_c_read(IMAGE, NULL, path, size);
}
int SET_stat(const char* path, embedfs_entry* entry) { return embedfs_c_stat(IMAGE, path, entry); }
int SET_visit(const char* path, int deep, embedfs_visitor visit, void* context) {
  return embedfs_c_visit(IMAGE, path, deep, visit, context);
}
"""


def generate_object(folder, compiler, *keywords):
    """Writes assets.embed.o, its headers and calls.c into `folder`. `compiler` is a list."""
    (folder / "probe.c").write_text("")
    run(*compiler, "-c", "probe.c", cwd=folder)
    run(LAUNCH, "generate", "--probe", "probe.o", *keywords, cwd=folder)
    source = (folder / "assets.embed.cpp").read_text()
    image, identity = re.search(r"((embedfs_assets_[0-9a-f]+)_image0)", source).groups()
    (folder / "calls.c").write_text(CALLS.replace("IMAGE", image).replace("SET", identity))
