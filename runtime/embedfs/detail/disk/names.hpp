// Which names the build embeds. The generator's names.py has the same rules.
#ifndef EMBEDFS_DETAIL_DISK_NAMES_HPP
#define EMBEDFS_DETAIL_DISK_NAMES_HPP

#include <cstddef>
#include <initializer_list>
#include <string>
#include <string_view>

#include "../core/path.hpp"

namespace embedfs {
inline namespace v1 {
namespace detail {

// Starts the names of our own files on disk.
inline constexpr std::string_view reserved_prefix = ".embedfs-";
inline constexpr std::string_view removed_prefix = ".embedfs-removed-";
inline constexpr std::string_view temporary_prefix = ".embedfs-partial-";

// Case is ignored, as it is by the disks of macOS and Windows.
constexpr char folded(char c) noexcept {
  return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
}
inline std::string folded(std::string_view path) {
  std::string lower(path);
  for (char& c : lower) c = folded(c);
  return lower;
}

// `prefix` is in lower case.
constexpr bool begins_with(std::string_view name, std::string_view prefix) noexcept {
  if (name.size() < prefix.size()) return false;
  for (std::size_t i = 0; i < prefix.size(); ++i) {
    if (folded(name[i]) != prefix[i]) return false;
  }
  return true;
}

// For a name that valid_path() accepts.
constexpr bool storable_name(std::string_view name) noexcept {
  for (std::string_view rest = name; !rest.empty();) {
    const char32_t point = take_code_point(rest);
    if (point < 0x20 || (point >= 0x7f && point < 0xa0) || point == '\\') return false;
  }
  return !begins_with(name, reserved_prefix);
}

// Whether a walk by the build passes over this name. `all` is the pattern's "all:".
constexpr bool left_out(std::string_view name, bool all) noexcept {
  if (!all && (name[0] == '.' || name[0] == '_')) return true;
  for (const std::string_view known :
       {".git", ".hg", ".svn", ".bzr", ".env", ".netrc", ".npmrc", ".pypirc", ".htpasswd",
        ".git-credentials", "id_rsa", "id_ecdsa", "id_ed25519", ".ssh", ".aws"}) {
    if (name.size() == known.size() && begins_with(name, known)) return true;
  }
  return begins_with(name, ".env.");
}

}  // namespace detail
}  // namespace v1
}  // namespace embedfs

#endif  // EMBEDFS_DETAIL_DISK_NAMES_HPP
