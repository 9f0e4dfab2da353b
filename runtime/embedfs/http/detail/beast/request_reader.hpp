// Beast's request parser, with the limits and the checks of RFC 9112 that it leaves to a server.
#ifndef EMBEDFS_HTTP_DETAIL_BEAST_REQUEST_READER_HPP
#define EMBEDFS_HTTP_DETAIL_BEAST_REQUEST_READER_HPP

#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>

#include "../../beast/handler.hpp"
#include "../../beast/server_options.hpp"
#include "../target.hpp"

#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/string_body.hpp>

namespace embedfs {
inline namespace v1 {
namespace http {
namespace detail {

namespace beast_http = boost::beast::http;
using string_request = beast_http::request<beast_http::string_body>;

// A host with an optional port, as RFC 3986 has them.
constexpr bool is_valid_host(std::string_view text) noexcept {
  const bool bracketed = take_prefix(text, "[");
  const std::string_view name = text.substr(0, text.find(bracketed ? ']' : ':'));
  for (const char c : name) {
    if (!is_unreserved(c) && !is_one_of(c, "%!$&'()*+,;=:")) return false;
  }
  text.remove_prefix(name.size());
  if (bracketed && (name.empty() || !take_prefix(text, "]"))) return false;
  return text.empty() || (text[0] == ':' && text.find_first_not_of("0123456789", 1) == npos);
}

// Turns "GET http://host/a" into "GET /a" with that Host. Every server must accept the first form,
// and a route that looks at the start of the target would miss it. False if that host is not valid.
inline bool to_origin_form(string_request& in) {
  std::string_view rest = from_beast(in.target());
  if (!take_prefix_ignoring_case(rest, "http://") && !take_prefix_ignoring_case(rest, "https://")) {
    return true;
  }
  const std::string_view host = rest.substr(0, rest.find_first_of("/?"));
  if (host.empty() || !is_valid_host(host)) return false;
  in.set(beast_http::field::host, to_beast(host));
  rest.remove_prefix(host.size());
  take_prefix(rest, "/");
  in.target("/" + std::string(rest));
  return true;
}

// Reads one request. It is fed by hand, not through async_read(), which in Boost 1.74 lets a header
// that comes in pieces grow past any limit.
class request_reader {
 public:
  request_reader(const server_options& limits, bool reads_body) : room_(limits.max_header_bytes) {
    parser_.header_limit(limits.max_header_bytes);
    parser_.body_limit(reads_body ? limits.max_body_bytes
                                  : (std::numeric_limits<std::uint64_t>::max)());
  }

  // These take what they can from `input`, and give the status that refuses the request, or 0.
  int read_header(boost::beast::flat_buffer& input) {
    boost::beast::error_code failure;
    const std::size_t used = parser_.put(boost::asio::buffer(input.data(), room_), failure);
    input.consume(used);
    room_ -= used;
    const bool unfinished = failure == beast_http::error::need_more;
    if (failure == beast_http::error::header_limit || (unfinished && input.size() >= room_)) {
      return message().target().empty() ? 414 : 431;
    }
    if (unfinished) return 0;
    if (failure) return refusal_for(failure);
    return check_header();
  }

  int read_body(boost::beast::flat_buffer& input) {
    // Older versions of Beast add trailers to the header, which a proxy would not have checked.
    if (parser_.chunked() && !header_) header_ = message().base();
    boost::beast::error_code failure;
    while (!failure && !has_body() && input.size() != 0) {
      input.consume(parser_.put(input.data(), failure));
    }
    if (header_ && has_body()) message().base() = *header_;
    // What the parser leaves is an unfinished chunk header or trailer.
    if (failure == beast_http::error::need_more) return input.size() > longest_trailer ? 400 : 0;
    return failure ? refusal_for(failure) : 0;
  }

  [[nodiscard]] bool has_header() const { return parser_.is_header_done(); }
  // Also true of a request that has none.
  [[nodiscard]] bool has_body() const { return parser_.is_done(); }
  [[nodiscard]] string_request& message() { return parser_.get(); }

  // Whether the client holds its body back until it is told "100 Continue".
  [[nodiscard]] bool expects_continue() {
    const std::string_view expected = from_beast(message()[beast_http::field::expect]);
    return message().version() >= 11 && equal_ignoring_case(expected, "100-continue");
  }

 private:
  static constexpr std::size_t longest_trailer = std::size_t{8} * 1024;

  static int refusal_for(const boost::beast::error_code& failure) {
    return failure == beast_http::error::body_limit ? 413 : 400;
  }

  int check_header() {
    string_request& in = message();
    std::size_t hosts = 0;
    std::size_t encodings = 0;
    std::string_view encoding;
    for (const auto& line : in) {
      if (line.name() == beast_http::field::host) {
        if (++hosts > 1 || !is_valid_host(from_beast(line.value()))) return 400;
      } else if (line.name() == beast_http::field::transfer_encoding) {
        ++encodings;
        encoding = from_beast(line.value());
      }
    }
    if (hosts == 0 && in.version() >= 11) return 400;
    if (encodings != 0) {
      // Unless chunked comes last, nothing says where the body ends.
      const std::string_view last = trim(encoding.substr(encoding.rfind(',') + 1));
      if (!parser_.chunked() || !equal_ignoring_case(last, "chunked") || in.version() < 11)
        return 400;
      if (encodings > 1 || last != encoding) return 501;
    }
    return to_origin_form(in) ? 0 : 400;
  }

  beast_http::request_parser<beast_http::string_body> parser_;
  std::optional<string_request::header_type> header_;
  std::size_t room_;  // how much longer the header may get
};

}  // namespace detail
}  // namespace http
}  // namespace v1
}  // namespace embedfs

#endif  // EMBEDFS_HTTP_DETAIL_BEAST_REQUEST_READER_HPP
