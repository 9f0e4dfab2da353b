// embedfs::overlay: a directory on disk, or memory, over an fs. docs/extras.md is the reference.
#ifndef EMBEDFS_OVERLAY_HPP
#define EMBEDFS_OVERLAY_HPP

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <utility>

#include "detail/overlay/changes.hpp"
#include "detail/overlay/entry.hpp"
#include "detail/overlay/layer.hpp"
#include "detail/overlay/live.hpp"
#include "fs.hpp"

namespace embedfs {
inline namespace v1 {

struct overlay_options {
  // Like a pattern's "all:": also show names on disk that start with "." or "_". Secret-looking
  // names, version-control folders and build trees stay hidden unless they are embedded.
  bool all = false;
};

// Has the reading calls of fs, with the same paths and errors, but they allocate. Copies share one
// layer, and any thread may call anything.
class overlay {
 public:
  using entry = detail::overlay_entry;
  using contents = detail::overlay_contents;
  using file = basic_file<entry, contents>;
  using dir_range = detail::dir_range<entry>;
  using walk_range = detail::walk_range<entry>;
  using glob_range = detail::glob_range<entry>;

  // Changes last as long as the overlay.
  [[nodiscard]] static overlay in_memory(fs base = {}) {
    const auto files = detail::store::in_memory(detail::access::alignment(base));
    return overlay({base, files, policy::everything});
  }

  // For overrides: what `directory` lacks comes from `base`. The first write makes the directory.
  static result<overlay> on_disk(fs base, const std::filesystem::path& directory,
                                 overlay_options options = {}) {
    const result<detail::store> files = store_in(directory, false);
    if (!files) return files.error();
    return overlay({base, *files, options.all ? policy::like_all : policy::like_a_walk});
  }

  // For editing the sources of `base`: it shows edits to embedded files, and no other file. One
  // that `directory` has now is gone once it is deleted there. The directory must hold at least
  // one.
  static result<overlay> live(fs base, const std::filesystem::path& directory) {
    const result<detail::store> files = store_in(directory, true);
    if (!files) return files.error();
    auto on_disk_now = detail::paths_to_hand_over(base, {base, *files, policy::embedded_only});
    if (!on_disk_now) return on_disk_now.error().about("open", detail::to_text(directory));
    return overlay({base, *files, policy::embedded_only, std::move(*on_disk_now)});
  }

  result<contents> read_file(detail::path_argument path) const {
    return find_and_open("read", path, &entry::read_in);
  }

  // stat(), but the entry keeps its file open, and so keeps giving the bytes that it has now even
  // if the file is replaced or removed. For reading a large file in parts, with read_at().
  result<entry> hold(detail::path_argument path) const {
    return find_and_open("open", path, &entry::held_in);
  }

  result<entry> stat(detail::path_argument path) const { return look_up("open", path); }
  [[nodiscard]] bool exists(detail::path_argument path) const {
    return find("open", path).has_value();
  }

  // These list their directories before they return, so one that cannot be read is an error.
  result<file> open(detail::path_argument path) const {
    const surveyor lists(*this);
    return lists.checked(file::open(lists.stat(path)));
  }
  result<dir_range> read_dir(detail::path_argument path) const {
    const surveyor lists(*this);
    return lists.checked(detail::read_dir(lists.stat(path, "read")));
  }
  result<walk_range> walk(detail::path_argument root = ".") const {
    const surveyor lists(*this);
    return lists.gone_through(detail::walk(lists.stat(root)));
  }
  result<glob_range> glob(detail::path_argument pattern) const {
    const surveyor lists(*this);
    return lists.gone_through(detail::glob<entry>(lists, pattern));
  }

  result<overlay> sub(detail::path_argument dir) const {
    if (!detail::valid_path(dir))
      return detail::path_error::make("sub", dir, std::errc::invalid_argument);
    overlay inner = *this;
    inner.root_ = whole(dir);
    return inner;
  }

  // Makes or replaces a file, and makes the directories above it. Readers see all of it or none.
  result<void> write_file(detail::path_argument path, std::string_view bytes) const {
    return change("write", path,
                  [&](const std::string& at) { return detail::write_in(*layer_, at, bytes); });
  }

  // Makes a file or an empty directory cease to exist, even an embedded one.
  result<void> remove(detail::path_argument path) const {
    return change("remove", path,
                  [&](const std::string& at) { return detail::remove_from(*layer_, at); });
  }

  // Undoes write_file() and remove() at `path`, so that what is embedded there shows again.
  result<void> revert(detail::path_argument path) const {
    return change("revert", path,
                  [&](const std::string& at) { return detail::revert_in(*layer_, at); });
  }

 private:
  using policy = detail::visibility::policy;

  // Gives entries that share one survey, and then that survey's outcome.
  class surveyor {
   public:
    explicit surveyor(const overlay& files) : files_(files) {}

    result<entry> stat(std::string_view path, const char* operation = "open") const {
      result<entry> found = files_.look_up(operation, path);
      if (found) found->node_->listed = survey_;
      return found;
    }
    template <class Made>
    result<Made> checked(result<Made> made) const {
      if (!survey_->outcome) return survey_->outcome.error();
      return made;
    }
    template <class Range>
    result<Range> gone_through(result<Range> range) const {
      if (!range) return range;
      for (auto at = range->begin(); at != range->end();) ++at;
      return checked(std::move(range));
    }

   private:
    const overlay& files_;
    std::shared_ptr<entry::survey> survey_ = detail::share<entry::survey>();
  };

  explicit overlay(detail::layer merged)
      : layer_(detail::share<detail::layer>(std::move(merged))) {}

  static result<detail::store> store_in(const std::filesystem::path& directory, bool must_exist) {
    const result<detail::folder_ptr> opened = detail::open_disk(directory, false);
    if (!opened && (must_exist || !detail::is_missing(opened))) {
      return opened.error().about("open", detail::to_text(directory));
    }
    std::error_code cause;
    auto files = detail::store::on_disk(std::filesystem::absolute(directory, cause));
    if (cause) return error("open", detail::to_text(directory), cause);
    return files;
  }

  [[nodiscard]] std::string whole(std::string_view path) const {
    return path == "." ? root_ : detail::join_path(root_, path);
  }

  result<detail::layer::finding> find(const char* operation, std::string_view path) const {
    const detail::path_check is_valid = root_ == "." ? nullptr : &detail::valid_path;
    if (!detail::valid_path(path)) return detail::not_found(operation, path, is_valid);
    result<detail::layer::finding> at = layer_->find(whole(path));
    if (detail::is_missing(at)) return detail::not_found(operation, path, nullptr);
    if (!at) return at.error().about("open", path);
    return at;
  }
  [[nodiscard]] entry entry_of(const detail::layer::finding& at) const {
    return {layer_, at.found, root_ == "." ? 0 : root_.size() + 1};
  }
  result<entry> look_up(const char* operation, std::string_view path) const {
    const result<detail::layer::finding> at = find(operation, path);
    if (!at) return at.error();
    return entry_of(*at);
  }

  // A file that goes between the search and the open may have uncovered an embedded one.
  template <class Opened>
  result<Opened> find_and_open(const char* operation, std::string_view path,
                               result<Opened> (entry::*open_in)(detail::folder*) const) const {
    for (int tries = 1;; ++tries) {
      const result<detail::layer::finding> at = find(operation, path);
      if (!at) return at.error();
      result<Opened> opened = (entry_of(*at).*open_in)(at->holder.get());
      if (!detail::is_missing(opened) || tries == detail::most_tries) return opened;
    }
  }

  template <class Action>
  result<void> change(const char* operation, std::string_view path, Action action) const {
    if (path == "." || !detail::valid_path(path))
      return detail::path_error::make(operation, path, std::errc::invalid_argument);
    const std::string at = whole(path);
    if (static_cast<std::size_t>(std::count(at.begin(), at.end(), '/')) >= detail::deepest_level) {
      return error(operation, path, std::errc::filename_too_long);
    }
    const std::lock_guard<std::mutex> lock(*writing_);
    const result<void> outcome = action(at);
    if (!outcome) return outcome.error().about(operation, path);
    return {};
  }

  std::shared_ptr<const detail::layer> layer_;
  std::shared_ptr<std::mutex> writing_ = detail::share<std::mutex>();
  std::string root_ = ".";
};
}  // namespace v1
}  // namespace embedfs

#endif  // EMBEDFS_OVERLAY_HPP
