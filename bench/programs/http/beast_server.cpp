// serve(), with every default.
#include <cstdint>
#include <embedfs/http/beast.hpp>
#include <string>

#include "assets.embed.hpp"

int main(int, char** argv) {
  const auto port = static_cast<std::uint16_t>(std::stoi(argv[1]));
  embedfs::http::serve(embedfs::http::file_server{embedded::assets()}, "127.0.0.1", port);
}
