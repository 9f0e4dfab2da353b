// Compile-time paths, for the generated id.checked.hpp. C++20.
#ifndef EMBEDFS_DETAIL_GENERATED_CHECKED_HPP
#define EMBEDFS_DETAIL_GENERATED_CHECKED_HPP

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace embedfs {
inline namespace v1 {
namespace detail {

// A string literal as a template argument.
template <std::size_t Size>
struct fixed_path {
  char text[Size]{};

  constexpr fixed_path(const char (&literal)[Size]) noexcept {
    for (std::size_t i = 0; i < Size; ++i) text[i] = literal[i];
  }
};

struct numbered_path {
  const char* path;
  std::uint32_t entry;
};

// Searches a table sorted by bytes. Gives 0, the root's number, for a path that is not there.
template <std::size_t Count, std::size_t Size>
constexpr std::uint32_t entry_of(const numbered_path (&table)[Count],
                                 const fixed_path<Size>& wanted) noexcept {
  const std::string_view path(wanted.text, Size - 1);
  for (std::size_t low = 0, high = Count; low < high;) {
    const std::size_t middle = (low + high) / 2;
    const int order = path.compare(table[middle].path);
    if (order == 0) return table[middle].entry;
    if (order < 0) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return 0;
}

}  // namespace detail
}  // namespace v1
}  // namespace embedfs

#endif  // EMBEDFS_DETAIL_GENERATED_CHECKED_HPP
