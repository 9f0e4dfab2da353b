// The names of our own files on disk.
#ifndef EMBEDFS_DETAIL_DISK_NAMES_HPP
#define EMBEDFS_DETAIL_DISK_NAMES_HPP

#include <atomic>
#include <cstddef>
#include <cstdio>
#include <string>
#include <string_view>

#include "../core/config.hpp"

namespace embedfs {
inline namespace v1 {
namespace detail {

EMBEDFS_LOCAL inline constexpr std::string_view reserved_prefix = ".embedfs-";
EMBEDFS_LOCAL inline constexpr std::string_view partial_prefix = ".embedfs-partial-";

// Case is ignored, as it is by the disks of macOS and Windows.
constexpr char folded(char c) noexcept {
  return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
}

// `prefix` is in lower case.
constexpr bool begins_with(std::string_view name, std::string_view prefix) noexcept {
  if (name.size() < prefix.size()) return false;
  for (std::size_t i = 0; i < prefix.size(); ++i) {
    if (folded(name[i]) != prefix[i]) return false;
  }
  return true;
}

// `prefix`, then numbers that differ at each call. Another program may still have taken the name.
EMBEDFS_LOCAL inline std::string fresh_name(std::string_view prefix, unsigned long process) {
  static std::atomic<unsigned> serial{0};
  char numbers[40];  // std::to_string has a GNU-unique symbol
  static_cast<void>(std::snprintf(numbers, sizeof numbers, "%lu-%u", process, serial++));
  return std::string(prefix).append(numbers);
}

}  // namespace detail
}  // namespace v1
}  // namespace embedfs

#endif  // EMBEDFS_DETAIL_DISK_NAMES_HPP
