// The C++ face of image.h and lookup.h, which explain the format.
#ifndef EMBEDFS_DETAIL_CORE_IMAGE_HPP
#define EMBEDFS_DETAIL_CORE_IMAGE_HPP

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "config.hpp"
#include "image.h"
#include "lookup.h"

namespace embedfs {
inline namespace v1 {
namespace detail {

inline constexpr std::uint32_t no_entry = EMBEDFS_NO_ENTRY;

class image {
 public:
  constexpr image() noexcept = default;
  constexpr explicit image(const char* header) noexcept : header_(header) {}

  [[nodiscard]] constexpr const char* address() const noexcept { return header_; }
  [[nodiscard]] std::uint32_t entry_count() const noexcept { return embedfs_entry_count(header_); }
  [[nodiscard]] std::uint32_t alignment() const noexcept {
    return embedfs_load32(header_ + embedfs_alignment_at);
  }

  [[nodiscard]] std::string_view path(std::uint32_t entry) const noexcept {
    return view(embedfs_path(header_, entry));
  }
  [[nodiscard]] std::string_view name(std::uint32_t entry) const noexcept {
    return view(embedfs_name(header_, entry));
  }
  [[nodiscard]] std::uint32_t parent(std::uint32_t entry) const noexcept {
    return embedfs_parent(header_, entry);
  }
  [[nodiscard]] std::uint32_t end(std::uint32_t entry) const noexcept {
    return embedfs_end(header_, entry);
  }
  [[nodiscard]] bool is_dir(std::uint32_t entry) const noexcept {
    return embedfs_is_dir(header_, entry) != 0;
  }
  [[nodiscard]] const char* digest(std::uint32_t entry) const noexcept {
    return embedfs_digest(header_, entry);
  }
  [[nodiscard]] std::size_t size(std::uint32_t entry) const noexcept {
    return embedfs_extent(header_, embedfs_contents_at, entry).size;
  }

  // These give a null view where that form is not stored, as for a directory.
  [[nodiscard]] std::string_view plain(std::uint32_t entry) const noexcept {
    return stored(embedfs_contents_at, entry);
  }
  [[nodiscard]] std::string_view encoded(std::uint32_t entry, std::size_t form) const noexcept {
    const std::size_t field = embedfs_encodings_at + 4 * form;
    return embedfs_load32(header_ + field) == 0 ? std::string_view() : stored(field, entry);
  }

  [[nodiscard]] std::uint32_t find(std::string_view path) const noexcept {
    const embedfs_key key{{"", 0}, {path.data(), path.size()}};
    return embedfs_find(header_, &key);
  }
  // `directory` is not the root.
  [[nodiscard]] std::uint32_t find_below(std::uint32_t directory,
                                         std::string_view rest) const noexcept {
    if (!is_dir(directory)) return no_entry;
    // Its first child's path starts with its own and a slash.
    const embedfs_key key{{path(directory + 1).data(), path(directory).size() + 1},
                          {rest.data(), rest.size()}};
    return embedfs_find(header_, &key);
  }

 private:
  static std::string_view view(embedfs_text text) noexcept { return {text.data, text.size}; }
  [[nodiscard]] std::string_view stored(std::size_t field, std::uint32_t entry) const noexcept {
    const embedfs_text bytes = embedfs_extent(header_, field, entry);
    return bytes.data == nullptr ? std::string_view() : view(bytes);
  }

  const char* header_ = nullptr;
};

}  // namespace detail
}  // namespace v1
}  // namespace embedfs

#endif  // EMBEDFS_DETAIL_CORE_IMAGE_HPP
