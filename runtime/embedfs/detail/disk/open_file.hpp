// A file that is open for reading, on disk or in memory.
#ifndef EMBEDFS_DETAIL_DISK_OPEN_FILE_HPP
#define EMBEDFS_DETAIL_DISK_OPEN_FILE_HPP

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>
#include <system_error>
#include <utility>

#include "../../result.hpp"
#include "blob.hpp"

namespace embedfs {
inline namespace v1 {
namespace detail {

// Errors of files and folders carry only a cause. The caller adds the operation and the path.
inline error failed(std::errc code, const char* reason = nullptr) noexcept {
  return {nullptr, {}, code, reason};
}

template <class T>
bool is_missing(const result<T>& outcome) noexcept {
  return !outcome && outcome.error().code() == std::errc::no_such_file_or_directory;
}

// What the disk knows of a file. Times are in the disk's finest unit.
struct file_stat {
  std::uint64_t size = 0;
  std::uint64_t device = 0;
  std::uint64_t inode = 0;
  std::uint64_t modified = 0;
  std::uint64_t changed = 0;  // also moves when `cp -p` puts an old modification time back
};

// It stays the same file when its name is removed or given to another. Any thread may read it.
class open_file {
 public:
  open_file() = default;
  open_file(const open_file&) = delete;
  open_file& operator=(const open_file&) = delete;
  virtual ~open_file() = default;

  virtual result<file_stat> stat_now() const = 0;
  // Gives 0 at the end, and may give fewer than `count` bytes before it.
  virtual result<std::size_t> read_some(char* buffer, std::size_t count,
                                        std::uint64_t offset) const = 0;
  // The bytes, for a file that is in memory already.
  [[nodiscard]] virtual blob_ptr in_memory() const { return nullptr; }

  // Gives fewer than `count` bytes only at the end.
  result<std::size_t> read_at(char* buffer, std::size_t count, std::uint64_t offset) const {
    std::size_t done = 0;
    while (done < count) {
      const result<std::size_t> more = read_some(buffer + done, count - done, offset + done);
      if (!more) return more.error();
      if (*more == 0) break;
      done += *more;
    }
    return done;
  }

  result<blob_ptr> read_all(std::size_t alignment) const {
    if (blob_ptr bytes = in_memory()) return bytes;
    const result<file_stat> now = stat_now();
    if (!now) return now.error();
    std::shared_ptr<blob> bytes = blob::make(now->size, alignment);
    if (!bytes) return failed(std::errc::not_enough_memory);
    const result<std::size_t> size = read_at(bytes->data(), bytes->view().size(), 0);
    if (!size) return size.error();
    bytes->shorten(*size);
    return blob_ptr(std::move(bytes));
  }
};

using file_ptr = std::shared_ptr<const open_file>;

}  // namespace detail
}  // namespace v1
}  // namespace embedfs

#endif  // EMBEDFS_DETAIL_DISK_OPEN_FILE_HPP
