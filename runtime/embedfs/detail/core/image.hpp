// Reads the image that the generator wrote. docs/image-format.md is the specification.
//
// Entries are numbered in walk order, and each knows where its subtree ends:
//
//   0 "."  end 5      A directory's first child is the next entry, and an entry's next sibling is
//   1 a    end 4      its end. So listing, walking and skipping need no stack and no search.
//   2 a/x  end 3
//   3 a/y  end 4      A hash index over whole paths answers lookups.
//   4 a.b  end 5
#ifndef EMBEDFS_DETAIL_CORE_IMAGE_HPP
#define EMBEDFS_DETAIL_CORE_IMAGE_HPP

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>

#include "config.hpp"

namespace embedfs {
inline namespace v1 {

namespace detail {

inline constexpr std::uint32_t no_entry = 0xffffffff;

// Images are little-endian on every target.
template <class Integer>
Integer load(const char* at) noexcept {
  Integer value = 0;
#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
  for (std::size_t i = sizeof value; i-- > 0;) {
    value = static_cast<Integer>(value << 8 | static_cast<unsigned char>(at[i]));
  }
#else
  std::memcpy(&value, at, sizeof value);
#endif
  return value;
}

// A path from the image's root.
struct whole_path {
  std::string_view text;

  [[nodiscard]] std::size_t size() const noexcept { return text.size(); }
  [[nodiscard]] char at(std::size_t i) const noexcept { return text[i]; }
  [[nodiscard]] std::uint64_t word(std::size_t i) const noexcept {
    return load<std::uint64_t>(text.data() + i);
  }
};

// The `count` bytes from `i` on, as a little-endian number.
template <class Path>
std::uint64_t gather(const Path& path, std::size_t i, std::size_t count) noexcept {
  std::uint64_t word = 0;
  while (count-- > 0) word = word << 8 | static_cast<unsigned char>(path.at(i + count));
  return word;
}

// "directory/rest", read in place so that lookups in a sub-filesystem need no buffer.
struct joined_path {
  std::string_view directory;
  std::string_view rest;

  [[nodiscard]] std::size_t size() const noexcept { return directory.size() + 1 + rest.size(); }
  [[nodiscard]] char at(std::size_t i) const noexcept {
    if (i < directory.size()) return directory[i];
    return i == directory.size() ? '/' : rest[i - directory.size() - 1];
  }
  [[nodiscard]] std::uint64_t word(std::size_t i) const noexcept {
    if (i > directory.size()) return load<std::uint64_t>(rest.data() + (i - directory.size() - 1));
    return i + 8 <= directory.size() ? load<std::uint64_t>(directory.data() + i)
                                     : gather(*this, i, 8);
  }
};

// The generator's tree.path_hash() computes the same number.
template <class Path>
std::uint64_t path_hash(const Path& path) noexcept {
  constexpr std::uint64_t multiplier = 0x9e3779b97f4a7c15;
  const std::size_t size = path.size();
  std::uint64_t hash = size;
  for (std::size_t i = 0; i + 8 < size; i += 8) {
    hash = (hash ^ path.word(i)) * multiplier;
    hash ^= hash >> 32;
  }
  hash = (hash ^ (size < 8 ? gather(path, 0, size) : path.word(size - 8))) * multiplier;
  return (hash ^ hash >> 32) * multiplier;
}

// Compares by words, which beats a call to memcmp at the length of a path.
template <class Path>
bool same_path(const Path& path, std::string_view stored) noexcept {
  const std::size_t size = path.size();
  if (size != stored.size()) return false;
  const whole_path other{stored};
  if (size < 8) return gather(path, 0, size) == gather(other, 0, size);
  std::uint64_t difference = path.word(size - 8) ^ other.word(size - 8);
  for (std::size_t i = 0; i + 8 < size; i += 8) difference |= path.word(i) ^ other.word(i);
  return difference == 0;
}

class image {
 public:
  constexpr image() noexcept = default;
  constexpr explicit image(const char* header) noexcept : header_(header) {}

  [[nodiscard]] const char* address() const noexcept { return header_; }
  [[nodiscard]] std::uint32_t entry_count() const noexcept { return number(header_, count_at); }
  [[nodiscard]] std::uint32_t alignment() const noexcept { return number(header_, alignment_at); }

  [[nodiscard]] std::string_view path(std::uint32_t entry) const noexcept {
    const std::uint32_t start = number(node(entry), 0);
    return {table(nodes_at) + start, number(node(entry + 1), 0) - start - 1};
  }
  [[nodiscard]] std::uint32_t parent(std::uint32_t entry) const noexcept {
    return number(node(entry), 4);
  }
  [[nodiscard]] std::uint32_t end(std::uint32_t entry) const noexcept {
    return number(node(entry), 8);
  }
  // Only the root can be an empty directory.
  [[nodiscard]] bool is_dir(std::uint32_t entry) const noexcept {
    return entry == 0 || end(entry) != entry + 1;
  }
  [[nodiscard]] const char* digest(std::uint32_t entry) const noexcept {
    return table(digests_at) + std::size_t{entry} * 32;
  }
  [[nodiscard]] std::uint32_t size(std::uint32_t entry) const noexcept {
    return number(table(contents_at), std::size_t{entry} * 8 + 4);
  }

  // These give a null view where that form is not stored, as for a directory.
  [[nodiscard]] std::string_view plain(std::uint32_t entry) const noexcept {
    return extent(table(contents_at), entry);
  }
  [[nodiscard]] std::string_view encoded(std::uint32_t entry, std::size_t form) const noexcept {
    const char* extents = table(encodings_at + 4 * form);
    return extents == header_ ? std::string_view{} : extent(extents, entry);
  }

  template <class Path>
  [[nodiscard]] std::uint32_t find(const Path& wanted) const noexcept {
    const std::uint64_t hash = path_hash(wanted);
    const auto tag = static_cast<std::uint32_t>(hash) >> 20;
    const char* index = table(index_at);
    // The index ends in an empty slot, so a search never wraps.
    for (auto i = static_cast<std::size_t>((hash >> 32) * entry_count() >> 31);; ++i) {
      const std::uint32_t slot = number(index, i * 4);
      if (slot == 0) return no_entry;
      const std::uint32_t entry = (slot & 0xfffff) - 1;
      if (slot >> 20 == tag && same_path(wanted, path(entry))) return entry;
    }
  }

 private:
  static constexpr std::size_t count_at = 16;
  static constexpr std::size_t alignment_at = 20;
  static constexpr std::size_t nodes_at = 24;
  static constexpr std::size_t index_at = 28;
  static constexpr std::size_t contents_at = 32;
  static constexpr std::size_t digests_at = 36;
  static constexpr std::size_t encodings_at = 40;

  static std::uint32_t number(const char* base, std::size_t at) noexcept {
    return load<std::uint32_t>(base + at);
  }
  [[nodiscard]] const char* table(std::size_t at) const noexcept {
    return header_ + number(header_, at);
  }
  [[nodiscard]] const char* node(std::uint32_t entry) const noexcept {
    return table(nodes_at) + std::size_t{entry} * 12;
  }
  [[nodiscard]] std::string_view extent(const char* extents, std::uint32_t entry) const noexcept {
    const char* record = extents + std::size_t{entry} * 8;
    const std::uint32_t start = number(record, 0);
    return start == 0 ? std::string_view{} : std::string_view{header_ + start, number(record, 4)};
  }

  const char* header_ = nullptr;
};

}  // namespace detail
}  // namespace v1
}  // namespace embedfs

#endif  // EMBEDFS_DETAIL_CORE_IMAGE_HPP
