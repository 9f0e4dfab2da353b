// One version of a file in an overlay's store, which an entry and its copies share.
#ifndef EMBEDFS_DETAIL_OVERLAY_SNAPSHOT_HPP
#define EMBEDFS_DETAIL_OVERLAY_SNAPSHOT_HPP

#include <cstddef>
#include <cstdint>
#include <mutex>
#include <string_view>
#include <utility>

#include "layer.hpp"

namespace embedfs {
inline namespace v1 {
namespace detail {

// It opens the file at the first call that needs it. Any thread may call anything.
class snapshot {
 public:
  // `source` and `file` must outlive it.
  snapshot(const layer& source, const item& file) noexcept : source_(source), item_(file) {}

  [[nodiscard]] std::size_t size() {
    const std::lock_guard<std::mutex> lock(mutex_);
    if (bytes_) return bytes_->view().size();
    return static_cast<std::size_t>(file_ ? opened_.size : item_.own.size);
  }

  // Reads a small file whole, and keeps a large one open. `holder` may be null.
  result<void> hold(folder* holder) {
    const std::lock_guard<std::mutex> lock(mutex_);
    if (file_ || bytes_) return {};
    result<file_ptr> file = source_.open(item_, holder);
    const result<file_stat> now = file ? (*file)->stat_now() : file.error();
    if (!now) return now.error();
    if (now->size <= largest_hashed || (*file)->in_memory()) return load(**file);
    file_ = std::move(*file);
    opened_ = *now;
    return {};
  }

  result<blob_ptr> read_all(folder* holder) {
    const std::lock_guard<std::mutex> lock(mutex_);
    if (bytes_) return bytes_;
    const result<file_ptr> file = file_ ? file_ : source_.open(item_, holder);
    const result<void> loaded = file ? load(**file) : file.error();
    if (!loaded) return loaded.error();
    return bytes_;
  }

  result<std::size_t> read_at(char* buffer, std::size_t count, std::uint64_t offset) {
    const result<void> held = hold(nullptr);
    if (!held) return held.error();
    if (const blob_ptr bytes = loaded()) return copy_from(bytes->view(), buffer, count, offset);
    if (offset >= opened_.size) return std::size_t{0};
    result<std::size_t> done = file_->read_at(buffer, count, offset);
    const result<void> same = check_unchanged();
    return same ? done : same.error();
  }

  result<digest> version() {
    const result<void> held = hold(nullptr);
    if (!held) return held.error();
    if (!file_) return loaded()->sha256();
    return sha256({reinterpret_cast<const char*>(&opened_), sizeof opened_});
  }

 private:
  // Two saves of a small file can fall within one tick of the disk's clock, and only its bytes
  // tell those apart. Hashing this many takes well under a millisecond.
  static constexpr std::uint64_t largest_hashed = std::uint64_t{64} * 1024;

  [[nodiscard]] blob_ptr loaded() {
    const std::lock_guard<std::mutex> lock(mutex_);
    return bytes_;
  }

  result<void> load(const open_file& file) {
    result<blob_ptr> bytes = file.read_all(source_.alignment());
    result<void> outcome = bytes ? check_unchanged() : bytes.error();
    if (outcome) bytes_ = std::move(*bytes);
    return outcome;
  }

  // Not by the change time, which also moves when the file loses its name.
  result<void> check_unchanged() const {
    if (!file_) return {};
    const result<file_stat> now = file_->stat_now();
    if (!now) return now.error();
    if (now->size == opened_.size && now->modified == opened_.modified) return {};
    return failed(std::errc::io_error, "file changed while it was being read");
  }

  const layer& source_;
  const item& item_;
  std::mutex mutex_;
  blob_ptr bytes_;
  // Once hold() has succeeded these never change, and need no lock.
  file_ptr file_;
  file_stat opened_;
};

}  // namespace detail
}  // namespace v1
}  // namespace embedfs

#endif  // EMBEDFS_DETAIL_OVERLAY_SNAPSHOT_HPP
