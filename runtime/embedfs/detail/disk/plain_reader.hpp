// Reads embedded files that are wanted only once, to be written to disk.
#ifndef EMBEDFS_DETAIL_DISK_PLAIN_READER_HPP
#define EMBEDFS_DETAIL_DISK_PLAIN_READER_HPP

#include <cstddef>
#include <memory>
#include <string_view>

#include "../../entry.hpp"
#include "blob.hpp"
#include "open_file.hpp"

namespace embedfs {
inline namespace v1 {
namespace detail {

// entry::read() would keep each compressed file expanded for good. This has one buffer for all.
class plain_reader {
 public:
  // Valid until the next call.
  result<std::string_view> read(const entry& file) {
    if (!file.is_compressed()) return file.read();
    if (!buffer_ || buffer_->view().size() < file.size()) {
      buffer_.reset();
      buffer_ = blob::make(file.size(), alignof(std::max_align_t));
      if (!buffer_) return failed(std::errc::not_enough_memory);
    }
    const result<std::size_t> size = file.read_into(buffer_->data(), file.size());
    if (!size) return size.error();
    return buffer_->view().substr(0, *size);
  }

 private:
  std::shared_ptr<blob> buffer_;
};

}  // namespace detail
}  // namespace v1
}  // namespace embedfs

#endif  // EMBEDFS_DETAIL_DISK_PLAIN_READER_HPP
