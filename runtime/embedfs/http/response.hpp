// embedfs::http::response: a status, headers, and a body made of views.
#ifndef EMBEDFS_HTTP_RESPONSE_HPP
#define EMBEDFS_HTTP_RESPONSE_HPP

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "detail/text.hpp"
#include "options.hpp"

namespace embedfs {
inline namespace v1 {
namespace http {

namespace detail {

class response_builder;
class body_builder;

using entity_tag = short_text<64>;
using range_text = short_text<72>;

}  // namespace detail

// A range of std::string_view to send in order: often just one. The
// bytes stay valid as long as any copy of the body does, and copying it copies none of them.
class body {
 public:
  body() noexcept = default;

  [[nodiscard]] const std::string_view* begin() const noexcept {
    return pieces_ != nullptr ? pieces_->data() : &only_;
  }
  [[nodiscard]] const std::string_view* end() const noexcept {
    return begin() + (pieces_ != nullptr ? pieces_->size() : only_.empty() ? 0 : 1);
  }

  // In bytes.
  [[nodiscard]] std::size_t size() const noexcept {
    std::size_t total = unread_;
    for (const std::string_view piece : *this) total += piece.size();
    return total;
  }
  [[nodiscard]] bool empty() const noexcept { return begin() == end() && unread_ == 0; }

  // What to write next once `offset` bytes are sent: the rest of that piece, or nothing at the end.
  [[nodiscard]] std::string_view from(std::size_t offset) const noexcept {
    for (const std::string_view piece : *this) {
      if (offset < piece.size()) return piece.substr(offset);
      offset -= piece.size();
    }
    return {};
  }

  // A copy, in one piece.
  [[nodiscard]] std::string str() const {
    std::string text;
    for (const std::string_view piece : *this) text.append(piece);
    return text;
  }

 private:
  friend detail::body_builder;

  std::string_view only_;
  const std::vector<std::string_view>* pieces_ = nullptr;
  std::shared_ptr<const void> owner_;  // null for bytes in the binary
  // The size of a streamed body, which has no pieces, and which only our own adapters get.
  std::size_t unread_ = 0;
};

// It may outlive the request and the file_server.
class response {
 public:
  [[nodiscard]] int status() const noexcept { return status_; }

  // Calls `visit(name, value)` with two std::string_view for each header.
  template <class Visit>
  void for_each_header(Visit&& visit) const {
    const auto offer = [&](std::string_view name, std::string_view value) {
      if (!value.empty()) visit(name, value);
    };
    offer("Content-Type", content_type_);
    offer("Content-Length", content_length_.view());
    offer("Content-Encoding", content_encoding_);
    offer("Content-Range", content_range_.view());
    offer("Accept-Ranges", status_ < 300 && !tag_.view().empty() ? "bytes" : "");
    offer("ETag", tag_.view());
    offer("Cache-Control", cache_control_);
    offer("Vary", vary_.view());
    offer("Location", location_);
    offer("Allow", status_ == 405 ? "GET, HEAD" : "");
    if (options_ == nullptr) return;
    for (const http::header& extra : options_->headers) {
      if (!detail::equal_ignoring_case(extra.name, "Cache-Control")) offer(extra.name, extra.value);
    }
  }

  // The first header of that name, or an empty view. It lasts as long as this object stays put.
  [[nodiscard]] std::string_view header(std::string_view name) const noexcept {
    std::string_view found;
    for_each_header([&](std::string_view candidate, std::string_view value) {
      if (found.empty() && detail::equal_ignoring_case(candidate, name)) found = value;
    });
    return found;
  }

  // Empty for HEAD, whose Content-Length is still that of a GET.
  [[nodiscard]] const http::body& body() const& noexcept { return body_; }
  [[nodiscard]] http::body body() && noexcept { return std::move(body_); }

 private:
  friend detail::response_builder;

  int status_ = 200;
  std::string_view content_type_;
  std::string_view content_encoding_;
  std::string_view cache_control_ = "no-cache";
  detail::short_text<40> vary_;
  detail::short_text<20> content_length_;
  detail::range_text content_range_;
  detail::entity_tag tag_;
  std::string location_;
  http::body body_;
  std::shared_ptr<const std::string> multipart_type_;
  std::shared_ptr<const options> options_;  // null unless some header comes from there
};

}  // namespace http
}  // namespace v1
}  // namespace embedfs

#endif  // EMBEDFS_HTTP_RESPONSE_HPP
