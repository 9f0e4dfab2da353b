// Reads the files that the generator keeps for a LIVE set. docs/image-format.md describes them.
#ifndef EMBEDFS_DETAIL_GENERATED_LIVE_DATA_HPP
#define EMBEDFS_DETAIL_GENERATED_LIVE_DATA_HPP

#include <cinttypes>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <memory>
#include <new>
#include <string>
#include <string_view>
#include <system_error>

#include "../../entry.hpp"

namespace embedfs {
inline namespace v1 {
namespace detail {

// zlib's checksum. `crc` is that of the bytes before these.
EMBEDFS_LOCAL inline std::uint32_t crc32_of(std::string_view bytes, std::uint32_t crc) noexcept {
  static constexpr auto table = [] {
    struct {
      std::uint32_t of[256];
    } made{};
    for (std::uint32_t byte = 0; byte < 256; ++byte) {
      std::uint32_t value = byte;
      for (int bit = 0; bit < 8; ++bit) value = (value >> 1) ^ ((value & 1U) * 0xedb88320U);
      made.of[byte] = value;
    }
    return made;
  }();
  crc = ~crc;
  for (const char c : bytes) crc = table.of[(crc ^ static_cast<unsigned char>(c)) & 255] ^ crc >> 8;
  return ~crc;
}

// An image that was read from disk. `memory` is null if there was none to be had.
struct loaded_image {
  std::unique_ptr<char[]> memory;
  image files;
};

class live_data {
 public:
  using version = std::filesystem::file_time_type;

  // `folder` is UTF-8. `key` stands for the set and the way in which it stores its files.
  live_data(const char* folder, std::uint32_t key, std::size_t alignment)
#ifdef __cpp_lib_char8_t
      : folder_(reinterpret_cast<const char8_t*>(folder)),
#else
      : folder_(std::filesystem::u8path(folder)),
#endif
        index_(folder_ / "index"),
        key_(key),
        alignment_(alignment) {
  }

  // The generator gives each index another modification time. A missing one has the earliest.
  [[nodiscard]] version current_version() const noexcept {
    std::error_code ignored;
    return std::filesystem::last_write_time(index_, ignored);
  }

  // The set's tables, with no contents.
  [[nodiscard]] loaded_image read_index() const { return read(index_); }

  // An image of one file.
  [[nodiscard]] loaded_image read_contents(const digest& sha256) const {
    char key[16];  // std::to_string has a GNU-unique symbol, which keeps a plugin from unloading
    std::snprintf(key, sizeof key, "-%" PRIu32, key_);
    return read(folder_ / sha256.hex().append(key));
  }

 private:
  // The checksum starts from the key, so another set's file fails it just as a damaged one does.
  [[nodiscard]] loaded_image read(const std::filesystem::path& path) const {
    char checksum[4];
    std::ifstream in(path, std::ios::binary | std::ios::ate);
    const std::streamoff length = std::streamoff(in.tellg()) - std::streamoff{sizeof checksum};
    if (length <= 0 || length > INT32_MAX || !in.seekg(0).read(checksum, sizeof checksum))
      return {};

    const auto size = static_cast<std::size_t>(length);
    std::size_t room = size + alignment_;
    std::unique_ptr<char[]> memory(new (std::nothrow) char[room]);
    if (!memory) return {};
    void* start = memory.get();
    auto* const bytes = static_cast<char*>(std::align(alignment_, size, start, room));
    if (!in.read(bytes, static_cast<std::streamsize>(size))) return {};
    if (crc32_of("!", crc32_of({bytes, size}, key_)) != embedfs_load32(checksum)) return {};
    return {std::move(memory), image(bytes)};
  }

  std::filesystem::path folder_;
  std::filesystem::path index_;
  std::uint32_t key_;
  std::size_t alignment_;
};

}  // namespace detail
}  // namespace v1
}  // namespace embedfs

#endif  // EMBEDFS_DETAIL_GENERATED_LIVE_DATA_HPP
