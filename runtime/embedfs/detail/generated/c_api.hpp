// What the generated C calls do.
#ifndef EMBEDFS_DETAIL_GENERATED_C_API_HPP
#define EMBEDFS_DETAIL_GENERATED_C_API_HPP

#include <cerrno>

#include "../../c_api.h"
#include "../../fs.hpp"

namespace embedfs {
inline namespace v1 {
namespace detail {

inline const char* c_read(const fs& files, const char* path, std::size_t* size) noexcept {
  const result<std::string_view> found = files.read_file(path != nullptr ? path : "");
  if (size != nullptr) *size = found ? found->size() : 0;
  if (found) return found->data();
  errno = found.error().code().value();
  return nullptr;
}

template <class Range>
int c_visit_range(const result<Range>& entries, embedfs_visitor visit, void* context) {
  if (!entries) {
    errno = entries.error().code().value();
    return -1;
  }
  for (const entry& each : *entries) {
    const embedfs_entry plain{each.path().data(), each.name().data(), each.size(), each.is_dir()};
    if (visit(&plain, context) != 0) break;
  }
  return 0;
}

inline int c_visit(const fs& files, const char* path, bool deep, embedfs_visitor visit,
                   void* context) {
  const std::string_view start = path != nullptr ? path : "";
  return deep ? c_visit_range(files.walk(start), visit, context)
              : c_visit_range(files.read_dir(start), visit, context);
}

}  // namespace detail
}  // namespace v1
}  // namespace embedfs

#endif  // EMBEDFS_DETAIL_GENERATED_C_API_HPP
