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


LIBRARY = r"""#include "assets.embed.hpp"
extern "C" void read_at_exit(const char* text);
static const int early = (read_at_exit(embedded::assets().read_file("big.txt")->data()), 0);
"""
# The library above needs this one, so this is the last to be finalised.
LATE_READER = r"""#include <cstdio>
static const char* kept;
extern "C" void read_at_exit(const char* text) { kept = text; }
[[gnu::destructor]] static void last() { std::putchar(kept[500000]); }
"""
OPENER = """#include <dlfcn.h>
static void* const early = dlopen("libart.so", RTLD_NOW);
"""


def test_exit_frees_nothing_of_a_library_that_was_read_before_main(project):
    """Such a library's hooks run in the same order at exit as they would at dlclose."""
    sources = {"art.cpp": LIBRARY, "reader.cpp": LATE_READER, "opener.cpp": OPENER}
    project.write({**sources, "main.cpp": "int main() {}", "big.txt": "x" * 1_000_000})
    project.cmake("""add_link_options(LINKER:--no-as-needed)
add_library(reader SHARED reader.cpp)
add_library(art SHARED art.cpp)
embed_resources(art NAME assets COMPRESS gzip PATTERNS big.txt)
target_link_libraries(art PRIVATE reader)
add_executable(linked main.cpp)
target_link_libraries(linked art)
add_library(opener SHARED opener.cpp)
target_link_libraries(opener ${CMAKE_DL_LIBS})
add_executable(opened main.cpp)
target_link_libraries(opened opener)""").build()
    project.env.update(MALLOC_MMAP_THRESHOLD_="100000", LD_LIBRARY_PATH=str(project.build_dir))
    assert project.run("linked") + project.run("opened") == "xx"
