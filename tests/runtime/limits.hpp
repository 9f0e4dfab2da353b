// Watches and limits what the test's process uses.
#ifndef EMBEDFS_TESTS_RUNTIME_LIMITS_HPP
#define EMBEDFS_TESTS_RUNTIME_LIMITS_HPP

#include <sys/resource.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstddef>
#include <cstdlib>

// The sanitizers' allocator sees malloc as well as new. GCC ships no header for it.
// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" std::size_t __sanitizer_get_current_allocated_bytes();
extern "C" int __sanitizer_install_malloc_and_free_hooks(void (*)(const volatile void*,
                                                                  std::size_t),
                                                         void (*)(const volatile void*));
// NOLINTEND(bugprone-reserved-identifier)

namespace support {

inline std::size_t heap_bytes() { return __sanitizer_get_current_allocated_bytes(); }

inline std::atomic<std::size_t> allocations{0};
inline const int counting = __sanitizer_install_malloc_and_free_hooks(
    [](const volatile void*, std::size_t) { ++allocations; }, [](const volatile void*) {});

template <class Action>
std::size_t allocations_in(Action action) {
  const std::size_t before = allocations;
  action();
  return allocations - before;
}

// Gives what `action` gives while one of the process's limits is lowered.
template <class Resource, class Action>
auto with_limit(Resource resource, rlim_t most, Action action) {
  rlimit usual{};
  getrlimit(resource, &usual);
  const rlimit lowered{most, usual.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(resource, &lowered);
  auto outcome = action();
  setrlimit(resource, &usual);
  std::signal(SIGXFSZ, handler);
  return outcome;
}

// While this lasts, permissions bind the process even if it runs as root.
class unprivileged {
 public:
  unprivileged() { become(usual_ == 0 ? nobody : usual_); }
  unprivileged(const unprivileged&) = delete;
  ~unprivileged() { become(usual_); }

 private:
  static void become(uid_t user) {
    if (seteuid(user) != 0) std::abort();
  }

  static constexpr uid_t nobody = 65534;
  uid_t usual_ = geteuid();
};

}  // namespace support

#endif  // EMBEDFS_TESTS_RUNTIME_LIMITS_HPP
