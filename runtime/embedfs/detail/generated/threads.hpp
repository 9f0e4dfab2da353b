// What the cache of expanded files needs for threads, where the standard library has them.
#ifndef EMBEDFS_DETAIL_GENERATED_THREADS_HPP
#define EMBEDFS_DETAIL_GENERATED_THREADS_HPP

#include <atomic>

#if (defined(__GLIBCXX__) && !defined(_GLIBCXX_HAS_GTHREADS)) || \
    defined(_LIBCPP_HAS_NO_THREADS) || (defined(_LIBCPP_HAS_THREADS) && !_LIBCPP_HAS_THREADS)
#define EMBEDFS_NO_THREADS
#else
#include <mutex>
#endif

namespace embedfs {
inline namespace v1 {
namespace detail {

#ifdef EMBEDFS_NO_THREADS

// An RTOS may still switch tasks. Two that race then each expand a copy, and both stay valid.
struct expansion_lock {
  void lock() noexcept {}
  void unlock() noexcept {}
};

// A Cortex-M0 has no compare-and-swap.
template <class T>
T* set_if_null(std::atomic<T*>& place, T* value) noexcept {
  place.store(value);
  return value;
}

#else

using expansion_lock = std::mutex;

// Gives what `place` holds afterwards.
template <class T>
T* set_if_null(std::atomic<T*>& place, T* value) noexcept {
  T* known = nullptr;
  return place.compare_exchange_strong(known, value) ? value : known;
}

#endif

}  // namespace detail
}  // namespace v1
}  // namespace embedfs

#endif  // EMBEDFS_DETAIL_GENERATED_THREADS_HPP
