// A site and its API in one binary. Usage: web_server [PORT [ADDRESS]]
#include <atomic>
#include <charconv>
#include <cstdint>
#include <cstring>
#include <embedfs/http/beast.hpp>
#include <iostream>
#include <optional>
#include <string>

#include "site.embed.hpp"

namespace {

using embedfs::http::server;
namespace beast = boost::beast;

bool parse_port(const char* text, std::uint16_t& port) {
  const char* end = text + std::strlen(text);
  const auto [stop, failure] = std::from_chars(text, end, port);
  return failure == std::errc() && stop == end;
}

std::optional<server::response> api(const server::request& request) {
  static std::atomic<unsigned> visits{0};
  if (request.target() != "/api/visits") return std::nullopt;
  server::response response;
  if (request.method() == beast::http::verb::post) {
    response.set("Content-Type", "application/json");
    response.body() = "{\"visits\": " + std::to_string(++visits) + "}";
  } else {
    response.result(405);
    response.set("Allow", "POST");
  }
  return response;
}

}  // namespace

int main(int argc, char** argv) try {
  std::uint16_t port = 8080;
  if (argc > 3 || (argc > 1 && !parse_port(argv[1], port))) {
    std::cerr << "usage: web_server [PORT [ADDRESS]]\n";
    return 2;
  }
  const char* address = argc > 2 ? argv[2] : "127.0.0.1";

  embedfs::http::options options;
  options.clean_urls = true;
  options.fallback = "index.html";
  options.headers = {{"X-Content-Type-Options", "nosniff"}};
  const embedfs::http::file_server site{embedded::site, options};

  embedfs::http::server server(site, address, port);
  server.on_request(api);
  server.stop_on_signals();
  std::cout << "http://" << address << ':' << server.port() << '/' << std::endl;
  server.run();
} catch (const embedfs::bad_result& failure) {
  std::cerr << "web_server: " << failure.what() << '\n';
  return 1;
}
