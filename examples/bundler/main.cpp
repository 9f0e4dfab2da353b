#include <iostream>

#include "site.embed.hpp"

int main() {
  for (const embedfs::entry& entry : embedded::site().glob("**/*.*").value()) {
    std::cout << entry.path() << '\n';
  }
}
