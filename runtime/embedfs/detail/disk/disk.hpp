// This platform's disk_folder, and the way into one.
#ifndef EMBEDFS_DETAIL_DISK_DISK_HPP
#define EMBEDFS_DETAIL_DISK_DISK_HPP

#include <filesystem>
#include <string>
#include <system_error>

#ifdef _WIN32
#include "windows_folder.hpp"
#else
#include "posix_folder.hpp"
#endif

namespace embedfs {
inline namespace v1 {
namespace detail {

// The caller chose `directory`, so links on the way to it are followed.
inline result<folder_ptr> open_disk(const std::filesystem::path& directory, bool create) {
  if (directory.empty()) return failed(std::errc::invalid_argument);
  result<folder_ptr> opened = disk_folder::at(directory);
  if (!create || !is_missing(opened)) return opened;
  std::error_code cause;
  std::filesystem::create_directories(directory, cause);
  if (cause) return error(nullptr, {}, cause);
  return disk_folder::at(directory);
}

// UTF-8 with slashes, whether u8string() gives char or char8_t.
inline std::string to_text(const std::filesystem::path& path) {
  const auto text = path.generic_u8string();
  return {text.begin(), text.end()};
}

inline std::filesystem::path from_text(std::string_view utf8) {
#ifdef __cpp_lib_char8_t
  return std::u8string(utf8.begin(), utf8.end());
#else
  return std::filesystem::u8path(utf8);
#endif
}

}  // namespace detail
}  // namespace v1
}  // namespace embedfs

#endif  // EMBEDFS_DETAIL_DISK_DISK_HPP
