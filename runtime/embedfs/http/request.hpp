// embedfs::http::request: what a file_server needs to know of a request.
#ifndef EMBEDFS_HTTP_REQUEST_HPP
#define EMBEDFS_HTTP_REQUEST_HPP

#include <cstddef>
#include <string>
#include <string_view>
#include <type_traits>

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
EMBEDFS_LOCAL inline constexpr std::string_view field_names[] = {
    "accept", "accept-encoding", "if-match", "if-none-match", "if-range", "range", "sec-fetch-mode",
};
inline constexpr std::size_t field_count = sizeof field_names / sizeof field_names[0];

// A text argument, and whether it dies at the end of the caller's statement.
struct text_argument {
  template <class Text, class = std::enable_if_t<std::is_convertible_v<Text&, std::string_view>>>
  text_argument(Text&& text)
      : view(text),
        is_temporary(!std::is_lvalue_reference_v<Text> && !std::is_pointer_v<Text> &&
                     !std::is_same_v<std::remove_cv_t<Text>, std::string_view>) {}
  text_argument(const char* text, std::size_t size) noexcept : view(text, size) {}

  std::string_view view;
  bool is_temporary = false;
};

// A view of the caller's text, or a copy where a view will not do.
class held_text {
 public:
  // Repeated lines of a header are joined by commas.
  void add(std::string_view text, bool is_temporary) {
    if (text.empty()) return;
    if (!view().empty()) {
      if (copy_.empty()) copy_ = viewed_;
      copy_.append(", ").append(text);
    } else if (is_temporary) {
      copy_ = text;
    } else {
      viewed_ = text;
    }
  }
  [[nodiscard]] std::string_view view() const noexcept { return copy_.empty() ? viewed_ : copy_; }

 private:
  std::string_view viewed_;
  std::string copy_;
};

// What one of our own adapters asks of a response.
struct adapter_needs {
  // It takes a streamed body.
  bool streaming = false;
  // Its server encodes errors itself, and leaves their bodies out for HEAD. So it needs them as for
  // a GET that accepts no encoding, and not streamed.
  bool plain_errors = false;
};

}  // namespace detail

// It views the text that it is given, which must last until file_server::respond() returns. A
// temporary string is copied.
class request {
 public:
  // `target` is as the client sent it: still percent-encoded, and with its query.
  request(detail::text_argument method, detail::text_argument target,
          detail::adapter_needs needs = {})
      : needs_(needs) {
    method_.add(method.view, method.is_temporary);
    target_.add(target.view, target.is_temporary);
  }

  // Pass every header; those that do not matter are ignored.
  request& add_header(std::string_view name, detail::text_argument value) {
    for (std::size_t i = 0; i < detail::field_count; ++i) {
      if (detail::equal_ignoring_case(name, detail::field_names[i])) {
        fields_[i].add(detail::trim(value.view), value.is_temporary);
        break;
      }
    }
    return *this;
  }

  [[nodiscard]] std::string_view method() const noexcept { return method_.view(); }
  [[nodiscard]] std::string_view target() const noexcept { return target_.view(); }
  [[nodiscard]] detail::adapter_needs needs() const noexcept { return needs_; }
  // Empty for a field that is absent.
  [[nodiscard]] std::string_view operator[](detail::field which) const noexcept {
    return fields_[static_cast<std::size_t>(which)].view();
  }

 private:
  detail::held_text method_;
  detail::held_text target_;
  detail::held_text fields_[detail::field_count];
  detail::adapter_needs needs_;
};

}  // namespace http
}  // namespace v1
}  // namespace embedfs

#endif  // EMBEDFS_HTTP_REQUEST_HPP
