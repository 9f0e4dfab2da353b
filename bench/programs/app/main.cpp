// The same for every tool, so that each link does the same work. Prints a file's size and start.
#include <iostream>
#include <string_view>

#include "load.hpp"

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  const std::string_view bytes = load(argv[1]);
  std::cout << bytes.size() << ' ' << bytes.substr(0, 12);
}
