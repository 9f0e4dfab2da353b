// What one path of an overlay showed at one moment.
#ifndef EMBEDFS_DETAIL_OVERLAY_ITEM_HPP
#define EMBEDFS_DETAIL_OVERLAY_ITEM_HPP

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "../../entry.hpp"
#include "../disk/folder.hpp"

namespace embedfs {
inline namespace v1 {
namespace detail {

inline std::string join_path(std::string_view directory, std::string_view name) {
  std::string path;
  if (directory != ".") path.append(directory).append(1, '/');
  path.append(name);
  return path;
}

// A path is what the overlay's user asks for. A place is where that lies in the store. The two
// differ only behind a link: with "a.txt -> ..data/a.txt", "a.txt" has the place "..data/a.txt".
struct item {
  std::string path;
  status own;                     // the store's file or directory, if it has one
  std::string target;             // where `own` really lies, if a link led there
  std::optional<entry> embedded;  // unless hidden
  std::shared_ptr<const item> parent;
  std::size_t depth = 0;

  [[nodiscard]] bool exists() const noexcept { return own.type != kind::none || embedded; }
  [[nodiscard]] bool is_dir() const noexcept {
    return embedded ? embedded->is_dir() : own.type == kind::directory;
  }
  [[nodiscard]] const std::string& place() const noexcept { return target.empty() ? path : target; }
};

using item_ptr = std::shared_ptr<const item>;

}  // namespace detail
}  // namespace v1
}  // namespace embedfs

#endif  // EMBEDFS_DETAIL_OVERLAY_ITEM_HPP
