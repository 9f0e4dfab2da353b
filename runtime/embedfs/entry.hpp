// embedfs::entry: one file or directory inside the binary.
#ifndef EMBEDFS_ENTRY_HPP
#define EMBEDFS_ENTRY_HPP

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

#include "bytes.hpp"
#include "detail/core/image.hpp"
#include "result.hpp"

// MinGW-w64 10 may define `stat` as a macro here. Coming first, it renames our stat() and the calls
// to it alike.
#ifdef __MINGW32__
#include <sys/stat.h>
#endif

namespace embedfs {
inline namespace v1 {

// The forms, beside the plain bytes, in which a file can be stored. In the image's order.
enum class encoding : unsigned char { gzip, br, zstd };

// A SHA-256 value.
struct digest {
  unsigned char bytes[32];

  [[nodiscard]] const unsigned char* data() const noexcept { return bytes; }
  [[nodiscard]] static constexpr std::size_t size() noexcept { return 32; }
  [[nodiscard]] const unsigned char* begin() const noexcept { return bytes; }
  [[nodiscard]] const unsigned char* end() const noexcept { return bytes + size(); }

  // Writes 64 lower-case hex digits, with no NUL.
  void to_hex(char* out) const noexcept {
    const char* const digits = "0123456789abcdef";
    for (const unsigned char byte : bytes) {
      *out++ = digits[byte / 16U];
      *out++ = digits[byte % 16U];
    }
  }
  // As sha256sum prints it. Allocates.
  [[nodiscard]] std::string hex() const {
    char text[64];
    to_hex(text);
    return {text, sizeof text};
  }

  friend bool operator==(const digest& a, const digest& b) noexcept {
    return std::memcmp(a.bytes, b.bytes, size()) == 0;
  }
  friend bool operator!=(const digest& a, const digest& b) noexcept { return !(a == b); }
};

class entry;
class fs;

namespace detail {

struct steps;

// How a COMPRESS set expands its files. Plain function pointers keep the codec, its library and
// its locks out of programs that compress nothing. Both give std::errc() on success.
struct expander {
  std::errc (*keep)(const expander&, image, std::uint32_t entry, const char*& bytes) noexcept;
  std::errc (*into)(image, std::uint32_t entry, char* buffer) noexcept;
  // Only in a LIVE set's snapshot, which stores no contents: for each entry, another that does.
  const entry* holders = nullptr;
};

// Reads an entry that has no plain bytes. `path` is for the error.
inline result<std::string_view> expand(image files, const expander* codec, std::uint32_t entry,
                                       std::string_view path) noexcept {
  const char* bytes = nullptr;
  const std::errc outcome = files.is_dir(entry) ? std::errc::is_a_directory
                            : codec == nullptr  ? std::errc::io_error
                                                : codec->keep(*codec, files, entry, bytes);
  if (outcome != std::errc()) return error("read", path, outcome);
  return std::string_view(bytes, files.size(entry));
}

inline error short_buffer(std::string_view path) noexcept {
  return {"read", path, std::errc::no_buffer_space, "short buffer"};
}

// Copies up to `count` bytes from `offset` on, and gives how many. Unlike string_view::copy() it
// cannot throw, and so does not link the unwinder into firmware.
inline std::size_t copy_from(std::string_view bytes, char* buffer, std::size_t count,
                             std::uint64_t offset) noexcept {
  if (offset >= bytes.size()) return 0;
  bytes.remove_prefix(static_cast<std::size_t>(offset));
  if (count > bytes.size()) count = bytes.size();
  std::char_traits<char>::copy(buffer, bytes.data(), count);
  return count;
}

inline result<byte_view> as_bytes(const result<std::string_view>& text) noexcept {
  if (!text) return text.error();
  return byte_view(*text);
}

}  // namespace detail

// A small value. It, and every view that it gives, stays valid until the program ends.
class entry {
 public:
  // No entry: it may only be assigned to.
  constexpr entry() noexcept = default;

  // The last element of the path.
  [[nodiscard]] std::string_view name() const noexcept { return image_.name(index_); }
  // Relative to the fs that gave this entry. A NUL follows it, and name().
  [[nodiscard]] std::string_view path() const noexcept {
    std::string_view path = image_.path(index_);
    if (path.size() < hidden_) return ".";
    path.remove_prefix(hidden_);
    return path;
  }
  [[nodiscard]] std::size_t size() const noexcept { return image_.size(index_); }
  [[nodiscard]] bool is_dir() const noexcept { return image_.is_dir(index_); }
  [[nodiscard]] unsigned mode() const noexcept { return is_dir() ? 0555 : 0444; }
  // Seconds since 1970: always zero, so that builds are reproducible.
  [[nodiscard]] static constexpr std::int64_t mod_time() noexcept { return 0; }
  // Of the file's plain bytes, computed during the build. All zeros for a directory.
  [[nodiscard]] digest sha256() const noexcept {
    digest value{};
    std::memcpy(value.bytes, image_.digest(index_), digest::size());
    return value;
  }

  // What fs::read_file() gives, with no second lookup.
  result<std::string_view> read() const noexcept {
    const std::string_view plain = image_.plain(index_);
    if (plain.data() != nullptr) return plain;
    return detail::expand(image_, expander_, index_, path());
  }

  // The same as bytes.
  result<byte_view> bytes() const noexcept { return detail::as_bytes(read()); }

  // Copies or expands the file into `buffer` and keeps nothing. Gives size().
  result<std::size_t> read_into(void* buffer, std::size_t capacity) const noexcept {
    if (is_dir()) return failure(std::errc::is_a_directory);
    if (capacity < size()) return detail::short_buffer(path());
    auto* const out = static_cast<char*>(buffer);
    const entry& stored = holder();
    const std::string_view plain = stored.image_.plain(stored.index_);
    if (plain.data() != nullptr) return detail::copy_from(plain, out, capacity, 0);
    if (stored.expander_ == nullptr) return failure(std::errc::io_error);
    const std::errc outcome = stored.expander_->into(stored.image_, stored.index_, out);
    if (outcome != std::errc()) return failure(outcome);
    return size();
  }

  // Whether the file is stored only compressed, so that read() expands it and keeps it.
  [[nodiscard]] bool is_compressed() const noexcept {
    const entry& stored = holder();
    return !is_dir() && stored.image_.plain(stored.index_).data() == nullptr;
  }

  // The bytes that COMPRESS or PRECOMPRESS stored in this form; empty if there are none.
  [[nodiscard]] std::string_view encoded(encoding form) const noexcept {
    const entry& stored = holder();
    return stored.image_.encoded(stored.index_, static_cast<std::size_t>(form));
  }

 private:
  friend fs;
  friend detail::steps;

  entry(detail::image image, const detail::expander* expander, std::uint32_t index,
        std::uint32_t hidden) noexcept
      : image_(image), expander_(expander), index_(index), hidden_(hidden) {}

  [[nodiscard]] entry at(std::uint32_t index) const noexcept {
    return {image_, expander_, index, hidden_};
  }
  // The entry whose image stores this one's contents.
  [[nodiscard]] const entry& holder() const noexcept {
    const bool is_snapshot = expander_ != nullptr && expander_->holders != nullptr;
    return is_snapshot ? expander_->holders[index_] : *this;
  }
  [[nodiscard]] bool exists() const noexcept { return index_ != detail::no_entry; }
  [[nodiscard]] entry parent() const noexcept { return at(image_.parent(index_)); }
  [[nodiscard]] entry first_child() const noexcept {
    return at(index_ + 1 < image_.end(index_) ? index_ + 1 : detail::no_entry);
  }
  [[nodiscard]] entry next_sibling() const noexcept {
    const std::uint32_t next = image_.end(index_);
    return at(next < image_.end(image_.parent(index_)) ? next : detail::no_entry);
  }

  [[nodiscard]] EMBEDFS_COLD error failure(std::errc cause) const noexcept {
    return {"read", path(), cause};
  }

  detail::image image_;
  const detail::expander* expander_ = nullptr;
  std::uint32_t index_ = detail::no_entry;
  std::uint32_t hidden_ = 0;  // how much of the stored path lies above a sub-filesystem's root
};

}  // namespace v1
}  // namespace embedfs

#endif  // EMBEDFS_ENTRY_HPP
