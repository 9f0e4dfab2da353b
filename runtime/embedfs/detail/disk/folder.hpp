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
#include "open_file.hpp"

namespace embedfs {
inline namespace v1 {
namespace detail {

// How often a step is tried when another writer removes a file in the middle of it.
inline constexpr int most_tries = 8;

enum class kind : unsigned char { none, file, directory, link, other };

struct status {
  kind type = kind::none;
  unsigned mode = 0;
  std::uint64_t size = 0;
  std::int64_t mod_time = 0;
};

struct write_rules {
  bool replace = false;     // otherwise a name that is taken is an error
  bool durable = false;     // the bytes reach the device before they get their name
  bool executable = false;  // whoever may read the file may also run it
};

class folder;
using folder_ptr = std::shared_ptr<folder>;

class folder {
 public:
  folder() = default;
  folder(const folder&) = delete;
  folder& operator=(const folder&) = delete;
  virtual ~folder() = default;

  // A missing name is kind::none, not an error.
  virtual result<status> look(const std::string& name) = 0;
  // For a name that look() found: whether that is only another spelling of the file's name, as
  // "ENV~1" is of ".env" on Windows, and "ADMIN" is of "admin" on any disk that ignores case.
  virtual result<bool> is_alias(const std::string& name) = 0;
  virtual result<std::vector<std::string>> names() = 0;
  virtual result<folder_ptr> enter(const std::string& name, bool create) = 0;
  virtual result<file_ptr> open(const std::string& name) = 0;
  // Atomic: the name never shows part of the bytes.
  virtual result<void> write(const std::string& name, std::string_view bytes,
                             write_rules rules) = 0;
  // Takes a file, a link or an empty directory. A missing name is no error.
  virtual result<void> erase(const std::string& name) = 0;
  // These do nothing where there are no execute bits, or no partial files.
  virtual result<void> make_executable(const std::string& /*name*/) { return {}; }
  virtual void clear_partial_files() {}
};

}  // namespace detail
}  // namespace v1
}  // namespace embedfs

#endif  // EMBEDFS_DETAIL_DISK_FOLDER_HPP
