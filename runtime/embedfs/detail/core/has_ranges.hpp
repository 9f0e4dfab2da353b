// Where there are ranges, <string_view> declares enable_borrowed_range, at less cost than <ranges>.
#ifndef EMBEDFS_DETAIL_CORE_HAS_RANGES_HPP
#define EMBEDFS_DETAIL_CORE_HAS_RANGES_HPP

#if __has_include(<version>)
#include <version>
#endif
#ifdef __cpp_lib_ranges
#define EMBEDFS_HAS_RANGES
#endif

#endif  // EMBEDFS_DETAIL_CORE_HAS_RANGES_HPP
