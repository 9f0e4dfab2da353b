// embedfs::istream: a seekable std::istream over a file. docs/extras.md is the reference.
#ifndef EMBEDFS_STREAM_HPP
#define EMBEDFS_STREAM_HPP

#include <ios>
#include <istream>
#include <memory>
#include <streambuf>
#include <string_view>
#include <type_traits>
#include <utility>

#include "detail/core/share.hpp"
#include "fs.hpp"

namespace embedfs {
inline namespace v1 {
namespace detail {

// The whole file is the get area, so reading copies nothing and never refills.
class view_buffer : public std::streambuf {
 public:
  void show(std::string_view bytes) noexcept {
    // Nothing writes through it: putting back a different character fails.
    char* first = const_cast<char*>(bytes.data());
    setg(first, first, first + bytes.size());
  }

 protected:
  std::streamsize showmanyc() override { return -1; }  // asked only at the end

  pos_type seekoff(off_type offset, std::ios_base::seekdir from,
                   std::ios_base::openmode which) override {
    const off_type size = egptr() - eback();
    const off_type base = from == std::ios_base::beg   ? 0
                          : from == std::ios_base::end ? size
                                                       : gptr() - eback();
    if (!(which & std::ios_base::in) || offset < -base || offset > size - base)
      return {off_type{-1}};
    setg(eback(), eback() + (base + offset), egptr());
    return {base + offset};
  }
  pos_type seekpos(pos_type position, std::ios_base::openmode which) override {
    return seekoff(position, std::ios_base::beg, which);
  }
};

}  // namespace detail

// Binary: it translates no line ends. Like std::ifstream, it starts out failed if there is no file.
class istream : public std::istream {
 public:
  // `files` is an fs or an overlay. The stream keeps what it read, and does not need `files` again.
  template <class FileSystem>
  istream(const FileSystem& files, detail::path_argument path) : istream(files.read_file(path)) {}

  // Over what read_file() or an entry's read() gave.
  template <class Contents>
  explicit istream(result<Contents> contents) : std::istream(nullptr) {
    rdbuf(&buffer_);
    if (!contents) {
      opened_ = contents.error();
      setstate(failbit);
    } else if constexpr (std::is_same_v<Contents, std::string_view>) {
      buffer_.show(*contents);
    } else {
      auto kept = detail::share<const Contents>(std::move(*contents));
      buffer_.show(*kept);
      owner_ = std::move(kept);
    }
  }

  istream(istream&& other) noexcept
      : std::istream(std::move(static_cast<std::istream&>(other))),
        buffer_(std::exchange(other.buffer_, {})),
        owner_(std::move(other.owner_)),
        opened_(std::move(other.opened_)) {
    set_rdbuf(&buffer_);
  }

  // Why the file could not be read, if it could not.
  [[nodiscard]] result<void> opened() const { return opened_; }

 private:
  detail::view_buffer buffer_;
  std::shared_ptr<const void> owner_;
  result<void> opened_;
};
}  // namespace v1
}  // namespace embedfs

#endif  // EMBEDFS_STREAM_HPP
