#include <iostream>

#include "assets.embed.hpp"

int main() {
  const embedfs::fs assets = embedded::assets();
  for (const embedfs::entry& entry : assets.walk().value()) {
    if (!entry.is_dir()) std::cout << entry.path() << ": " << entry.size() << " bytes\n";
  }
  std::cout << assets.read_file("assets/greeting.txt").value();

  const auto missing = assets.read_file("assets/drafts/ideas.txt");
  if (!missing) std::cout << missing.error().message() << '\n';
}
