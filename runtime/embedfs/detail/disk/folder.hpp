// One open directory, on disk or in memory. Every call takes a single name and none follows a
// link, so nothing built on this can be led outside the directory that it started from.
#ifndef EMBEDFS_DETAIL_DISK_FOLDER_HPP
#define EMBEDFS_DETAIL_DISK_FOLDER_HPP

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

#include "../../result.hpp"
#include "blob.hpp"

namespace embedfs {
inline namespace v1 {
namespace detail {

enum class kind : unsigned char { none, file, directory, link, other };

struct status {
  kind type = kind::none;
  unsigned mode = 0;
  std::uint64_t size = 0;
  std::int64_t mod_time = 0;
};

struct write_rules {
  bool replace;  // otherwise a name that is taken is an error
  bool durable;  // the bytes reach the device before they get their name
};

class folder;
using folder_ptr = std::shared_ptr<folder>;

// Errors carry only a code: the caller knows the operation and the whole path.
class folder {
 public:
  folder() = default;
  folder(const folder&) = delete;
  folder& operator=(const folder&) = delete;
  virtual ~folder() = default;

  // A missing name is kind::none, not an error.
  virtual result<status> look(const std::string& name) = 0;
  virtual result<std::vector<std::string>> names() = 0;
  virtual result<folder_ptr> enter(const std::string& name, bool create) = 0;
  virtual result<blob_ptr> read(const std::string& name, std::size_t alignment) = 0;
  // Atomic: the name never shows part of the bytes.
  virtual result<void> write(const std::string& name, std::string_view bytes,
                             write_rules rules) = 0;
  // Takes a file, a link or an empty directory. A missing name is no error.
  virtual result<void> erase(const std::string& name) = 0;
};

inline error failed(std::errc code) noexcept { return {nullptr, {}, code}; }

template <class T>
bool is_missing(const result<T>& outcome) noexcept {
  return !outcome && outcome.error().code() == std::errc::no_such_file_or_directory;
}

}  // namespace detail
}  // namespace v1
}  // namespace embedfs

#endif  // EMBEDFS_DETAIL_DISK_FOLDER_HPP
