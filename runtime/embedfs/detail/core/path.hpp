// The one path syntax: UTF-8 names joined by slashes, or "." for the root.
#ifndef EMBEDFS_DETAIL_CORE_PATH_HPP
#define EMBEDFS_DETAIL_CORE_PATH_HPP

#include <cstddef>
#include <string_view>

namespace embedfs {
inline namespace v1 {
namespace detail {

inline constexpr char32_t bad_code_point = 0xffffffff;

// Removes one code point from the front of a non-empty `text`, or one byte if it is not UTF-8.
constexpr char32_t take_code_point(std::string_view& text) noexcept {
  const auto lead = static_cast<unsigned char>(text[0]);
  text.remove_prefix(1);
  if (lead < 0x80) return lead;
  const std::size_t more = lead < 0xe0 ? 1 : lead < 0xf0 ? 2 : 3;
  if (lead < 0xc2 || lead > 0xf4 || text.size() < more) return bad_code_point;
  char32_t point = lead & (0x3fU >> more);
  for (std::size_t i = 0; i < more; ++i) {
    const auto next = static_cast<unsigned char>(text[i]);
    if ((next & 0xc0) != 0x80) return bad_code_point;
    point = point << 6 | (next & 0x3fU);
  }
  const char32_t least = more == 1 ? 0x80 : more == 2 ? 0x800 : 0x10000;
  if (point < least || point > 0x10ffff || (point >= 0xd800 && point < 0xe000)) {
    return bad_code_point;
  }
  text.remove_prefix(more);
  return point;
}

// Removes the first element of `path`, and the slash after it.
constexpr std::string_view take_element(std::string_view& path) noexcept {
  std::size_t size = 0;
  while (size < path.size() && path[size] != '/') ++size;
  const std::string_view element(path.data(), size);
  path.remove_prefix(size < path.size() ? size + 1 : size);
  return element;
}

constexpr std::string_view last_element(std::string_view path) noexcept {
  path.remove_prefix(path.rfind('/') + 1);
  return path;
}

// "." for a path of one element.
constexpr std::string_view parent_path(std::string_view path) noexcept {
  const std::size_t slash = path.rfind('/');
  return slash == std::string_view::npos ? "." : std::string_view(path.data(), slash);
}

constexpr bool is_utf8(std::string_view text) noexcept {
  while (!text.empty()) {
    if (take_code_point(text) == bad_code_point) return false;
  }
  return true;
}

constexpr bool is_root(std::string_view path) noexcept {
  return path.size() == 1 && path[0] == '.';
}

// Go's fs.ValidPath.
constexpr bool valid_path(std::string_view path) noexcept {
  if (is_root(path)) return true;
  if (path.empty() || path.back() == '/') return false;
  while (!path.empty()) {
    const std::string_view name = take_element(path);
    const bool only_dots =
        name.empty() || (name.size() <= 2 && name[0] == '.' && name.back() == '.');
    if (only_dots || !is_utf8(name)) return false;
  }
  return true;
}

// Why no embedded file can have this path, in words for the programmer; null if one can.
constexpr const char* fault_in_form(std::string_view path) noexcept {
  if (path.empty()) return R"(the path is empty; the root is ".")";
  if (!is_utf8(path)) return "a path must be UTF-8";
  if (path.find('\\') != std::string_view::npos)
    return "a path has slashes, not backslashes; see embedfs::clean";
  if (path[0] == '/') return "a path may not start with a slash; see embedfs::clean";
  if (path.back() == '/') return "a path may not end with a slash; see embedfs::clean";
  if (valid_path(path)) return nullptr;
  return R"(a path may not have an empty, "." or ".." element; see embedfs::clean)";
}

}  // namespace detail
}  // namespace v1
}  // namespace embedfs

#endif  // EMBEDFS_DETAIL_CORE_PATH_HPP
