// Spans of bytes: embedfs::bytes, a writable embedded file, and embedfs::byte_view, a read-only
// one.
#ifndef EMBEDFS_BYTES_HPP
#define EMBEDFS_BYTES_HPP

#include <cstddef>
#include <string_view>
#include <type_traits>

#include "detail/core/config.hpp"
#include "detail/core/has_ranges.hpp"

namespace embedfs {
inline namespace v1 {

namespace detail {

// Like C++20's std::span<Byte>, to which it converts.
template <class Byte>
class byte_span {
 public:
  using value_type = unsigned char;
  using iterator = Byte*;

  constexpr byte_span() noexcept = default;
  constexpr byte_span(Byte* data, std::size_t size) noexcept : data_(data), size_(size) {}

  [[nodiscard]] constexpr Byte* data() const noexcept { return data_; }
  [[nodiscard]] constexpr std::size_t size() const noexcept { return size_; }
  [[nodiscard]] constexpr bool empty() const noexcept { return size_ == 0; }
  [[nodiscard]] constexpr iterator begin() const noexcept { return data_; }
  [[nodiscard]] constexpr iterator end() const noexcept { return data_ + size_; }
  constexpr Byte& operator[](std::size_t index) const noexcept { return data_[index]; }

  // To std::span<const std::byte>, which is known by its members so that we need not include
  // <span>.
  template <class Span,
            std::enable_if_t<std::is_same_v<typename Span::element_type, const std::byte> &&
                                 Span::extent == static_cast<std::size_t>(-1),
                             int> = 0>
  operator Span() const noexcept {
    return Span(reinterpret_cast<const std::byte*>(data_), size_);
  }

 private:
  Byte* data_ = nullptr;
  std::size_t size_ = 0;
};

}  // namespace detail

// The bytes lie in the program's writable data, so every copy of the span sees a change.
class bytes : public detail::byte_span<unsigned char> {
 public:
  using byte_span::byte_span;
};

class byte_view : public detail::byte_span<const unsigned char> {
 public:
  using byte_span::byte_span;
  explicit byte_view(std::string_view text) noexcept
      : byte_span(reinterpret_cast<const unsigned char*>(text.data()), text.size()) {}
};

}  // namespace v1
}  // namespace embedfs

// So that an accessor's result, which is a temporary, converts to std::span too.
#ifdef EMBEDFS_HAS_RANGES
template <>
inline constexpr bool std::ranges::enable_borrowed_range<embedfs::bytes> = true;
template <>
inline constexpr bool std::ranges::enable_borrowed_range<embedfs::byte_view> = true;
#endif

#endif  // EMBEDFS_BYTES_HPP
