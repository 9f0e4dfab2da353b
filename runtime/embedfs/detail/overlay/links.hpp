// Follows the links in an overlay's directory, as long as they end inside it.
//
// The system only says where a link leads. We then go there from the top and follow nothing, so a
// link that changes meanwhile cannot lead out.
#ifndef EMBEDFS_DETAIL_OVERLAY_LINKS_HPP
#define EMBEDFS_DETAIL_OVERLAY_LINKS_HPP

#include <filesystem>
#include <string>
#include <string_view>
#include <system_error>

#include "item.hpp"
#include "store.hpp"
#include "visibility.hpp"

namespace embedfs {
inline namespace v1 {
namespace detail {

struct link_end {
  std::string place;
  status found;
};

// The code is the one that open() gives for a link that it was told not to follow.
inline error refused_link(const char* reason) noexcept {
  return failed(std::errc::too_many_symbolic_link_levels, reason);
}

template <class T>
bool is_refused_link(const result<T>& outcome) noexcept {
  return !outcome && outcome.error().code() == std::errc::too_many_symbolic_link_levels;
}

// The place at which `link` ends.
inline result<std::string> resolve_link(const store& files, const item& link) {
#ifdef _WIN32
  static_cast<void>(files), static_cast<void>(link);
  return refused_link("link is not followed on Windows");
#else
  std::error_code cause;
  const auto top = std::filesystem::canonical(files.directory(), cause);
  const auto end = cause ? top : std::filesystem::canonical(top / link.place(), cause);
  if (cause == std::errc::too_many_symbolic_link_levels) return refused_link("link loops");
  if (cause == std::errc::not_a_directory) return failed(std::errc::no_such_file_or_directory);
  if (cause) return error(nullptr, {}, cause);
  std::string place = to_text(end.lexically_relative(top));
  if (!valid_path(place)) return refused_link("link leads out of the overlay's directory");
  for (const item* above = link.parent.get(); above != nullptr; above = above->parent.get()) {
    if (place == "." || (above->place() + '/').rfind(place + '/', 0) == 0) {
      return refused_link("link loops");
    }
  }
  return place;
#endif
}

// What lies at `place`, if `rules` show it and each directory above it.
inline result<status> look_behind_link(const store& files, const visibility& rules,
                                       std::string_view place) {
  result<folder_ptr> holder = files.open(".");
  std::string so_far = ".";
  while (holder) {
    const std::string name(take_element(place));
    so_far = join_path(so_far, name);
    result<status> found = (*holder)->look(name);
    if (!found) return found;
    if (found->type == kind::none || found->type == kind::link) {
      return failed(std::errc::no_such_file_or_directory);  // it changed since it was resolved
    }
    const result<bool> shown =
        rules.admits(so_far) ? rules.shows(so_far, found->type, **holder, false) : false;
    if (!shown) return shown.error();
    if (!*shown) return refused_link("link leads to something that the overlay hides");
    if (place.empty()) return found;
    holder = (*holder)->enter(name, false);
  }
  return holder.error();
}

inline result<link_end> follow_link(const store& files, const visibility& rules, const item& link) {
  // Kubernetes turns a link to new files and then deletes the old, perhaps between our two steps.
  for (int tries = 0; tries < most_tries; ++tries) {
    const result<std::string> place = resolve_link(files, link);
    const result<status> found =
        place ? look_behind_link(files, rules.behind_a_link(), *place) : place.error();
    if (found) return link_end{*place, *found};
    if (!is_missing(found)) return found.error();
  }
  return refused_link("link leads nowhere");
}

}  // namespace detail
}  // namespace v1
}  // namespace embedfs

#endif  // EMBEDFS_DETAIL_OVERLAY_LINKS_HPP
