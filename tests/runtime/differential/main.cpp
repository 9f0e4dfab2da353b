// Answers the cases on standard input, a JSON array in the form of conformance/fs.json.
#include <iostream>

#include "../operations.hpp"
#include "files.embed.hpp"

int main() {
  for (const auto& each : nlohmann::json::parse(std::cin)) {
    std::cout << operations::run(embedded::files(), each) << '\n';
  }
}
