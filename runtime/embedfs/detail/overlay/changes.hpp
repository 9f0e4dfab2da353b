// An overlay's write_file(), remove() and revert(). The caller lets one run at a time.
#ifndef EMBEDFS_DETAIL_OVERLAY_CHANGES_HPP
#define EMBEDFS_DETAIL_OVERLAY_CHANGES_HPP

#include <string>
#include <string_view>
#include <vector>

#include "layer.hpp"
#include "marks.hpp"

namespace embedfs {
inline namespace v1 {
namespace detail {

// Whether the store has a file or directory at `place`, shown or not.
inline bool is_taken(const store& files, std::string_view place) {
  const result<folder_ptr> holder = files.open(parent_path(place));
  if (!holder) return false;
  const kind type = (*holder)->look(std::string(last_element(place))).value_or(status{}).type;
  return type != kind::none && type != kind::other;
}

// Where in the store a file at `path` belongs, if one can be there and be seen.
inline result<std::string> place_for_file(const layer& merged, std::string_view path) {
  std::string so_far = ".";
  std::string place = ".";
  while (!path.empty()) {
    const std::string_view name = take_element(path);
    const bool is_last = path.empty();
    so_far = join_path(so_far, name);
    if (!storable_name(name)) return failed(std::errc::invalid_argument);
    if (!merged.rules().admits(so_far) ||
        !merged.rules().fits(so_far, is_last ? kind::file : kind::directory)) {
      return failed(std::errc::permission_denied);
    }
    const result<layer::finding> old = merged.find(so_far);
    if (!old && !is_missing(old)) return old.error();
    if (old && old->found->is_dir() == is_last) {
      return failed(is_last ? std::errc::is_a_directory : std::errc::not_a_directory);
    }
    place = old ? old->found->place() : join_path(place, name);
    // The second search tells something hidden from what another program has only just made.
    if (!old && is_taken(merged.files(), place) && !merged.find(so_far)) {
      return failed(std::errc::permission_denied);
    }
  }
  return place;
}

inline result<void> write_in(const layer& merged, std::string_view path, std::string_view bytes) {
  const result<std::string> place = place_for_file(merged, path);
  return place ? merged.files().write(*place, bytes) : place.error();
}

inline result<void> remove_from(const layer& merged, std::string_view path) {
  const store& files = merged.files();
  const result<layer::finding> old = merged.find(path);
  if (!old) return old.error();
  const item& doomed = *old->found;
  const std::string_view name = last_element(path);
  const std::string place = join_path(doomed.parent->place(), name);
  const bool is_link = doomed.place() != place;
  if (doomed.is_dir() && !is_link) {
    const result<std::vector<item>> inside = merged.list(old->found);
    if (!inside) return inside.error();
    if (!inside->empty()) return failed(std::errc::directory_not_empty);
  }
  result<std::vector<std::string>> marks = std::vector<std::string>();
  if (doomed.own.type == kind::directory && !is_link) marks = only_marks(files, doomed);
  if (!marks) return marks.error();

  // The mark goes first, so that the embedded file never shows in between.
  result<void> outcome;
  if (merged.embedded_in(*doomed.parent, path)) {
    outcome = files.write(mark_place(*doomed.parent, name), "");
  }
  for (const std::string& mark : *marks) {
    if (outcome) outcome = files.erase(mark);
  }
  if (!outcome || doomed.own.type == kind::none) return outcome;
  return files.erase(place);
}

inline result<void> revert_in(const layer& merged, std::string_view path) {
  const result<layer::finding> above = merged.find(parent_path(path));
  if (is_missing(above) || (above && above->found->own.type != kind::directory)) return {};
  if (!above) return above.error();
  if (merged.is_handed_over(path)) return failed(std::errc::operation_not_supported);
  const result<layer::finding> old = merged.find(path);
  if (!old && !is_missing(old)) return old.error();
  const std::string_view name = last_element(path);
  result<void> outcome = merged.files().erase(mark_place(*above->found, name));
  if (!outcome || !old || old->found->own.type != kind::file) return outcome;
  return merged.files().erase(join_path(above->found->place(), name));
}

}  // namespace detail
}  // namespace v1
}  // namespace embedfs

#endif  // EMBEDFS_DETAIL_OVERLAY_CHANGES_HPP
