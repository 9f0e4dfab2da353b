#include <iostream>

#include "assets.embed.hpp"
#include "version.embed.hpp"

int main() {
  std::cout << "greeter " << embedded::version();
  const embedfs::fs assets = embedded::assets();
  for (const embedfs::entry& file : assets.read_dir(".").value()) {
    std::cout << file.name() << ": " << assets.read_file(file.path()).value();
  }
}
