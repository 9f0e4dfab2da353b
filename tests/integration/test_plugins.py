"""A plugin with a set can be unloaded, and leaves nothing behind."""

import pytest
from support import run

PLUGIN = r"""#include <embedfs/extract.hpp>
#include <embedfs/overlay.hpp>
#include <embedfs/path.hpp>
#include <embedfs/stream.hpp>
#include <embedfs/temp_file.hpp>

#include "assets.embed.hpp"

// It was made before any file was expanded, and so is destroyed last.
static struct last_reader {
  std::string_view kept;
  ~last_reader() { std::printf("[%c]", kept.back()); }
} reader;

extern "C" const char* text() {
  reader.kept = embedded::assets().read_file("big.txt").value();
  return reader.kept.data();
}

extern "C" void use_everything(const char* directory) {
  const auto files = embedfs::overlay::on_disk(embedded::assets(), directory).value();
  files.write_file(embedfs::clean("/a"), "a").value();
  files.hold("a")->version().value();
  files.remove("a").value();
  embedfs::istream(files, files.glob("*")->begin()->path()).get();
  embedfs::extract(embedded::assets(), directory).value();
  embedfs::overlay::live(embedded::assets(), directory)->revert("a").value();
  embedfs::temp_file::from(embedded::assets(), "big.txt").value();
}
"""
HOST = r"""#include <dlfcn.h>
#include <malloc.h>

#include <cstdio>
#include <iostream>  // loads the standard library before the plugin does

static long heap() { return static_cast<long>(mallinfo2().uordblks + mallinfo2().hblkhd); }
static const char* read_from(void* plugin) {
  return reinterpret_cast<const char* (*)()>(dlsym(plugin, "text"))();
}

int main(int, char** arguments) {
  std::cout << "start ";
  const long before = heap();
  for (int round = 0; round < 3; ++round) {
    void* plugin = dlopen(arguments[1], RTLD_NOW);
    read_from(plugin);
    dlclose(plugin);
    if (dlopen(arguments[1], RTLD_NOW | RTLD_NOLOAD) != nullptr) return 1;
  }
  if (heap() - before > 50000) return 2;

  // The C library flushes this stream after every destructor of every library has run.
  cookie_io_functions_t late{};
  late.write = [](void* text, const char*, size_t size) {
    dprintf(1, "(%c)", static_cast<const char*>(text)[500000]);
    return static_cast<ssize_t>(size);
  };
  char* text = const_cast<char*>(read_from(dlopen(arguments[1], RTLD_NOW)));
  std::fputc(0, fopencookie(text, "w", late));
}
"""


@pytest.mark.parametrize(
    ("compiler", "flags", "codec"),
    [
        ("g++", "-O0", "zstd"),
        pytest.param("g++", "-O2", "gzip", marks=pytest.mark.matrix),
        pytest.param("clang++", "-O0", "zstd", marks=pytest.mark.matrix),
    ],
)
def test_expanded_files_are_freed_at_unload_and_kept_at_exit(project, compiler, flags, codec):
    project.write({"plugin.cpp": PLUGIN, "host.cpp": HOST, "big.txt": "x" * 1_000_000})
    project.cmake(f"""add_library(plugin MODULE plugin.cpp)
embed_resources(plugin NAME assets COMPRESS {codec} PATTERNS big.txt)
add_executable(app host.cpp)
target_link_libraries(app ${{CMAKE_DL_LIBS}})""")
    project.configure(f"-DCMAKE_CXX_COMPILER={compiler}", f"-DCMAKE_CXX_FLAGS={flags}")
    project.build()
    plugin = project.program("libplugin.so")
    assert [line for line in run("nm", "-DC", plugin).splitlines() if " u " in line] == []
    # A fixed threshold makes free() unmap the file, so that a late reader of it would crash.
    project.env["MALLOC_MMAP_THRESHOLD_"] = "100000"
    output = project.run(arguments=f"'{plugin}'")
    assert (output.count("[x]"), output.count("(x)")) == (4, 1)
