// Routes of its own, and the files under prefix=. Prints its port.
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
  server.Get("/admin/.*",
             [](const httplib::Request&, httplib::Response& response) { response.status = 401; });
  // error_page=TEXT replaces the body of each error. With no text, the handler leaves it alone.
  if (const std::string page = given.text("error_page", "none"); page != "none") {
    server.set_error_handler([page](const httplib::Request&, httplib::Response& response) {
      if (!page.empty()) response.set_content(page, "text/html");
    });
  }
  embedfs::http::mount(server, prefix, files);

  std::cout << server.bind_to_any_port("127.0.0.1") << std::endl;
  return server.listen_after_bind() ? 0 : 1;
}
