// embedfs::bytes: a writable embedded file.
#ifndef EMBEDFS_BYTES_HPP
#define EMBEDFS_BYTES_HPP

#include <cstddef>
#include <string_view>

#include "detail/core/config.hpp"
#include "detail/core/has_ranges.hpp"

namespace embedfs {
inline namespace v1 {

// A span of unsigned char, like C++20's std::span, to which it converts. The bytes lie in the
// program's writable data, so every copy of the span sees a change.
class bytes {
 public:
  using value_type = unsigned char;
  using iterator = unsigned char*;

  constexpr bytes() noexcept = default;
  constexpr bytes(unsigned char* data, std::size_t size) noexcept : data_(data), size_(size) {}

  [[nodiscard]] constexpr unsigned char* data() const noexcept { return data_; }
  [[nodiscard]] constexpr std::size_t size() const noexcept { return size_; }
  [[nodiscard]] constexpr bool empty() const noexcept { return size_ == 0; }
  [[nodiscard]] constexpr iterator begin() const noexcept { return data_; }
  [[nodiscard]] constexpr iterator end() const noexcept { return data_ + size_; }
  constexpr unsigned char& operator[](std::size_t index) const noexcept { return data_[index]; }

 private:
  unsigned char* data_ = nullptr;
  std::size_t size_ = 0;
};

}  // namespace v1
}  // namespace embedfs

// So that an accessor's result, which is a temporary, converts to std::span too.
#ifdef EMBEDFS_HAS_RANGES
template <>
inline constexpr bool std::ranges::enable_borrowed_range<embedfs::bytes> = true;
#endif

#endif  // EMBEDFS_BYTES_HPP
