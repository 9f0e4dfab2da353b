// Removal marks. An empty file ".embedfs-removed-NAME" hides the embedded NAME beside it, but not
// the store's own. It is a file so that a removal lasts across runs.
#ifndef EMBEDFS_DETAIL_OVERLAY_MARKS_HPP
#define EMBEDFS_DETAIL_OVERLAY_MARKS_HPP

#include <string>
#include <string_view>
#include <vector>

#include "item.hpp"
#include "store.hpp"

namespace embedfs {
inline namespace v1 {
namespace detail {

EMBEDFS_LOCAL inline constexpr std::string_view mark_prefix = ".embedfs-removed-";

inline std::string mark_name(std::string_view name) {
  return std::string(mark_prefix).append(name);
}

// Where the mark for `name` in `directory` belongs.
inline std::string mark_place(const item& directory, std::string_view name) {
  return join_path(directory.place(), mark_name(name));
}

inline result<bool> has_mark(folder& holder, std::string_view name) {
  const result<status> mark = holder.look(mark_name(name));
  if (!mark) return mark.error();
  return mark->type != kind::none;
}

// The places of the marks in a directory that looks empty. An error if it holds a hidden file too.
inline result<std::vector<std::string>> only_marks(const store& files, const item& directory) {
  const result<folder_ptr> own = files.open(directory.place());
  result<std::vector<std::string>> names = own ? (*own)->names() : own.error();
  if (!names) return names;
  for (std::string& name : *names) {
    if (!begins_with(name, mark_prefix)) return failed(std::errc::directory_not_empty);
    name = join_path(directory.place(), name);
  }
  return names;
}

}  // namespace detail
}  // namespace v1
}  // namespace embedfs

#endif  // EMBEDFS_DETAIL_OVERLAY_MARKS_HPP
