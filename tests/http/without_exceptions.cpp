// Built with -fno-exceptions -fno-rtti. It is also the manual's adapter for another server.
#include <embedfs/http.hpp>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

struct their_request {
  std::string method;
  std::string raw_target;
  std::vector<std::pair<std::string, std::string>> headers;
};

struct their_response {
  void set_status(int status);
  void add_header(std::string_view name, std::string_view value);
  void write(std::string_view bytes);
};

void adapt(const embedfs::http::file_server& files, const their_request& in, their_response& out) {
  embedfs::http::request request(in.method, in.raw_target);
  for (const auto& [name, value] : in.headers) request.add_header(name, value);

  const embedfs::http::response response = files.respond(request);
  out.set_status(response.status());
  response.for_each_header([&](auto name, auto value) { out.add_header(name, value); });
  for (const std::string_view piece : response.body()) out.write(piece);
}

embedfs::http::file_server make_server(embedfs::fs files) {
  return embedfs::http::file_server{files};
}
