// embedfs::file: an open file or directory.
#ifndef EMBEDFS_FILE_HPP
#define EMBEDFS_FILE_HPP

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "detail/core/ranges.hpp"
#include "entry.hpp"
#include "result.hpp"

namespace embedfs {
inline namespace v1 {

// What a seek's offset counts from.
enum class whence : unsigned char { start, current, end };

// The open file of any file system. Contents is what Entry::read() gives: a view, or a handle that
// converts to one.
template <class Entry, class Contents>
class basic_file {
 public:
  static result<basic_file> open(const result<Entry>& found) {
    if (!found) return found.error();
    if (found->is_dir()) return basic_file(*found, Contents(), detail::steps::first_child(*found));
    result<Contents> contents = found->read();
    if (!contents) return contents.error();
    return basic_file(*found, std::move(*contents), Entry());
  }

  [[nodiscard]] Entry stat() const { return entry_; }

  // Copies up to `count` bytes and moves past them. Gives how many: 0 at the end.
  result<std::size_t> read(void* buffer, std::size_t count) {
    result<std::size_t> done = read_at(buffer, count, position_);
    if (done) position_ += static_cast<std::int64_t>(*done);
    return done;
  }

  // Copies from `offset` and leaves the position alone. Fewer than `count` bytes means the end.
  result<std::size_t> read_at(void* buffer, std::size_t count, std::int64_t offset) const {
    if (entry_.is_dir()) return is_a_directory("read");
    if (offset < 0 || offset > size()) {
      return error("read", entry_.path(), std::errc::invalid_argument);
    }
    return detail::copy_from(contents_, static_cast<char*>(buffer), count,
                             static_cast<std::uint64_t>(offset));
  }

  // Gives the new position, which must lie within the file or at its end.
  result<std::int64_t> seek(std::int64_t offset, whence from = whence::start) {
    if (entry_.is_dir()) return is_a_directory("seek");
    const std::int64_t base = from == whence::start ? 0 : from == whence::end ? size() : position_;
    if (offset < -base || offset > size() - base) {
      return error("seek", entry_.path(), std::errc::invalid_argument);
    }
    return position_ = base + offset;
  }

  // The directory's next `count` entries, or all that remain if `count` <= 0. Empty at the end.
  result<detail::dir_range<Entry>> read_dir(std::ptrdiff_t count = 0) {
    if (!entry_.is_dir()) return error("read", entry_.path(), std::errc::not_a_directory);
    const auto most = static_cast<std::size_t>(count > 0 ? count : -1);
    detail::dir_range<Entry> batch({unread_, most});
    if (count <= 0) unread_ = Entry();
    for (; count > 0 && detail::steps::exists(unread_); --count)
      unread_ = detail::steps::next_sibling(unread_);
    return batch;
  }

 private:
  basic_file(Entry entry, Contents contents, Entry unread)
      : entry_(std::move(entry)), contents_(std::move(contents)), unread_(std::move(unread)) {}

  [[nodiscard]] std::int64_t size() const noexcept {
    return static_cast<std::int64_t>(std::string_view(contents_).size());
  }
  // Go names an open directory with a trailing slash.
  EMBEDFS_COLD error is_a_directory(const char* operation) const {
#ifdef EMBEDFS_BARE_METAL
    return {operation, entry_.path(), std::errc::is_a_directory};  // adding one needs the heap
#else
    return {operation, std::string(entry_.path()).append("/"), std::errc::is_a_directory};
#endif
  }

  Entry entry_;
  Contents contents_;
  Entry unread_;
  std::int64_t position_ = 0;
};

using file = basic_file<entry, std::string_view>;

}  // namespace v1
}  // namespace embedfs

#endif  // EMBEDFS_FILE_HPP
