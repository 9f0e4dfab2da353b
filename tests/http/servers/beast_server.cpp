// mode=server (the default) and mode=handler print their port. mode=serve is told one.
#include <embedfs/http/beast.hpp>
// Then what a Beast server of one's own needs.
#include <boost/beast/http.hpp>
#include <iostream>
#include <thread>

#include "arguments.hpp"

namespace {

namespace beast = boost::beast;
using tcp = boost::asio::ip::tcp;

void converse(tcp::socket socket, const embedfs::http::file_server& files) try {
  beast::flat_buffer buffer;
  for (bool more = true; more;) {
    beast::http::request<beast::http::string_body> request;
    beast::http::read(socket, buffer, request);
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
  embedfs::http::server server(files, "127.0.0.1", port, limits);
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
