// The codec behind COMPRESS zstd.
#ifndef EMBEDFS_DETAIL_GENERATED_ZSTD_HPP
#define EMBEDFS_DETAIL_GENERATED_ZSTD_HPP

#if !__has_include(<zstd.h>)
#error "COMPRESS zstd needs libzstd's headers: apt install libzstd-dev, then configure again"
#endif
#include <zstd.h>
#include <zstd_errors.h>

#include "expand.hpp"

namespace embedfs {
inline namespace v1 {
namespace detail {

struct zstd_codec {
  static constexpr encoding form = encoding::zstd;

  static std::errc decode(std::string_view stored, char* buffer, std::size_t size) noexcept {
    // Making a context costs more than expanding a small file, so one is kept for the next call.
    static std::atomic<ZSTD_DCtx*> spare{nullptr};
    ZSTD_DCtx* context = spare.exchange(nullptr);
    if (context == nullptr) context = ZSTD_createDCtx();
    if (context == nullptr) return std::errc::not_enough_memory;
    const std::size_t made =
        ZSTD_decompressDCtx(context, buffer, size, stored.data(), stored.size());
    ZSTD_freeDCtx(spare.exchange(context));
    if (made == size) return {};
    return ZSTD_getErrorCode(made) == ZSTD_error_memory_allocation ? std::errc::not_enough_memory
                                                                   : std::errc::io_error;
  }
};

}  // namespace detail
}  // namespace v1
}  // namespace embedfs

#endif  // EMBEDFS_DETAIL_GENERATED_ZSTD_HPP
