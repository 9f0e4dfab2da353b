// A file that is being sent, from an fs or an overlay.
#ifndef EMBEDFS_HTTP_DETAIL_OPEN_FILE_HPP
#define EMBEDFS_HTTP_DETAIL_OPEN_FILE_HPP

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <system_error>
#include <type_traits>
#include <utility>

#include "../../fs.hpp"
#include "body_builder.hpp"
#include "buffer_cache.hpp"
#include "range.hpp"
#include "text.hpp"

namespace embedfs {
inline namespace v1 {
namespace http {
namespace detail {

// Its version, size and bytes agree, whatever happens to the file meanwhile.
template <class Files>
class open_file {
 public:
  static result<open_file> open(const Files& files, std::string_view path, buffer_cache& cache) {
    const auto found = hold(files, path);
    if (!found) return found.error();
    if (found->is_dir()) return error("read", path, std::errc::is_a_directory);
    if constexpr (is_overlay) {
      const result<digest> version = found->version();
      if (!version) return version.error();
      return open_file(*found, *version, cache);
    } else {
      return open_file(*found, found->sha256(), cache);
    }
  }

  [[nodiscard]] std::string_view path() const { return file_.path(); }
  [[nodiscard]] std::string_view name() const { return file_.name(); }
  [[nodiscard]] std::size_t size() const { return file_.size(); }
  [[nodiscard]] const digest& version() const { return version_; }
  [[nodiscard]] std::string_view encoded(encoding form) const { return file_.encoded(form); }
  [[nodiscard]] bool is_embedded() const {
    if constexpr (is_overlay) {
      return file_.is_embedded();
    } else {
      return true;
    }
  }

  // The body may be a streamed one.
  result<body> read(byte_range range) {
    if constexpr (is_overlay) {
      if (!is_embedded() && size() > largest_unshared) return stream(range);
    }
    if (whole_.empty()) {
      result<body> bytes = read_whole();
      if (!bytes) return bytes;
      whole_ = *std::move(bytes);
    }
    return body_builder::slice(whole_, range);
  }

 private:
  using entry_type = typename decltype(std::declval<const Files&>().stat("."))::value_type;
  static constexpr bool is_overlay = !std::is_same_v<entry_type, entry>;
  static constexpr std::size_t block_size = std::size_t{1024} * 1024;
  // Each response has its own copy of a smaller file on disk, which hold() has read already.
  static constexpr std::size_t largest_unshared = std::size_t{64} * 1024;

  open_file(entry_type file, const digest& version, buffer_cache& cache)
      : file_(std::move(file)), version_(version), cache_(&cache) {}

  static result<entry_type> hold(const Files& files, std::string_view path) {
    if constexpr (is_overlay) {
      return files.hold(path);
    } else {
      return files.stat(path);
    }
  }

  result<body> read_whole() {
    // read() would keep the expanded file for good, and so let any client fill our memory.
    if (file_.is_compressed()) {
      return cache_->get(version_.hex(), size(), buffer_cache::keep::yes,
                         [this](char* buffer) { return file_.read_into(buffer, size()); });
    }
    auto bytes = file_.read();
    if (!bytes) return bytes.error();
    return body_builder::of(*std::move(bytes));
  }

  // The body may outlive this object and the file_server.
  [[nodiscard]] body stream(byte_range range) const {
    return body_builder::streamed(
        range.size, [file = *this, range, kept = cache_->shared_from_this()](std::size_t offset) {
          const std::size_t at = range.start + offset;
          return file.block_at(at - at % block_size).transform([&](const body& block) {
            return body_builder::slice(block, {at % block_size, range.size - offset});
          });
        });
  }

  // Blocks, not the exact range, so that responses with different ranges can share them. The system
  // caches the disk already, so none is kept.
  result<body> block_at(std::size_t start) const {
    const std::size_t count = (std::min)(size() - start, std::size_t{block_size});
    const std::string key = version_.hex().append((short_text<20>() << start).view());
    return cache_->get(key, count, buffer_cache::keep::no, [&](char* buffer) -> result<void> {
      const result<std::size_t> done = file_.read_at(buffer, count, start);
      if (!done) return done.error();
      if (*done != count) return error("read", path(), std::errc::io_error);
      return {};
    });
  }

  entry_type file_;
  digest version_;
  buffer_cache* cache_;
  body whole_;  // so that sniffing and several ranges expand a file once
};

}  // namespace detail
}  // namespace http
}  // namespace v1
}  // namespace embedfs

#endif  // EMBEDFS_HTTP_DETAIL_OPEN_FILE_HPP
