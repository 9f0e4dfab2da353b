// Tells the unloading of a plugin from the end of the program. A set's memory is freed only at the
// first: at the second, other threads and libraries may still be reading it.
//
// The two run the same hooks, but in another order:
//
//   exit:     static destructors, [[gnu::destructor]], [[gnu::destructor(101)]]
//   dlclose:  [[gnu::destructor]], static destructors, [[gnu::destructor(101)]]
#ifndef EMBEDFS_DETAIL_GENERATED_UNLOAD_HPP
#define EMBEDFS_DETAIL_GENERATED_UNLOAD_HPP

#include <atomic>

#include "../core/config.hpp"

#if defined(__ELF__) && !defined(EMBEDFS_BARE_METAL)
#define EMBEDFS_FREES_AT_UNLOAD
#endif

namespace embedfs {
inline namespace v1 {
namespace detail {

// Each program or library has its own.
class EMBEDFS_LOCAL static_destructors {
 public:
  static void watch() noexcept { static const static_destructors witness; }
  static bool have_run() noexcept { return have_run_; }

  ~static_destructors() { have_run_ = true; }

 private:
  static inline std::atomic<bool> have_run_{false};
};

}  // namespace detail
}  // namespace v1
}  // namespace embedfs

#endif  // EMBEDFS_DETAIL_GENERATED_UNLOAD_HPP
