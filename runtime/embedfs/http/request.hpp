// embedfs::http::request: what a file_server needs to know of a request.
#ifndef EMBEDFS_HTTP_REQUEST_HPP
#define EMBEDFS_HTTP_REQUEST_HPP

#include <cstddef>
#include <string>
#include <string_view>

#include "detail/text.hpp"

namespace embedfs {
inline namespace v1 {
namespace http {

namespace detail {

// The fields that can change a response.
enum class field : unsigned char {
  accept,
  accept_encoding,
  if_match,
  if_none_match,
  if_range,
  range,
  sec_fetch_mode,
};
inline constexpr std::string_view field_names[] = {
    "accept", "accept-encoding", "if-match", "if-none-match", "if-range", "range", "sec-fetch-mode",
};
inline constexpr std::size_t field_count = sizeof field_names / sizeof field_names[0];

}  // namespace detail

// It views the text that it is given, which must last until file_server::respond() returns.
class request {
 public:
  // `target` is as the client sent it: still percent-encoded, and with its query.
  request(std::string_view method, std::string_view target) noexcept
      : method_(method), target_(target) {}

  // Pass every header; those that do not matter are ignored. Allocates only to join a repeated one.
  request& add_header(std::string_view name, std::string_view value) {
    for (std::size_t i = 0; i < detail::field_count; ++i) {
      if (detail::equal_ignoring_case(name, detail::field_names[i])) {
        fields_[i].add(detail::trim(value));
        break;
      }
    }
    return *this;
  }

  [[nodiscard]] std::string_view method() const noexcept { return method_; }
  [[nodiscard]] std::string_view target() const noexcept { return target_; }
  // Empty for a field that is absent.
  [[nodiscard]] std::string_view operator[](detail::field which) const noexcept {
    const lines& found = fields_[static_cast<std::size_t>(which)];
    return found.joined.empty() ? found.first : found.joined;
  }

 private:
  struct lines {
    std::string_view first;
    std::string joined;

    void add(std::string_view line) {
      if (first.empty()) {
        first = line;
      } else if (!line.empty()) {
        if (joined.empty()) joined = first;
        joined.append(", ").append(line);
      }
    }
  };

  std::string_view method_;
  std::string_view target_;
  lines fields_[detail::field_count];
};

}  // namespace http
}  // namespace v1
}  // namespace embedfs

#endif  // EMBEDFS_HTTP_REQUEST_HPP
