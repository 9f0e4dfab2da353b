// The compiler switches that every C++ header shares. It includes no standard header, so the source
// behind a plain set needs no standard library.
#ifndef EMBEDFS_DETAIL_CORE_CONFIG_HPP
#define EMBEDFS_DETAIL_CORE_CONFIG_HPP

#include "config.h"

#if __cplusplus < 201703L && (!defined(_MSVC_LANG) || _MSVC_LANG < 201703L)
#error "embedfs needs C++17 or later; in Meson, set cpp_std=c++17"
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

// For inline variables, and inline functions with a static one. Without it GCC makes each a
// GNU-unique symbol, and glibc never unloads a plugin that has such a symbol.
#if defined(__ELF__) && defined(__GNUC__)
#define EMBEDFS_LOCAL [[gnu::visibility("hidden")]]
#else
#define EMBEDFS_LOCAL
#endif

#endif  // EMBEDFS_DETAIL_CORE_CONFIG_HPP
