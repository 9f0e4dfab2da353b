// Times a call over many paths with Google Benchmark.
#ifndef BENCH_TIMED_HPP
#define BENCH_TIMED_HPP

#include <benchmark/benchmark.h>

#include <cstddef>
#include <fstream>
#include <string>
#include <string_view>
#include <vector>

using path_list = std::vector<std::string>;

inline path_list read_lines(const std::string& file) {
  path_list lines;
  std::ifstream in(file);
  for (std::string line; std::getline(in, line);) lines.push_back(line);
  return lines;
}

// `call` takes each path in turn and gives a number. Its answer for the first path is reported,
// and the harness checks that every tool gives the same. `paths` must outlive the run.
template <class Call>
benchmark::internal::Benchmark* timed(const std::string& name, const path_list& paths, Call call) {
  return benchmark::RegisterBenchmark(name.c_str(), [&paths, call](benchmark::State& state) {
    auto next = paths.begin();
    for ([[maybe_unused]] auto iteration : state) {
      benchmark::DoNotOptimize(call(*next));
      if (++next == paths.end()) next = paths.begin();
    }
    state.counters["answer"] = static_cast<double>(call(paths.front()));
  });
}

// A number that needs both the view's address and its size, but none of its bytes.
inline std::size_t used(std::string_view bytes) {
  benchmark::DoNotOptimize(bytes.data());
  return bytes.size();
}

// Visits every entry, and gives the total length of their names.
template <class Range>
std::size_t name_lengths(const Range& entries) {
  std::size_t total = 0;
  for (const auto& entry : entries) total += used(entry.name());
  return total;
}

#endif  // BENCH_TIMED_HPP
