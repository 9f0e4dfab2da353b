// From a request target to a path that cannot leave the file system.
#ifndef EMBEDFS_HTTP_DETAIL_TARGET_HPP
#define EMBEDFS_HTTP_DETAIL_TARGET_HPP

#include <cstddef>
#include <cstring>
#include <string>
#include <string_view>

#include "../../detail/core/path.hpp"
#include "text.hpp"

namespace embedfs {
inline namespace v1 {
namespace http {
namespace detail {

inline constexpr std::size_t longest_target = 8192;
inline constexpr std::string_view index_suffix = "/index.html";

constexpr int hex_value(char c) noexcept {
  if (is_digit(c)) return c - '0';
  return lower(c) >= 'a' && lower(c) <= 'f' ? lower(c) - 'a' + 10 : -1;
}

// The result is one relative path segment, whatever the name holds, and is safe in HTML.
inline void append_percent_escaped(std::string& out, std::string_view name) {
  constexpr std::string_view digits = "0123456789ABCDEF";
  for (const char c : name) {
    const auto byte = static_cast<unsigned char>(c);
    if (is_alphanumeric(c) || is_one_of(c, "-._~")) {
      out += c;
    } else {
      out.append({'%', digits[byte / 16U], digits[byte % 16U]});
    }
  }
}

// "app", "/app" and "/app/" are the same mount point.
constexpr std::string_view without_outer_slashes(std::string_view prefix) noexcept {
  while (take_prefix(prefix, "/")) {
  }
  while (ends_with(prefix, "/")) prefix.remove_suffix(1);
  return prefix;
}

// It holds its own buffer, so that parsing needs no heap.
class target {
 public:
  target(std::string_view text, std::string_view mount_point) noexcept
      : refusal_(parse(text, without_outer_slashes(mount_point))) {}
  target(const target&) = delete;
  target& operator=(const target&) = delete;

  // The status that this target earns without a lookup, or 0. The calls below need it to be 0.
  [[nodiscard]] int refusal() const noexcept { return refusal_; }

  // Decoded, with no dot segments, and valid for an fs.
  [[nodiscard]] std::string_view path() const noexcept {
    return size_ == 0 ? "." : std::string_view(buffer_ + 1, size_ - 1);
  }
  // The path of the index page, were path() a directory.
  [[nodiscard]] std::string_view index_path() const noexcept {
    return {buffer_ + 1, size_ - 1 + index_suffix.size()};
  }
  [[nodiscard]] std::string_view query() const noexcept { return query_; }

  // These describe the path as the client spelt it, since relative redirects start from there.
  [[nodiscard]] std::string_view last_segment() const noexcept { return last_segment_; }
  [[nodiscard]] bool ends_in_slash() const noexcept { return ends_in_slash_; }
  [[nodiscard]] bool ends_in_index() const noexcept { return ends_in_index_; }

 private:
  int parse(std::string_view text, std::string_view mount_point) noexcept {
    if (text.size() > longest_target) return 414;
    for (const char c : text) {
      if (c == ' ' || is_control(c)) return 400;
    }
    if (const std::size_t mark = text.find('?'); mark != npos) {
      query_ = text.substr(mark + 1);
      text = text.substr(0, mark);
    }
    // RFC 9112 has every server accept the form that is sent to proxies.
    if (take_prefix_ignoring_case(text, "http://") || take_prefix_ignoring_case(text, "https://")) {
      const std::size_t slash = text.find('/');
      text = slash == npos ? "/" : text.substr(slash);
    }
    if (text.empty() || text[0] != '/' || !decode(text)) return 400;

    std::string_view rest(buffer_, size_);
    if (!mount_point.empty()) {
      rest.remove_prefix(1);
      if (!take_prefix(rest, mount_point) || !(rest.empty() || rest[0] == '/')) return 404;
      last_segment_ = mount_point.substr(mount_point.rfind('/') + 1);
    }
    ends_in_slash_ = ends_with(rest, "/");
    ends_in_index_ = ends_with(rest, index_suffix);
    clean(rest);
    index_suffix.copy(buffer_ + size_, index_suffix.size());
    return ends_in_index_ || can_name_an_entry() ? 0 : 404;
  }

  bool decode(std::string_view text) noexcept {
    std::size_t size = 0;
    for (std::size_t i = 0; i < text.size(); ++i) {
      char c = text[i];
      if (c == '%') {
        if (text.size() - i < 3) return false;
        const int high = hex_value(text[++i]);
        const int low = hex_value(text[++i]);
        if (high < 0 || low < 0) return false;
        c = static_cast<char>(high * 16 + low);
      }
      buffer_[size++] = c;
    }
    size_ = size;
    return true;
  }

  // Rewrites the buffer, in which `rest` lies, as "/a/b". It never writes ahead of what it has
  // read.
  void clean(std::string_view rest) noexcept {
    size_ = 0;
    while (!rest.empty()) {
      const std::string_view name = embedfs::detail::take_element(rest);
      if (name == "..") {
        while (size_ > 0 && buffer_[--size_] != '/') {
        }
        last_segment_ = "..";
      } else if (name == ".") {
        last_segment_ = ".";
      } else if (!name.empty()) {
        buffer_[size_++] = '/';
        std::memmove(buffer_ + size_, name.data(), name.size());
        last_segment_ = {buffer_ + size_, name.size()};
        size_ += name.size();
      }
    }
  }

  // No embedded name holds these bytes, and a disk under an overlay could misread them.
  [[nodiscard]] bool can_name_an_entry() const noexcept {
    for (const char c : path()) {
      if (c == '\\' || is_control(c)) return false;
    }
    return embedfs::detail::valid_path(path());
  }

  std::size_t size_ = 0;
  std::string_view query_;
  std::string_view last_segment_;
  bool ends_in_slash_ = false;
  bool ends_in_index_ = false;
  char buffer_[longest_target + index_suffix.size()];
  int refusal_;
};

}  // namespace detail
}  // namespace http
}  // namespace v1
}  // namespace embedfs

#endif  // EMBEDFS_HTTP_DETAIL_TARGET_HPP
