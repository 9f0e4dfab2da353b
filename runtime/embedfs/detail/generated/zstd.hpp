// The codec behind COMPRESS zstd.
#ifndef EMBEDFS_DETAIL_GENERATED_ZSTD_HPP
#define EMBEDFS_DETAIL_GENERATED_ZSTD_HPP

#if !__has_include(<zstd.h>)
#error "COMPRESS zstd needs libzstd for the target (native Debian: libzstd-dev); configure again"
#endif
#include <zstd.h>
#include <zstd_errors.h>

#include "expand.hpp"

namespace embedfs {
inline namespace v1 {
namespace detail {

struct EMBEDFS_LOCAL zstd_codec {
  static constexpr encoding form = encoding::zstd;

  static std::errc decode(std::string_view stored, char* buffer, std::size_t size) noexcept {
    ZSTD_DCtx* context = swap_spare(nullptr);
    if (context == nullptr) context = ZSTD_createDCtx();
    if (context == nullptr) return std::errc::not_enough_memory;
    const std::size_t made =
        ZSTD_decompressDCtx(context, buffer, size, stored.data(), stored.size());
    ZSTD_freeDCtx(swap_spare(context));
    if (made == size) return {};
    return ZSTD_getErrorCode(made) == ZSTD_error_memory_allocation ? std::errc::not_enough_memory
                                                                   : std::errc::io_error;
  }

  static void release() noexcept { ZSTD_freeDCtx(swap_spare(nullptr)); }

 private:
  // Making a context costs more than expanding a small file, so one is kept for the next call.
  // Firmware has no RAM to keep it in.
  static ZSTD_DCtx* swap_spare(ZSTD_DCtx* context) noexcept {
#ifdef EMBEDFS_BARE_METAL
    return context;
#else
    static std::atomic<ZSTD_DCtx*> spare{nullptr};
    return spare.exchange(context);
#endif
  }
};

}  // namespace detail
}  // namespace v1
}  // namespace embedfs

#endif  // EMBEDFS_DETAIL_GENERATED_ZSTD_HPP
