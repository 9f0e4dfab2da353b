// Times the calls of a LIVE set, over the paths in live.paths.
// With the one argument `follow`, it prints a line whenever the accessor gives a new snapshot.
#include <sys/stat.h>

#include <chrono>
#include <iostream>
#include <string>
#include <string_view>
#include <thread>

#include "../timed.hpp"
#include "assets.embed.hpp"

namespace {

[[noreturn]] void follow() {
  for (embedfs::fs shown;; std::this_thread::sleep_for(std::chrono::milliseconds(1))) {
    const embedfs::fs newest = embedded::assets();
    if (newest != shown) std::cout << "new" << std::endl;
    shown = newest;
  }
}

}  // namespace

int main(int argc, char** argv) {
  if (argc == 2 && std::string_view(argv[1]) == "follow") follow();
  const path_list paths = read_lines("live.paths");
  const path_list index = read_lines("index.path");
  const embedfs::fs snapshot = embedded::assets();

  timed("accessor/embedfs", index,
        [&](const std::string&) { return embedded::assets() == snapshot; });
  timed("accessor/one stat", index, [](const std::string& path) {
    struct stat status {};
    return stat(path.c_str(), &status) == 0;
  });
  timed("read_file/embedfs", paths,
        [&](const std::string& path) { return used(snapshot.read_file(path).value()); });

  benchmark::Initialize(&argc, argv);
  benchmark::RunSpecifiedBenchmarks();
}
