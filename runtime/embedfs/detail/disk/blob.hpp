// A file's bytes on the heap, with the promises of embedded ones: aligned, and followed by a NUL.
#ifndef EMBEDFS_DETAIL_DISK_BLOB_HPP
#define EMBEDFS_DETAIL_DISK_BLOB_HPP

#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <new>
#include <optional>
#include <string_view>

#include "../core/share.hpp"
#include "sha256.hpp"

namespace embedfs {
inline namespace v1 {
namespace detail {

// Its maker fills it. Once shared it never changes.
class blob {
 public:
  // Null if there is no memory: a file on disk can be of any size.
  static std::shared_ptr<blob> make(std::uint64_t size, std::size_t alignment) {
    if (size >= PTRDIFF_MAX) return nullptr;
    auto made = share<blob>(static_cast<std::size_t>(size), std::align_val_t{alignment});
    if (made->bytes_ == nullptr) return nullptr;
    made->shorten(made->size_);
    return made;
  }

  blob(std::size_t size, std::align_val_t alignment) noexcept
      : bytes_(static_cast<char*>(::operator new(size + 1, alignment, std::nothrow))),
        size_(size),
        alignment_(alignment) {}
  blob(const blob&) = delete;
  blob& operator=(const blob&) = delete;
  ~blob() { ::operator delete(bytes_, alignment_); }

  [[nodiscard]] char* data() noexcept { return bytes_; }
  void shorten(std::size_t size) noexcept {
    size_ = size;
    bytes_[size] = '\0';
  }

  [[nodiscard]] std::string_view view() const noexcept { return {bytes_, size_}; }
  [[nodiscard]] digest sha256() const {
    const std::lock_guard<std::mutex> lock(hashing_);
    if (!digest_) digest_ = detail::sha256(view());
    return *digest_;
  }

 private:
  char* bytes_;
  std::size_t size_;
  std::align_val_t alignment_;
  mutable std::mutex hashing_;
  mutable std::optional<digest> digest_;
};

using blob_ptr = std::shared_ptr<const blob>;

}  // namespace detail
}  // namespace v1
}  // namespace embedfs

#endif  // EMBEDFS_DETAIL_DISK_BLOB_HPP
