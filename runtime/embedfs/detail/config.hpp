// Version and compiler switches that every runtime header shares.
#ifndef EMBEDFS_DETAIL_CONFIG_HPP
#define EMBEDFS_DETAIL_CONFIG_HPP

// Generated headers assert this, so that a runtime never reads an image of another version.
#define EMBEDFS_IMAGE_VERSION 1

// Where there are ranges, <string_view> declares enable_borrowed_range, at less cost than <ranges>.
#if __has_include(<version>)
#include <version>
#endif
#ifdef __cpp_lib_ranges
#define EMBEDFS_HAS_RANGES
#endif

#if defined(__GNUC__) || defined(__clang__)
#define EMBEDFS_COLD [[gnu::cold, gnu::noinline]]
#define EMBEDFS_NOINLINE [[gnu::noinline]]
#define EMBEDFS_CONSTANT_CALL [[gnu::const]]
#else
#define EMBEDFS_COLD
#define EMBEDFS_NOINLINE
#define EMBEDFS_CONSTANT_CALL
#endif

#endif  // EMBEDFS_DETAIL_CONFIG_HPP
