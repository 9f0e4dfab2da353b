// The Range header (RFC 9110, 14.2).
#ifndef EMBEDFS_HTTP_DETAIL_RANGE_HPP
#define EMBEDFS_HTTP_DETAIL_RANGE_HPP

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "text.hpp"

namespace embedfs {
inline namespace v1 {
namespace http {
namespace detail {

// A header that lists more is ignored, and the whole file is sent.
inline constexpr std::size_t most_ranges = 64;

struct byte_range {
  std::size_t start;
  std::size_t size;
};

// Reads what Go reads: an optional plus sign, then at most 63 bits.
constexpr std::optional<std::uint64_t> parse_position(std::string_view text) noexcept {
  constexpr std::uint64_t largest = UINT64_MAX / 2;
  take_prefix(text, "+");
  if (text.empty()) return std::nullopt;
  std::uint64_t value = 0;
  for (const char c : text) {
    const auto digit = static_cast<std::uint64_t>(c - '0');
    if (!is_digit(c) || value > (largest - digit) / 10) return std::nullopt;
    value = value * 10 + digit;
  }
  return value;
}

// One of "2-5", "2-" and "-5", clipped to the file, so that it may be left empty.
constexpr std::optional<byte_range> parse_range(std::string_view text, std::size_t size) noexcept {
  const std::size_t dash = text.find('-');
  if (dash == npos) return std::nullopt;
  const auto clip = [size](std::uint64_t position) {
    return position < size ? static_cast<std::size_t>(position) : size;
  };
  const std::string_view after = trim(text.substr(dash + 1));
  const std::optional<std::uint64_t> last = parse_position(after);
  if (dash == 0) {
    if (!last) return std::nullopt;
    return byte_range{size - clip(*last), clip(*last)};
  }
  const std::optional<std::uint64_t> first = parse_position(trim(text.substr(0, dash)));
  if (!first) return std::nullopt;
  const std::size_t start = clip(*first);
  if (start == size || after.empty()) return byte_range{start, size - start};
  if (!last || *last < *first) return std::nullopt;
  return byte_range{start, clip(*last + 1) - start};
}

enum class range_verdict : unsigned char { whole, partial, malformed, unsatisfiable };

class range_set {
 public:
  range_set(std::string_view header, std::size_t size) noexcept : verdict_(parse(header, size)) {}

  [[nodiscard]] range_verdict verdict() const noexcept { return verdict_; }

  // When the verdict is `partial`: ranges that are not empty, and no larger in sum than the file.
  [[nodiscard]] std::size_t count() const noexcept { return count_; }
  [[nodiscard]] const byte_range* begin() const noexcept { return ranges_; }
  [[nodiscard]] const byte_range* end() const noexcept { return ranges_ + count_; }

 private:
  range_verdict parse(std::string_view list, std::size_t size) noexcept {
    if (list.empty()) return range_verdict::whole;
    if (!take_prefix_ignoring_case(list, "bytes=")) return range_verdict::malformed;
    std::size_t listed = 0;
    std::uint64_t total = 0;
    while (!list.empty()) {
      const std::string_view item = take_item(list, ',');
      if (item.empty()) continue;
      if (++listed > most_ranges) return range_verdict::whole;
      const std::optional<byte_range> range = parse_range(item, size);
      if (!range) return range_verdict::malformed;
      if (range->size != 0) ranges_[count_++] = *range;
      total += range->size;
    }
    if (listed == 0 || size == 0 || total > size) return range_verdict::whole;
    return count_ == 0 ? range_verdict::unsatisfiable : range_verdict::partial;
  }

  std::size_t count_ = 0;
  byte_range ranges_[most_ranges];
  range_verdict verdict_;
};

}  // namespace detail
}  // namespace http
}  // namespace v1
}  // namespace embedfs

#endif  // EMBEDFS_HTTP_DETAIL_RANGE_HPP
