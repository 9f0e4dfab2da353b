// From a request target to a path that cannot leave the file system.
#ifndef EMBEDFS_HTTP_DETAIL_TARGET_HPP
#define EMBEDFS_HTTP_DETAIL_TARGET_HPP

#include <algorithm>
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
EMBEDFS_LOCAL inline constexpr std::string_view index_suffix = "/index.html";
EMBEDFS_LOCAL inline constexpr std::string_view page_suffix = ".html";

constexpr int hex_value(char c) noexcept {
  if (is_digit(c)) return c - '0';
  return lower(c) >= 'a' && lower(c) <= 'f' ? lower(c) - 'a' + 10 : -1;
}

// The result is one relative path segment, whatever the name holds, and is safe in HTML.
inline std::string percent_escaped(std::string_view name) {
  std::string out;
  constexpr std::string_view digits = "0123456789ABCDEF";
  for (const char c : name) {
    const auto byte = static_cast<unsigned char>(c);
    if (is_unreserved(c)) {
      out += c;
    } else {
      out.append({'%', digits[byte / 16U], digits[byte % 16U]});
    }
  }
  return out;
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
      : mount_point_(without_outer_slashes(mount_point)), refusal_(parse(text)) {}
  target(const target&) = delete;
  target& operator=(const target&) = delete;

  // The status that this target earns without a lookup, or 0. The calls below need it to be 0.
  [[nodiscard]] int refusal() const noexcept { return refusal_; }

  // Decoded, with no dot segments, and valid for an fs.
  [[nodiscard]] std::string_view path() const noexcept {
    return size_ == 0 ? "." : std::string_view(buffer_ + 1, size_ - 1);
  }
  // Were path() a directory, its index page. The view lasts until the next call of either of these.
  [[nodiscard]] std::string_view index_path() noexcept { return with_suffix(index_suffix); }
  // The page for which path() is a clean URL.
  [[nodiscard]] std::string_view page_path() noexcept { return with_suffix(page_suffix); }
  [[nodiscard]] std::string_view query() const noexcept { return query_; }

  // False for "//a", "/./a", "/x/../a", "/%2Fa" and "/%61". They mean "/a" to us, but not to a
  // route that guards that path, so they must not be served.
  [[nodiscard]] bool is_canonical() const noexcept { return canonical_; }

  // The canonical spelling, relative to the one that the client sent.
  [[nodiscard]] std::string canonical_location() const {
    std::string location = depth_ == 0 ? "./" : "";
    for (std::size_t i = 0; i < depth_; ++i) location += "../";
    for (std::string_view names : {mount_point_, std::string_view(buffer_, size_)}) {
      take_prefix(names, "/");
      while (!names.empty()) {
        location += percent_escaped(embedfs::detail::take_element(names)) + '/';
      }
    }
    const bool is_top = mount_point_.empty() && size_ == 0;
    if (!ends_in_slash_ && !is_top) location.pop_back();
    return location;
  }

  // The last name in the target, which for the root is that of the mount point.
  [[nodiscard]] std::string_view name() const noexcept {
    const std::string_view names = size_ == 0 ? mount_point_ : path();
    return names.substr(names.rfind('/') + 1);
  }
  [[nodiscard]] bool ends_in_slash() const noexcept { return ends_in_slash_; }
  [[nodiscard]] bool ends_in_index() const noexcept {
    return !ends_in_slash_ && ends_with({buffer_, size_}, index_suffix);
  }

 private:
  std::string_view with_suffix(std::string_view suffix) noexcept {
    suffix.copy(buffer_ + size_, suffix.size());
    return {buffer_ + 1, size_ - 1 + suffix.size()};
  }

  int parse(std::string_view text) noexcept {
    if (text.size() > longest_target) return 414;
    for (const char c : text) {
      if (c == ' ' || is_control(c)) return 400;
    }
    if (const std::size_t mark = text.find('?'); mark != npos) {
      query_ = text.substr(mark + 1);
      text = text.substr(0, mark);
    }
    if (text.empty() || text[0] != '/' || !decode(text)) return 400;
    depth_ = static_cast<std::size_t>(std::count(text.begin() + 1, text.end(), '/'));

    std::string_view rest(buffer_, size_);
    if (!mount_point_.empty()) {
      rest.remove_prefix(1);
      if (!take_prefix(rest, mount_point_) || !(rest.empty() || rest[0] == '/')) return 404;
    }
    ends_in_slash_ = ends_with(rest, "/");
    clean(rest);
    // Cleaning only removes bytes. Of a canonical path it removes none but the last slash.
    if (size_ + (ends_in_slash_ ? 1 : 0) != rest.size()) canonical_ = false;
    return can_name_an_entry() ? 0 : 404;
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
        if (c == '/' || is_unreserved(c)) canonical_ = false;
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
      } else if (!name.empty() && name != ".") {
        buffer_[size_++] = '/';
        std::memmove(buffer_ + size_, name.data(), name.size());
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

  std::string_view mount_point_;
  std::size_t size_ = 0;
  std::size_t depth_ = 0;  // how many directories down the client takes the target to be
  std::string_view query_;
  bool ends_in_slash_ = false;
  bool canonical_ = true;
  char buffer_[longest_target + index_suffix.size()];
  int refusal_;
};

}  // namespace detail
}  // namespace http
}  // namespace v1
}  // namespace embedfs

#endif  // EMBEDFS_HTTP_DETAIL_TARGET_HPP
