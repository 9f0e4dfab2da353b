// Tells the unloading of a plugin from the end of the program. A set's memory is freed only at the
// first: at the second, other threads and libraries may still be reading it.
//
// Both run a library's destructors, and for one that was loaded before main(), in the same order.
// Only the call stack differs.
#ifndef EMBEDFS_DETAIL_GENERATED_UNLOAD_HPP
#define EMBEDFS_DETAIL_GENERATED_UNLOAD_HPP

#include <cstring>

#include "../core/config.hpp"

#if defined(__GLIBC__) && defined(__USE_GNU)
#define EMBEDFS_FREES_AT_UNLOAD

#include <dlfcn.h>
#include <unwind.h>

#pragma weak dladdr  // before glibc 2.34 it is in libdl, which only those who call dlclose need

namespace embedfs {
inline namespace v1 {
namespace detail {

// False too if the stack cannot be walked, as a leak is the lesser harm.
EMBEDFS_LOCAL inline bool is_inside_dlclose() noexcept {
  // A static program has no symbols to look up, and by now no unwind tables.
  Dl_info self{};
  if (&dladdr == nullptr || dladdr(reinterpret_cast<void*>(&is_inside_dlclose), &self) == 0) {
    return false;
  }
  bool is_inside = false;
  const auto look_at = [](_Unwind_Context* frame, void* answer) -> _Unwind_Reason_Code {
    Dl_info caller{};
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    dladdr(reinterpret_cast<void*>(_Unwind_GetIP(frame)), &caller);
    if (caller.dli_sname != nullptr && std::strcmp(caller.dli_sname, "dlclose") == 0) {
      *static_cast<bool*>(answer) = true;
    }
    return _URC_NO_REASON;
  };
  _Unwind_Backtrace(look_at, &is_inside);
  return is_inside;
}

}  // namespace detail
}  // namespace v1
}  // namespace embedfs

#endif

#endif  // EMBEDFS_DETAIL_GENERATED_UNLOAD_HPP
