// mode=server (the default) and mode=handler print their port. mode=serve is told one.
// routes=True gives the first the routes below.
#include <embedfs/http/beast.hpp>
// Then what a Beast server of one's own needs.
#include <algorithm>
#include <boost/beast/http.hpp>
#include <iostream>
#include <optional>
#include <stdexcept>
#include <string>
#include <thread>

#include "arguments.hpp"

namespace {

namespace beast = boost::beast;
using tcp = boost::asio::ip::tcp;

using embedfs::http::server;

// What this gives is up to the request: its Status, its body, and each Set header, such as
// "Set: Name=value". In a value, "|" stands for a line break.
server::response echo(const server::request& request) {
  server::response response;
  response.body() = request.body();
  response.set("Seen", std::string(request["Host"]) + " " + std::string(request.target()));
  for (const auto& line : request) {
    std::string text(line.value());
    if (line.name_string() == "Status") response.result(static_cast<unsigned>(std::stoi(text)));
    if (line.name_string() != "Set") continue;
    std::replace(text.begin(), text.end(), '|', '\n');
    response.set(text.substr(0, text.find('=')), text.substr(text.find('=') + 1));
  }
  return response;
}

std::optional<server::response> routes(const server::request& request) {
  if (request.target().starts_with("/admin/")) {
    return server::response(beast::http::status::unauthorized, request.version());
  }
  if (request.target().starts_with("/echo")) return echo(request);
  if (request.target() == "/throw") throw std::runtime_error("a secret");
  if (request.target() == "/throw-int") throw 1;
  return std::nullopt;
}

void converse(tcp::socket socket, const embedfs::http::file_server& files) try {
  beast::flat_buffer buffer;
  for (bool more = true; more;) {
    beast::http::request<beast::http::string_body> request;
    beast::http::read(socket, buffer, request);
    if (std::optional<server::response> own = routes(request)) {
      own->prepare_payload();
      beast::http::write(socket, *own);
      continue;
    }
    auto response = embedfs::http::handle(files, request);
    beast::http::write(socket, response);
    more = response.keep_alive();
  }
} catch (const boost::system::system_error&) {
  return;  // the client went away
}

[[noreturn]] void run_own_server(const embedfs::http::file_server& files) {
  boost::asio::io_context context;
  tcp::acceptor acceptor(context, {boost::asio::ip::address_v4::loopback(), 0});
  std::cout << acceptor.local_endpoint().port() << std::endl;
  for (;;) std::thread(converse, acceptor.accept(), files).detach();
}

void run_server(const arguments& given, const embedfs::http::file_server& files,
                std::uint16_t port) {
  embedfs::http::server_options limits;
  given.read("threads", limits.threads);
  given.read("max_connections", limits.max_connections);
  given.read("idle_timeout", limits.idle_timeout);
  given.read("header_timeout", limits.header_timeout);
  given.read("stall_timeout", limits.stall_timeout);
  given.read("stop_timeout", limits.stop_timeout);
  given.read("max_body_bytes", limits.max_body_bytes);
  server server(files, "127.0.0.1", port, limits);
  if (given.text("routes") == "True") server.on_request(routes);
  server.stop_on_signals();
  std::cout << server.port() << std::endl;
  if (given.text("stop_on_input").empty()) return server.run();
  std::thread runner([&] { server.run(); });
  std::cin.get();
  server.stop();
  runner.join();
}

}  // namespace

int main(int argc, char** argv) try {
  const arguments given(argc, argv);
  std::uint16_t port = 0;
  given.read("port", port);
  const std::string mode = given.text("mode", "server");
  if (mode == "handler") run_own_server(given.files());
  if (mode == "server") run_server(given, given.files(), port);
  if (mode == "serve") {
    embedfs::http::serve(embedfs::http::file_server{embedded::site()}, "127.0.0.1", port);
  }
} catch (const embedfs::bad_result& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
