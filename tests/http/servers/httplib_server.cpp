// A route of its own, and the files under prefix=. Prints its port.
#include <embedfs/http/httplib.hpp>
#include <iostream>

#include "arguments.hpp"

int main(int argc, char** argv) {
  const arguments given(argc, argv);
  const std::string prefix = given.text("prefix", "/");
  const embedfs::http::file_server files = given.files();

  httplib::Server server;
  server.Get("/api/ping", [](const httplib::Request&, httplib::Response& response) {
    response.set_content("pong", "text/plain");
  });
  embedfs::http::mount(server, prefix, files);

  std::cout << server.bind_to_any_port("127.0.0.1") << std::endl;
  return server.listen_after_bind() ? 0 : 1;
}
