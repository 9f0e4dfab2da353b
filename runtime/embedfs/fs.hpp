// embedfs::fs: a read-only file system inside the binary. docs/runtime.md is the reference.
#ifndef EMBEDFS_FS_HPP
#define EMBEDFS_FS_HPP

#include <cstdint>
#include <string_view>

#include "bytes.hpp"
#include "detail/core/image.hpp"
#include "detail/core/path.hpp"
#include "detail/core/path_argument.hpp"
#include "detail/core/ranges.hpp"
#include "entry.hpp"
#include "file.hpp"
#include "result.hpp"

namespace embedfs {
inline namespace v1 {

using dir_range = detail::dir_range<entry>;
using walk_range = detail::walk_range<entry>;
using glob_range = detail::glob_range<entry>;

namespace detail {

struct access;

using path_check = bool (*)(std::string_view) noexcept;

// Go checks a path's syntax only in a sub-filesystem. Elsewhere `is_valid` is null.
inline error not_found(const char* operation, std::string_view path, path_check is_valid) noexcept {
  const bool invalid = is_valid != nullptr && !is_valid(path);
  return path_error::make(
      invalid ? operation : "open", path,
      invalid ? std::errc::invalid_argument : std::errc::no_such_file_or_directory);
}

}  // namespace detail

// A small value: copy it freely, and use it from any thread and from static initialisers. Paths
// are slash-separated and have no ".", ".." or empty element; "." alone is the root. A lookup takes
// constant time and allocates nothing, except for the first read of a compressed file.
class fs {
 public:
  // A file system in which nothing exists.
  constexpr fs() noexcept = default;

  // The file's bytes in place: aligned, followed by a NUL, and valid until the program ends.
  result<std::string_view> read_file(detail::path_argument path) const noexcept {
    const std::uint32_t index = find(path);
    if (index != detail::no_entry) {
      const std::string_view plain = image_.plain(index);
      if (plain.data() != nullptr) return plain;
    }
    return read_other(*this, index, path);
  }

  // The same, for libraries that take unsigned char or std::byte.
  result<byte_view> read_bytes(detail::path_argument path) const noexcept {
    return detail::as_bytes(read_file(path));
  }

  result<entry> stat(detail::path_argument path) const noexcept { return look_up("open", path); }

  [[nodiscard]] bool exists(detail::path_argument path) const noexcept {
    return find(path) != detail::no_entry;
  }

  // The calls below are templates only so that a source which does not use them does not pay for
  // compiling them.

  template <class Entry = entry>
  result<basic_file<Entry, std::string_view>> open(detail::path_argument path) const noexcept {
    return basic_file<Entry, std::string_view>::open(stat(path));
  }

  // A directory's entries, sorted by the bytes of their names.
  template <class Entry = entry>
  result<detail::dir_range<Entry>> read_dir(detail::path_argument path) const noexcept {
    return detail::read_dir<Entry>(look_up("read", path));
  }

  // `root` and all below it, depth first and sorted. The iterator has skip_dir().
  template <class Entry = entry>
  result<detail::walk_range<Entry>> walk(detail::path_argument root = ".") const noexcept {
    return detail::walk<Entry>(stat(root));
  }

  // The entries that match, in walk order. May allocate, to copy the pattern.
  template <class Entry = entry>
  result<detail::glob_range<Entry>> glob(detail::path_argument pattern) const {
    return detail::glob<Entry>(*this, pattern);
  }

  // The file system rooted at `dir`. As in Go, `dir` need not exist.
  result<fs> sub(detail::path_argument dir) const noexcept {
    const std::uint32_t index = find(dir);
    if (index == detail::no_entry && !detail::valid_path(dir)) {
      return detail::path_error::make("sub", dir, std::errc::invalid_argument);
    }
    fs inner(image_, expander_, index);
    if (index != 0) inner.is_valid_ = &detail::valid_path;
    return inner;
  }

  // Equal if they show the same image from the same root. No file is compared.
  friend constexpr bool operator==(const fs& a, const fs& b) noexcept {
    return a.image_.address() == b.image_.address() && a.root_ == b.root_;
  }
  friend constexpr bool operator!=(const fs& a, const fs& b) noexcept { return !(a == b); }

 private:
  friend detail::access;

  constexpr fs(detail::image image, const detail::expander* expander, std::uint32_t root) noexcept
      : image_(image), expander_(expander), root_(root) {}

  [[nodiscard]] std::uint32_t find(std::string_view path) const noexcept {
    return root_ == 0 ? image_.find(path) : find_below_root(path);
  }
  [[nodiscard]] std::uint32_t find_below_root(std::string_view path) const noexcept {
    if (root_ == detail::no_entry || detail::is_root(path)) return root_;
    return image_.find_below(root_, path);
  }
  [[nodiscard]] entry at(std::uint32_t index) const noexcept {
    const std::size_t hidden = root_ == 0 ? 0 : image_.path(root_).size() + 1;
    return {image_, expander_, index, static_cast<std::uint32_t>(hidden)};
  }
  // Out of line and by value, so that the common case inlines and stays in registers.
  EMBEDFS_NOINLINE static result<std::string_view> read_other(fs self, std::uint32_t index,
                                                              std::string_view path) noexcept {
    if (index == detail::no_entry) return detail::not_found("read", path, self.is_valid_);
    return detail::expand(self.image_, self.expander_, index, path);
  }
  result<entry> look_up(const char* operation, std::string_view path) const noexcept {
    const std::uint32_t index = find(path);
    if (index == detail::no_entry) return detail::not_found(operation, path, is_valid_);
    return at(index);
  }

  detail::image image_;
  const detail::expander* expander_ = nullptr;
  detail::path_check is_valid_ = nullptr;  // a pointer, so that only users of sub() link the check
  std::uint32_t root_ = detail::no_entry;
};

namespace detail {

// What generated code and the extras need.
struct access {
  static constexpr fs mount(const char* header, const expander* codec = nullptr) noexcept {
    return {image(header), codec, 0};
  }

  static const char* header(const fs& files) noexcept { return files.image_.address(); }
  static std::size_t alignment(const fs& files) noexcept {
    return files.image_.address() != nullptr ? files.image_.alignment() : 16;
  }

  static entry at(const fs& files, std::uint32_t index) noexcept { return files.at(index); }

  // A file by its number, for callers that know it to exist.
  static std::string_view file(const fs& files, std::uint32_t index) {
    const std::string_view plain = files.image_.plain(index);
    return plain.data() != nullptr ? plain : files.at(index).read().value();
  }

  // A checked path of a LIVE set. It cannot fail, so a file that has gone is read from the binary.
  static std::string_view live_file(const fs& newest, const fs& embedded, std::uint32_t index) {
    const std::uint32_t now = newest.find(embedded.image_.path(index));
    const bool is_there = now != no_entry && !newest.image_.is_dir(now);
    return is_there ? file(newest, now) : file(embedded, index);
  }

  // The one file of a TYPE string or bytes set is its last entry. OPTIONAL may leave it with none.
  static std::string_view only_file(const fs& files) {
    const std::uint32_t last = files.image_.entry_count() - 1;
    return last == 0 ? "" : file(files, last);
  }

  // Such an image lies in writable data, so casting const away is sound.
  static bytes writable_file(const fs& files) {
    const std::string_view view = only_file(files);
    return {reinterpret_cast<unsigned char*>(const_cast<char*>(view.data())), view.size()};
  }
};

}  // namespace detail
}  // namespace v1
}  // namespace embedfs

#endif  // EMBEDFS_FS_HPP
