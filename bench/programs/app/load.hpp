// What each tool supplies to the one main().
#ifndef BENCH_APP_LOAD_HPP
#define BENCH_APP_LOAD_HPP

#include <string_view>

// An embedded file's bytes; empty if there is no such file.
std::string_view load(const char* path);

#endif  // BENCH_APP_LOAD_HPP
