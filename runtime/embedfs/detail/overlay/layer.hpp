// Merges an overlay's store with the embedded files. A file in the store hides whatever is embedded
// at its path, and directories merge.
#ifndef EMBEDFS_DETAIL_OVERLAY_LAYER_HPP
#define EMBEDFS_DETAIL_OVERLAY_LAYER_HPP

#include <algorithm>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_set>
#include <utility>
#include <vector>

#include "../../fs.hpp"
#include "item.hpp"
#include "links.hpp"
#include "marks.hpp"
#include "store.hpp"
#include "visibility.hpp"

namespace embedfs {
inline namespace v1 {
namespace detail {

// The build's limits.
inline constexpr std::size_t deepest_level = 256;
inline constexpr std::size_t most_entries = 1000000;

// Paths here are valid and start at the overlay's root. A layer only reads; see changes.hpp.
class layer {
 public:
  using path_set = std::unordered_set<std::string_view>;

  // With the store's folder that holds the item, where the search happened to open it.
  struct finding {
    item_ptr found;
    folder_ptr holder;
  };

  // The embedded side of each path in `handed_over` never shows; see live.hpp.
  layer(fs base, store files, visibility::policy rule, path_set handed_over = {})
      : base_(base),
        files_(std::move(files)),
        rules_(base, rule),
        handed_over_(std::move(handed_over)) {}

  [[nodiscard]] const store& files() const noexcept { return files_; }
  [[nodiscard]] const visibility& rules() const noexcept { return rules_; }
  [[nodiscard]] std::size_t alignment() const noexcept { return access::alignment(base_); }
  [[nodiscard]] bool is_handed_over(std::string_view path) const {
    return handed_over_.count(path) != 0;
  }

  result<finding> find(std::string_view path) const {
    result<folder_ptr> holder = or_null(files_.open("."));
    if (!holder) return holder.error();
    item_ptr at = root_item(*holder != nullptr);
    for (path = path == "." ? "" : path; !path.empty();) {
      result<item> next = describe(at, holder->get(), take_element(path), false);
      if (!next) return next.error();
      if (!next->exists() || (!path.empty() && !next->is_dir())) {
        return failed(std::errc::no_such_file_or_directory);
      }
      at = share<const item>(std::move(*next));
      if (!path.empty()) holder = enter(*at, holder->get());
      if (!holder) return holder.error();
    }
    return finding{std::move(at), std::move(*holder)};
  }

  // Leaves out a link that cannot be followed, unless it stands where something is embedded. An
  // error about one item has that item's path.
  result<std::vector<item>> list(const item_ptr& directory) const {
    const result<folder_ptr> own = enter(*directory, nullptr);
    if (!own) return own.error();
    result<std::vector<std::string>> names = *own ? (*own)->names() : std::vector<std::string>();
    if (!names) return names.error();
    if (directory->embedded) {
      for (const entry& each : *base_.read_dir(directory->path)) names->emplace_back(each.name());
    }
    std::sort(names->begin(), names->end());
    names->erase(std::unique(names->begin(), names->end()), names->end());
    std::vector<item> items;
    for (const std::string& name : *names) {
      result<item> next = describe(directory, own->get(), name, true);
      if (is_refused_link(next)) {
        const std::string path = join_path(directory->path, name);
        if (base_.exists(path)) return next.error().about(nullptr, path);
      } else if (!next) {
        return next.error();
      } else if (next->exists()) {
        items.push_back(std::move(*next));
      }
    }
    return items;
  }

  // For a file of the store's. `holder` may be null.
  result<file_ptr> open(const item& file, folder* holder) const {
    const std::string name(last_element(file.place()));
    if (holder != nullptr && file.target.empty()) return holder->open(name);
    const result<folder_ptr> opened = files_.open(parent_path(file.place()));
    return opened ? (*opened)->open(name) : opened.error();
  }

  [[nodiscard]] std::optional<entry> embedded_in(const item& parent, std::string_view path) const {
    if (!parent.embedded || is_handed_over(path)) return std::nullopt;
    const result<entry> found = base_.stat(path);
    return found ? std::optional<entry>(*found) : std::nullopt;
  }

 private:
  // A directory that has gone is an empty one.
  static result<folder_ptr> or_null(result<folder_ptr> opened) {
    if (is_missing(opened)) return folder_ptr();
    return opened;
  }

  // The store's side of a directory; null if it has none. `holder` may be null.
  result<folder_ptr> enter(const item& directory, folder* holder) const {
    if (directory.own.type != kind::directory) return folder_ptr();
    if (holder == nullptr || !directory.target.empty())
      return or_null(files_.open(directory.place()));
    return or_null(holder->enter(std::string(last_element(directory.path)), false));
  }

  [[nodiscard]] item_ptr root_item(bool in_store) const {
    auto root = share<item>();
    root->path = ".";
    const result<entry> embedded = base_.stat(".");
    if (embedded && embedded->is_dir()) root->embedded = *embedded;
    if (in_store || !root->embedded) root->own = {kind::directory, 0755, 0, 0};
    return root;
  }

  // The merge itself. `holder` is the store's side of `parent`, or null.
  result<item> describe(const item_ptr& parent, folder* holder, std::string_view name,
                        bool listed) const {
    item made;
    made.path = join_path(parent->path, name);
    made.parent = parent;
    made.depth = parent->depth + 1;
    if (!parent->target.empty()) made.target = join_path(parent->target, name);
    if (holder != nullptr && made.depth <= deepest_level && rules_.admits(made.path)) {
      const result<void> looked = look_in_store(made, *holder, listed);
      if (!looked) return looked.error();
    }
    if (made.own.type == kind::file) return made;
    made.embedded = embedded_in(*parent, made.path);
    if (!made.embedded || holder == nullptr) return made;
    const result<bool> removed = has_mark(*holder, name);
    if (!removed) return removed.error();
    if (*removed || (made.own.type == kind::directory && !made.embedded->is_dir())) {
      made.embedded.reset();
    }
    return made;
  }

  // Sets `wanted.own` if the store shows a file or directory there, and `wanted.target` if a link
  // led to it.
  result<void> look_in_store(item& wanted, folder& holder, bool listed) const {
    const result<status> own = holder.look(std::string(last_element(wanted.path)));
    const result<bool> shown =
        own ? rules_.shows(wanted.path, own->type, holder, listed) : own.error();
    if (!shown) return shown.error();
    if (!*shown) return {};
    if (own->type != kind::link) {
      wanted.own = *own;
      return {};
    }
    result<link_end> end = follow_link(files_, rules_, wanted);
    if (!end) return end.error();
    if (rules_.fits(wanted.path, end->found.type)) {
      wanted.own = end->found;
      wanted.target = std::move(end->place);
    }
    return {};
  }

  fs base_;
  store files_;
  visibility rules_;
  path_set handed_over_;
};

}  // namespace detail
}  // namespace v1
}  // namespace embedfs

#endif  // EMBEDFS_DETAIL_OVERLAY_LAYER_HPP
