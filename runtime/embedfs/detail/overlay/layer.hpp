// An overlay's upper half, and the rules that merge it with the embedded files.
//
// A file in the layer hides whatever is embedded at its path, and directories merge. An empty file
// ".embedfs-removed-NAME" hides the embedded NAME, but not the layer's own.
#ifndef EMBEDFS_DETAIL_OVERLAY_LAYER_HPP
#define EMBEDFS_DETAIL_OVERLAY_LAYER_HPP

#include <algorithm>
#include <filesystem>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_set>
#include <utility>
#include <vector>

#include "../../fs.hpp"
#include "../disk/disk.hpp"
#include "../disk/names.hpp"
#include "memory_folder.hpp"

namespace embedfs {
inline namespace v1 {
namespace detail {

// The build's limits.
inline constexpr std::size_t deepest_level = 256;
inline constexpr std::size_t most_entries = 1000000;

inline std::string join_path(std::string_view directory, std::string_view name) {
  std::string path;
  if (directory != ".") path.append(directory).append(1, '/');
  path.append(name);
  return path;
}
inline std::string_view last_element(std::string_view path) noexcept {
  return path.substr(path.rfind('/') + 1);
}
inline std::string_view parent_path(std::string_view path) noexcept {
  const std::size_t slash = path.rfind('/');
  return slash == std::string_view::npos ? "." : path.substr(0, slash);
}

// What one path showed at one moment.
struct item {
  std::string path;
  status own;                     // the layer's file or directory, if it has one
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

// Paths here are valid and start at the overlay's root. As with folder, errors carry only a code.
class layer {
 public:
  // With the layer's folder that holds the item, where the search happened to open it.
  struct finding {
    item_ptr found;
    folder_ptr holder;
  };

  explicit layer(fs base) : base_(base), memory_(std::make_shared<memory_folder>(alignment())) {}
  layer(fs base, std::filesystem::path directory, bool all)
      : base_(base), directory_(std::move(directory)), all_(all) {}

  // Leaves to the layer alone every embedded file that it now holds, and so every directory that
  // has no other. Hides what else it holds: the image has no patterns, so this is the one sign of
  // what they left out. Call it before the layer is shared.
  result<void> take_over() {
    const walk_range<entry> everything = base_.walk().value_or({});
    std::unordered_set<std::string_view> supplied;
    std::unordered_set<std::string> unwanted;
    if (everything.empty()) return note_unwanted(root_item(true), unwanted_);
    for (const entry& each : everything) supplied.insert(each.path());
    for (const entry& each : everything) {
      const result<finding> now = find(each.path());
      if (!now && !is_missing(now)) return now.error();
      if (now && now->found->own.type == kind::directory) {
        result<void> noted = note_unwanted(now->found, unwanted);
        if (!noted) return noted;
      }
      if (each.is_dir() || (now && now->found->own.type == kind::file)) continue;
      for (std::string_view path = each.path(); supplied.erase(path) != 0;)
        path = parent_path(path);
    }
    supplied_ = std::move(supplied);
    unwanted_ = std::move(unwanted);
    return {};
  }

  result<finding> find(std::string_view path) const {
    result<folder_ptr> holder = or_null(open("."));
    if (!holder) return holder.error();
    item_ptr at = root_item(*holder != nullptr);
    for (path = path == "." ? "" : path; !path.empty();) {
      result<item> next = describe(at, holder->get(), take_element(path));
      if (!next) return next.error();
      if (!next->exists() || (!path.empty() && !next->is_dir())) {
        return failed(std::errc::no_such_file_or_directory);
      }
      at = std::make_shared<const item>(std::move(*next));
      if (!path.empty()) holder = enter(*at, holder->get());
      if (!holder) return holder.error();
    }
    return finding{std::move(at), std::move(*holder)};
  }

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
      result<item> next = describe(directory, own->get(), name);
      if (!next) return next.error();
      if (next->exists()) items.push_back(std::move(*next));
    }
    return items;
  }

  // For a file of the layer's own. `holder` may be null.
  result<blob_ptr> read(const item& file, folder* holder) const {
    const std::string name(last_element(file.place()));
    if (holder != nullptr && file.target.empty()) return holder->read(name, alignment());
    const result<folder_ptr> opened = open(parent_path(file.place()));
    return opened ? (*opened)->read(name, alignment()) : opened.error();
  }

  result<void> write(std::string_view path, std::string_view bytes) {
    const std::lock_guard<std::mutex> lock(writing_);
    const result<std::string> place = place_for_file(path);
    if (!place) return place.error();
    return put(parent_path(*place), last_element(*place), bytes);
  }

  result<void> remove(std::string_view path) {
    const std::lock_guard<std::mutex> lock(writing_);
    const result<finding> old = find(path);
    if (!old) return old.error();
    const item& doomed = *old->found;
    const bool linked = doomed.place() != join_path(doomed.parent->place(), last_element(path));
    if (doomed.is_dir() && !linked) {
      const result<std::vector<item>> inside = list(old->found);
      if (!inside) return inside.error();
      if (!inside->empty()) return failed(std::errc::directory_not_empty);
    }
    result<std::vector<std::string>> marks = std::vector<std::string>();
    if (doomed.own.type == kind::directory && !linked) marks = only_marks(doomed);
    if (!marks) return marks.error();

    // The mark goes first, so that the embedded file never shows in between.
    result<void> outcome;
    if (embedded_in(*doomed.parent, path)) outcome = put(doomed.parent->place(), mark_of(path), "");
    for (const std::string& mark : *marks) {
      if (outcome) outcome = erase(doomed.place(), mark);
    }
    if (!outcome || doomed.own.type == kind::none) return outcome;
    return erase(doomed.parent->place(), last_element(path));
  }

  result<void> revert(std::string_view path) {
    const std::lock_guard<std::mutex> lock(writing_);
    const result<finding> above = find(parent_path(path));
    if (is_missing(above) || (above && above->found->own.type != kind::directory)) return {};
    if (!above) return above.error();
    if (supplied_.count(path) != 0) return failed(std::errc::operation_not_supported);
    const result<finding> old = find(path);
    if (!old && !is_missing(old)) return old.error();
    result<void> outcome = erase(above->found->place(), mark_of(path));
    if (!outcome || !old || old->found->own.type != kind::file) return outcome;
    return erase(above->found->place(), last_element(path));
  }

 private:
  [[nodiscard]] std::size_t alignment() const noexcept { return access::alignment(base_); }

  // An empty directory is not among them: no build embeds one, so it shows nothing of the patterns.
  result<void> note_unwanted(const item_ptr& directory,
                             std::unordered_set<std::string>& unwanted) const {
    const result<std::vector<item>> inside = list(directory);
    if (!inside) return inside.error();
    for (const item& each : *inside) {
      if (base_.exists(each.path) || (each.is_dir() && looks_empty(each))) continue;
      unwanted.insert(folded(each.path));
    }
    return {};
  }
  [[nodiscard]] bool looks_empty(const item& directory) const {
    const result<std::vector<item>> inside = list(std::make_shared<const item>(directory));
    return inside && inside->empty();
  }

  static std::string mark_of(std::string_view path) {
    return std::string(removed_prefix).append(last_element(path));
  }

  // A directory that has gone is an empty one: bundlers delete their output and make it again.
  static result<folder_ptr> or_null(result<folder_ptr> opened) {
    if (is_missing(opened)) return folder_ptr();
    return opened;
  }

  result<folder_ptr> open(std::string_view place, bool create = false) const {
    result<folder_ptr> at = memory_ ? memory_ : open_disk(directory_, create);
    for (place = place == "." ? "" : place; at && !place.empty();) {
      at = (*at)->enter(std::string(take_element(place)), create);
    }
    return at;
  }

  // The layer's side of a directory; null if it has none. `holder` may be null.
  result<folder_ptr> enter(const item& directory, folder* holder) const {
    if (directory.own.type != kind::directory) return folder_ptr();
    if (holder == nullptr || !directory.target.empty()) return or_null(open(directory.place()));
    return or_null(holder->enter(std::string(last_element(directory.path)), false));
  }

  [[nodiscard]] item_ptr root_item(bool in_layer) const {
    auto root = std::make_shared<item>();
    root->path = ".";
    const result<entry> embedded = base_.stat(".");
    if (embedded && embedded->is_dir()) root->embedded = *embedded;
    if (in_layer || !root->embedded) root->own = {kind::directory, 0755, 0, 0};
    return root;
  }

  [[nodiscard]] std::optional<entry> embedded_in(const item& parent, std::string_view path) const {
    if (!parent.embedded || supplied_.count(path) != 0) return std::nullopt;
    const result<entry> found = base_.stat(path);
    return found ? std::optional<entry>(*found) : std::nullopt;
  }

  // The merge itself. `holder` is the layer's side of `parent`, or null.
  result<item> describe(const item_ptr& parent, folder* holder, std::string_view name) const {
    item made;
    made.path = join_path(parent->path, name);
    made.parent = parent;
    made.depth = parent->depth + 1;
    if (!parent->target.empty()) made.target = join_path(parent->target, name);
    if (holder != nullptr && made.depth <= deepest_level && admits(made.path)) {
      const result<status> own = look(made, *holder);
      if (!own) return own.error();
      made.own = *own;
    }
    if (made.own.type == kind::file) return made;
    made.embedded = embedded_in(*parent, made.path);
    if (!made.embedded || holder == nullptr) return made;
    const result<status> mark = holder->look(mark_of(name));
    if (!mark) return mark.error();
    if (mark->type != kind::none ||
        (made.own.type == kind::directory && !made.embedded->is_dir())) {
      made.embedded.reset();
    }
    return made;
  }

  // Whether the layer may show this path's last element. What is embedded was asked for.
  [[nodiscard]] bool admits(std::string_view path) const {
    return admits_name(path) &&
           (unwanted_.empty() || base_.exists(path) || unwanted_.count(folded(path)) == 0);
  }
  [[nodiscard]] bool admits_name(std::string_view path) const noexcept {
    const std::string_view name = last_element(path);
    if (!valid_path(name) || !storable_name(name)) return false;
    return memory_ || !left_out(name, all_) || base_.exists(path);
  }

  // A file, a directory or nothing. Sets `wanted.target` if it follows a link.
  result<status> look(item& wanted, folder& holder) const {
    result<status> own = holder.look(std::string(last_element(wanted.path)));
    if (own && own->type == kind::link) return follow(wanted);
    if (!own || own->type == kind::file) return own;
    return own->type == kind::directory && !is_build_tree(wanted.place()) ? own : status{};
  }

  [[nodiscard]] bool is_build_tree(const std::string& place) const {
    if (memory_ || base_.exists(place)) return false;
    const result<folder_ptr> inside = open(place);
    const auto holds = [&](const char* name, kind type) {
      return (*inside)->look(name).value_or(status{}).type == type;
    };
    return inside && (holds("CMakeCache.txt", kind::file) || holds("meson-info", kind::directory));
  }

  // The system only says where the link leads. We then go there from the root and follow nothing,
  // so a link that changes meanwhile cannot lead out.
  result<status> follow(item& link) const {
#ifdef _WIN32
    static_cast<void>(link);
    return status{};
#else
    std::error_code no_root, no_end;
    const auto root = std::filesystem::canonical(directory_, no_root);
    const auto end = std::filesystem::canonical(directory_ / link.place(), no_end);
    if (no_root || no_end) return status{};
    const std::string target = to_text(end.lexically_relative(root));
    if (target == "." || !valid_path(target)) return status{};
    const bool embedded = base_.exists(link.path);  // then the build went this way too
    for (std::string_view path = target; path != "."; path = parent_path(path)) {
      const bool shown = embedded ? admits_name(path) : admits(path);
      if (!shown || is_build_tree(std::string(path))) return status{};
    }
    for (const item* above = link.parent.get(); above != nullptr; above = above->parent.get()) {
      if ((above->place() + '/').rfind(target + '/', 0) == 0) return status{};  // a loop
    }
    const result<folder_ptr> holder = open(parent_path(target));
    if (!holder) return holder.error();
    result<status> own = (*holder)->look(std::string(last_element(target)));
    if (own && own->type != kind::file && own->type != kind::directory) return status{};
    link.target = target;
    return own;
#endif
  }

  // Where in the layer a file at `path` belongs, if one can be there and be seen.
  result<std::string> place_for_file(std::string_view path) const {
    std::string place = ".";
    for (std::string_view rest = path; !rest.empty();) {
      const std::string_view name = take_element(rest);
      const std::string_view so_far =
          path.substr(0, static_cast<std::size_t>(name.data() - path.data()) + name.size());
      if (!storable_name(name)) return failed(std::errc::invalid_argument);
      if (!admits(so_far)) return failed(std::errc::permission_denied);
      const result<finding> old = find(so_far);
      if (!old && !is_missing(old)) return old.error();
      if (old && old->found->is_dir() == rest.empty()) {
        return failed(rest.empty() ? std::errc::is_a_directory : std::errc::not_a_directory);
      }
      place = old && !rest.empty() ? old->found->place() : join_path(place, name);
      if (!old && is_build_tree(place)) return failed(std::errc::permission_denied);
    }
    return place;
  }

  // The names in a directory that looks empty. It may still hold files that we do not show.
  result<std::vector<std::string>> only_marks(const item& directory) const {
    const result<folder_ptr> own = open(directory.place());
    result<std::vector<std::string>> names = own ? (*own)->names() : own.error();
    const auto is_mark = [](const std::string& name) { return begins_with(name, removed_prefix); };
    if (!names || std::all_of(names->begin(), names->end(), is_mark)) return names;
    return failed(std::errc::directory_not_empty);
  }

  result<void> put(std::string_view place, std::string_view name, std::string_view bytes) {
    const result<folder_ptr> holder = open(place, true);
    return holder ? (*holder)->write(std::string(name), bytes, {true, true}) : holder.error();
  }
  result<void> erase(std::string_view place, std::string_view name) {
    const result<folder_ptr> holder = open(place);
    if (is_missing(holder)) return {};
    return holder ? (*holder)->erase(std::string(name)) : holder.error();
  }

  fs base_;
  folder_ptr memory_;                // null on disk
  std::filesystem::path directory_;  // opened afresh by every call
  bool all_ = false;
  std::unordered_set<std::string_view> supplied_;  // see take_over()
  std::unordered_set<std::string> unwanted_;       // likewise; folded
  std::mutex writing_;
};

}  // namespace detail
}  // namespace v1
}  // namespace embedfs

#endif  // EMBEDFS_DETAIL_OVERLAY_LAYER_HPP
