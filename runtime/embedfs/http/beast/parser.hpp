// Beast's parser, made to fill an embedfs request with views instead of a message with copies.
#ifndef EMBEDFS_HTTP_BEAST_PARSER_HPP
#define EMBEDFS_HTTP_BEAST_PARSER_HPP

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>

#include "handler.hpp"

#include <boost/beast/http/basic_parser.hpp>
#include <boost/version.hpp>

namespace embedfs {
inline namespace v1 {
namespace http {
namespace detail {

// Parses the header at the start of some text, and never a body.
class header_parser final : public boost::beast::http::basic_parser<true> {
 public:
  header_parser(std::string_view input, std::uint32_t limit) : input_(input) {
    header_limit(limit);
    skip(true);
    used_ = put(boost::asio::const_buffer(input.data(), input.size()), failure_);
  }

  [[nodiscard]] bool needs_more() const noexcept {
    return failure_ == boost::beast::http::error::need_more;
  }
  // The status to send when parsed() is null and no more input is allowed.
  [[nodiscard]] int refusal() const noexcept {
    if (!needs_more() && failure_ != boost::beast::http::error::header_limit) return 400;
    return request_ ? 431 : 414;
  }
  // Null unless the header is whole and sound. RFC 9112 wants exactly one Host from HTTP/1.1.
  [[nodiscard]] const request* parsed() const noexcept {
    const bool sound = !failure_ && (hosts_ == 1 || (hosts_ == 0 && old_version_));
    return sound && request_ ? &*request_ : nullptr;
  }
  [[nodiscard]] std::size_t used() const noexcept { return used_; }
  [[nodiscard]] bool is_http_1_0() const noexcept { return old_version_; }
  // A body is never read, so what follows one cannot be told from it.
  [[nodiscard]] bool reusable() const { return keep_alive() && !has_body_; }

 private:
  using text = boost::beast::string_view;
  using code = boost::beast::error_code;
  using name_code = boost::beast::http::field;

  void on_request_impl(boost::beast::http::verb, text method, text target, int version,
                       code&) override {
    request_.emplace(from_beast(method), from_beast(target));
    old_version_ = version < 11;
  }

  void on_field_impl(name_code known, text name, text value, code& failure) override {
    // Beast unfolds a value of several lines into a buffer that is gone after this call. RFC 9112
    // lets a server refuse those.
    const std::less<> before;
    if (!value.empty() && (before(value.data(), input_.data()) ||
                           !before(value.data(), input_.data() + input_.size()))) {
      failure = boost::beast::http::error::bad_obs_fold;
    } else if (known == name_code::host) {
      ++hosts_;
    } else if (known == name_code::transfer_encoding || known == name_code::content_length) {
      has_body_ = has_body_ || known == name_code::transfer_encoding || value != "0";
    } else if (request_) {
      request_->add_header(from_beast(name), from_beast(value));
    }
  }

  void on_response_impl(int, text, int, code&) override {}
  void on_header_impl(code&) override {}
  void on_body_init_impl(const boost::optional<std::uint64_t>&, code&) override {}
  std::size_t on_body_impl(text, code&) override { return 0; }
  void on_chunk_header_impl(std::uint64_t, text, code&) override {}
  std::size_t on_chunk_body_impl(std::uint64_t, text, code&) override { return 0; }
  void on_finish_impl(code&) override {}
#if BOOST_VERSION >= 109000
  void on_trailer_field_impl(name_code, text, text, code&) override {}
#endif

  std::string_view input_;
  code failure_;
  std::size_t used_ = 0;
  std::optional<request> request_;
  unsigned hosts_ = 0;
  bool old_version_ = false;
  bool has_body_ = false;
};

}  // namespace detail
}  // namespace http
}  // namespace v1
}  // namespace embedfs

#endif  // EMBEDFS_HTTP_BEAST_PARSER_HPP
