// The codec behind COMPRESS gzip.
#ifndef EMBEDFS_DETAIL_GENERATED_GZIP_HPP
#define EMBEDFS_DETAIL_GENERATED_GZIP_HPP

#if !__has_include(<zlib.h>)
#error "COMPRESS gzip needs zlib for the target (native Debian: zlib1g-dev); configure again"
#endif
#include <zlib.h>

#include "expand.hpp"

namespace embedfs {
inline namespace v1 {
namespace detail {

struct gzip_codec {
  static constexpr encoding form = encoding::gzip;

  static std::errc decode(std::string_view stored, char* buffer, std::size_t size) noexcept {
    constexpr int gzip_window = 16 + MAX_WBITS;
    z_stream stream{};
    stream.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(stored.data()));
    stream.avail_in = static_cast<uInt>(stored.size());
    stream.next_out = reinterpret_cast<Bytef*>(buffer);
    stream.avail_out = static_cast<uInt>(size);
    if (inflateInit2(&stream, gzip_window) != Z_OK) return std::errc::not_enough_memory;
    const int status = inflate(&stream, Z_FINISH);
    inflateEnd(&stream);
    if (status == Z_MEM_ERROR) return std::errc::not_enough_memory;
    return status == Z_STREAM_END && stream.avail_out == 0 ? std::errc() : std::errc::io_error;
  }

  static void release() noexcept {}
};

}  // namespace detail
}  // namespace v1
}  // namespace embedfs

#endif  // EMBEDFS_DETAIL_GENERATED_GZIP_HPP
