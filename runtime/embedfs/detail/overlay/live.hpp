// What overlay::live() learns from its directory when it is made.
#ifndef EMBEDFS_DETAIL_OVERLAY_LIVE_HPP
#define EMBEDFS_DETAIL_OVERLAY_LIVE_HPP

#include <string_view>

#include "../../fs.hpp"
#include "layer.hpp"

namespace embedfs {
inline namespace v1 {
namespace detail {

// The embedded files that `sources` has on disk now, and the directories that hold no others. From
// here on only the disk speaks for them, so that a deletion shows. The other embedded files, such
// as generated ones, were never in this directory.
inline result<layer::path_set> paths_to_hand_over(const fs& base, const layer& sources) {
  const walk_range<entry> everything = base.walk().value_or({});
  layer::path_set paths;
  for (const entry& each : everything) paths.insert(each.path());
  bool found_any = false;
  for (const entry& each : everything) {
    if (each.is_dir()) continue;
    const result<layer::finding> now = sources.find(each.path());
    if (!now && !is_missing(now) && !is_refused_link(now)) return now.error();
    if (is_refused_link(now) || (now && now->found->own.type == kind::file)) {
      found_any = true;
      continue;
    }
    for (std::string_view path = each.path(); paths.erase(path) != 0;) path = parent_path(path);
  }
  if (found_any) return paths;
  return failed(std::errc::invalid_argument, "directory holds none of the embedded files");
}

}  // namespace detail
}  // namespace v1
}  // namespace embedfs

#endif  // EMBEDFS_DETAIL_OVERLAY_LIVE_HPP
