// Runs embedded machine code where it lies in the binary, and picks the best for this CPU.
#include <sys/mman.h>

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <vector>

#include "kernels.embed.hpp"

#ifdef __aarch64__
#include <sys/auxv.h>
#endif

namespace {

using kernel = std::uint32_t (*)(const std::uint8_t*, const std::uint8_t*, std::size_t);
using frame = std::vector<std::uint8_t>;

// What this CPU can run, the best last.
std::vector<const char*> supported_kernels() {
  std::vector<const char*> names{"scalar"};
#ifdef __aarch64__
  if ((getauxval(AT_HWCAP) & HWCAP_ASIMD) != 0) names.push_back("neon");
#else
  if (__builtin_cpu_supports("sse2")) names.push_back("sse2");
  if (__builtin_cpu_supports("avx2")) names.push_back("avx2");
#endif
  return names;
}

// The file fills whole pages of read-only data. They become executable with no copy, and are at no
// time writable.
kernel load(const char* name) {
  const std::string_view code = embedded::kernels().read_file(name).value();
  void* pages = const_cast<char*>(code.data());
  if (mprotect(pages, code.size(), PROT_READ | PROT_EXEC) != 0) {
    std::perror("mprotect");
    std::exit(1);
  }
  return reinterpret_cast<kernel>(pages);
}

std::uint32_t plain(const std::uint8_t* a, const std::uint8_t* b, std::size_t count) {
  std::uint32_t sum = 0;
  for (std::size_t i = 0; i < count; ++i) sum += static_cast<std::uint32_t>(std::abs(a[i] - b[i]));
  return sum;
}

// Short and unaligned inputs reach the code before and after the vector loop.
bool agrees_with_plain(kernel run, const frame& a, const frame& b) {
  for (std::size_t size = 0; size < 200; ++size) {
    if (run(&a[size], &b[1], size) != plain(&a[size], &b[1], size)) return false;
  }
  return run(a.data(), b.data(), a.size()) == plain(a.data(), b.data(), a.size());
}

// `run` is volatile so that the compiler makes every call.
double best_microseconds(volatile kernel run, const frame& a, const frame& b) {
  using clock = std::chrono::steady_clock;
  auto best = clock::duration::max();
  for (int round = 0; round < 200; ++round) {
    const auto start = clock::now();
    run(a.data(), b.data(), a.size());
    best = std::min(best, clock::now() - start);
  }
  return std::chrono::duration<double, std::micro>(best).count();
}

}  // namespace

int main() {
  std::mt19937 random(1);
  frame a(std::size_t{320} * 240);
  frame b(a.size());
  for (frame* pixels : {&a, &b}) {
    for (std::uint8_t& pixel : *pixels) pixel = static_cast<std::uint8_t>(random());
  }

  const double baseline = best_microseconds(plain, a, b);
  std::printf("%-9s %7.1f us a frame\n", "plain C++", baseline);
  const std::vector<const char*> names = supported_kernels();
  double speed_up = 0;
  for (const char* name : names) {
    const kernel run = load(name);
    if (!agrees_with_plain(run, a, b)) {
      std::fprintf(stderr, "%s gives a wrong result\n", name);
      return 1;
    }
    const double time = best_microseconds(run, a, b);
    speed_up = baseline / time;
    std::printf("%-9s %7.1f us a frame, result checked\n", name, time);
  }
  std::printf("picked %s: %.1fx the speed of plain C++\n", names.back(), speed_up);
}
