// What a server answers: the program's own routes first, and then the files.
#ifndef EMBEDFS_HTTP_DETAIL_BEAST_SERVICE_HPP
#define EMBEDFS_HTTP_DETAIL_BEAST_SERVICE_HPP

#include <functional>
#include <optional>
#include <string>
#include <utility>

#include "../body_builder.hpp"
#include "request_reader.hpp"

#include <boost/beast/http/rfc7230.hpp>

namespace embedfs {
inline namespace v1 {
namespace http {
namespace detail {

using string_response = beast_http::response<beast_http::string_body>;
using beast_response = beast_http::response<beast_body>;

// A response that says no more than its status.
inline beast_response bare_response(int status) {
  beast_response out;
  out.result(static_cast<unsigned>(status));
  if (status >= 200) out.content_length(0);
  out.set(beast_http::field::date, to_beast(current_date()));
  return out;
}

// Beast writes whatever it is given, so a line break in a value would start a header of its own.
inline bool is_fit_to_send(const string_response& given) {
  for (const auto& line : given) {
    if (!is_token(from_beast(line.name_string())) || has_control(from_beast(line.value()))) {
      return false;
    }
  }
  return given.result_int() >= 200 && !has_control(from_beast(given.reason()));
}

// Sets the length here, so that no route can put a connection out of step with its client.
inline beast_response framed(string_response given, bool head) {
  beast_response out(std::move(given.base()));
  if (out.count(beast_http::field::date) == 0) {
    out.set(beast_http::field::date, to_beast(current_date()));
  }
  out.erase(beast_http::field::transfer_encoding);
  if (out.result_int() == 204 || out.result_int() == 304) {
    out.erase(beast_http::field::content_length);
    return out;
  }
  // A route may answer HEAD with the length alone.
  const bool has_length = head && given.body().empty() && out.has_content_length();
  if (!has_length) out.content_length(given.body().size());
  if (!head) out.body() = body_builder::of(std::move(given.body()));
  return out;
}

struct service {
  file_server files;
  server_options limits;
  std::function<std::optional<string_response>(const string_request&)> routes;

  [[nodiscard]] beast_response answer(const string_request& in) const {
    std::optional<beast_response> own = answer_by_route(in);
    adapter_needs needs;
    needs.streaming = true;
    if (!own) return handle(files, in, "/", needs);
    const bool closes =
        beast_http::token_list((*own)[beast_http::field::connection]).exists("close");
    own->version(in.version());
    own->keep_alive(in.keep_alive() && !closes);
    return *std::move(own);
  }

 private:
  [[nodiscard]] std::optional<beast_response> answer_by_route(const string_request& in) const try {
    std::optional<string_response> given = routes ? routes(in) : std::nullopt;
    if (!given) return std::nullopt;
    if (!is_fit_to_send(*given)) return bare_response(500);
    return framed(*std::move(given), in.method() == beast_http::verb::head);
  } catch (...) {  // its text could hold a secret, so the client is not told
    return bare_response(500);
  }
};

}  // namespace detail
}  // namespace http
}  // namespace v1
}  // namespace embedfs

#endif  // EMBEDFS_HTTP_DETAIL_BEAST_SERVICE_HPP
