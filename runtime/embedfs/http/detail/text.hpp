// The pieces of text handling that HTTP fields share.
#ifndef EMBEDFS_HTTP_DETAIL_TEXT_HPP
#define EMBEDFS_HTTP_DETAIL_TEXT_HPP

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "../../detail/core/config.hpp"

namespace embedfs {
inline namespace v1 {
namespace http {
namespace detail {

inline constexpr std::size_t npos = std::string_view::npos;

constexpr char lower(char c) noexcept {
  return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
}
constexpr bool is_digit(char c) noexcept { return c >= '0' && c <= '9'; }
constexpr bool is_alphanumeric(char c) noexcept {
  return is_digit(c) || (lower(c) >= 'a' && lower(c) <= 'z');
}
constexpr bool is_control(char c) noexcept {
  return static_cast<unsigned char>(c) < 0x20 || c == 0x7f;
}
constexpr bool is_one_of(char c, std::string_view set) noexcept { return set.find(c) != npos; }
// What a URL never needs to escape.
constexpr bool is_unreserved(char c) noexcept {
  return is_alphanumeric(c) || c == '-' || c == '.' || c == '_' || c == '~';
}

// What may name a header.
constexpr bool is_token(std::string_view text) noexcept {
  for (const char c : text) {
    if (!is_alphanumeric(c) && !is_one_of(c, "!#$%&'*+-.^_`|~")) return false;
  }
  return !text.empty();
}

// A tab does not count, since a header's value may hold one.
constexpr bool has_control(std::string_view text) noexcept {
  for (const char c : text) {
    if (is_control(c) && c != '\t') return true;
  }
  return false;
}

constexpr bool equal_ignoring_case(std::string_view a, std::string_view b) noexcept {
  if (a.size() != b.size()) return false;
  for (std::size_t i = 0; i < a.size(); ++i) {
    if (lower(a[i]) != lower(b[i])) return false;
  }
  return true;
}

constexpr bool ends_with(std::string_view text, std::string_view end) noexcept {
  return text.size() >= end.size() && text.substr(text.size() - end.size()) == end;
}

constexpr bool take_prefix(std::string_view& text, std::string_view prefix) noexcept {
  if (text.substr(0, prefix.size()) != prefix) return false;
  text.remove_prefix(prefix.size());
  return true;
}

constexpr bool take_prefix_ignoring_case(std::string_view& text, std::string_view prefix) noexcept {
  if (!equal_ignoring_case(text.substr(0, prefix.size()), prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

constexpr void skip_any_of(std::string_view& text, std::string_view set) noexcept {
  while (!text.empty() && is_one_of(text.front(), set)) text.remove_prefix(1);
}

constexpr std::string_view trim(std::string_view text) noexcept {
  while (!text.empty() && (text.front() == ' ' || text.front() == '\t')) text.remove_prefix(1);
  while (!text.empty() && (text.back() == ' ' || text.back() == '\t')) text.remove_suffix(1);
  return text;
}

// Removes the first item of a list, and the separator after it. Gives the item, trimmed.
constexpr std::string_view take_item(std::string_view& list, char separator) noexcept {
  const std::string_view item = list.substr(0, list.find(separator));
  list.remove_prefix(item.size() < list.size() ? item.size() + 1 : item.size());
  return trim(item);
}

// A field value built with no heap. What does not fit is dropped.
template <std::size_t Capacity>
class short_text {
 public:
  short_text& operator<<(std::string_view text) noexcept {
    size_ += text.copy(text_ + size_, Capacity - size_);
    return *this;
  }
  short_text& operator<<(std::uint64_t number) noexcept {
    // std::to_chars has a GNU-unique symbol, which keeps a plugin from being unloaded.
    char digits[20]{};
    std::size_t first = sizeof digits;
    do {
      digits[--first] = static_cast<char>('0' + number % 10);
      number /= 10;
    } while (number != 0);
    return *this << std::string_view(digits + first, sizeof digits - first);
  }
  [[nodiscard]] std::string_view view() const noexcept { return {text_, size_}; }

 private:
  std::size_t size_ = 0;
  char text_[Capacity]{};
};

}  // namespace detail
}  // namespace http
}  // namespace v1
}  // namespace embedfs

#endif  // EMBEDFS_HTTP_DETAIL_TEXT_HPP
