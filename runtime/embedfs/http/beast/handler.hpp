// embedfs::http::handle: a Beast request in, a Beast response out.
#ifndef EMBEDFS_HTTP_BEAST_HANDLER_HPP
#define EMBEDFS_HTTP_BEAST_HANDLER_HPP

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>  // Boost 1.74 uses std::exchange without including this

#include <boost/asio/buffer.hpp>
#include <boost/beast/core/error.hpp>
#include <boost/beast/http/message.hpp>
#include <boost/optional.hpp>

#include "../../http.hpp"
#include "../detail/body_builder.hpp"
#include "../detail/date.hpp"

namespace embedfs {
inline namespace v1 {
namespace http {

namespace detail {

inline std::string_view from_beast(boost::beast::string_view text) noexcept {
  return {text.data(), text.size()};
}
inline boost::beast::string_view to_beast(std::string_view text) noexcept {
  return {text.data(), text.size()};
}

}  // namespace detail

// A Beast Body that is written straight from where its bytes lie.
struct beast_body {
  using value_type = body;

  static std::uint64_t size(const body& bytes) noexcept { return bytes.size(); }

  class writer {
   public:
    using const_buffers_type = boost::asio::const_buffer;

    template <bool IsRequest, class Fields>
    writer(const boost::beast::http::header<IsRequest, Fields>&, const body& bytes) noexcept
        : bytes_(bytes), size_(bytes.size()) {}

    static void init(boost::beast::error_code& failure) noexcept { failure = {}; }

    boost::optional<std::pair<const_buffers_type, bool>> get(boost::beast::error_code& failure) {
      failure = {};
      if (offset_ == size_) return boost::none;
      result<body> next = detail::body_builder::piece_from(bytes_, offset_);
      if (!next) {
        failure = make_error_code(boost::system::errc::io_error);
        return boost::none;
      }
      piece_ = *std::move(next);
      offset_ += piece_.size();
      return {{const_buffers_type(piece_.from(0).data(), piece_.size()), offset_ != size_}};
    }

   private:
    const body& bytes_;
    std::size_t size_;
    std::size_t offset_ = 0;
    body piece_;  // the one that Beast is writing
  };
};

// The response is ready to write. Do not call prepare_payload(): it would spoil the Content-Length
// of a HEAD or a 304.
template <class Body, class Fields>
boost::beast::http::response<beast_body> handle(const file_server& files,
                                                const boost::beast::http::request<Body, Fields>& in,
                                                std::string_view mount_point = "/",
                                                detail::adapter_needs needs = {}) {
  using detail::from_beast;
  using detail::to_beast;
  request asked(from_beast(in.method_string()), from_beast(in.target()), needs);
  for (const auto& line : in) {
    asked.add_header(from_beast(line.name_string()), from_beast(line.value()));
  }
  response answer = files.respond(asked, mount_point);

  boost::beast::http::response<beast_body> out;
  out.version(in.version());
  out.result(static_cast<unsigned>(answer.status()));
  answer.for_each_header([&](std::string_view name, std::string_view value) {
    out.insert(to_beast(name), to_beast(value));
  });
  out.set(boost::beast::http::field::date, to_beast(detail::current_date()));
  out.keep_alive(in.keep_alive());
  out.body() = std::move(answer).body();
  return out;
}

}  // namespace http
}  // namespace v1
}  // namespace embedfs

#endif  // EMBEDFS_HTTP_BEAST_HANDLER_HPP
