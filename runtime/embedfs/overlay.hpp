// embedfs::overlay: a directory on disk, or memory, over an fs. docs/extras.md is the reference.
#ifndef EMBEDFS_OVERLAY_HPP
#define EMBEDFS_OVERLAY_HPP

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "detail/overlay/entry.hpp"
#include "detail/overlay/layer.hpp"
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
  using file = detail::basic_file<entry, contents>;
  using dir_range = detail::dir_range<entry>;
  using walk_range = detail::walk_range<entry>;
  using glob_range = detail::glob_range<entry>;

  // Changes last as long as the overlay.
  [[nodiscard]] static overlay in_memory(fs base = {}) {
    return overlay(std::make_shared<detail::layer>(base));
  }

  // For overrides: what `directory` lacks comes from `base`. The first write makes the directory.
  static result<overlay> on_disk(fs base, const std::filesystem::path& directory,
                                 overlay_options options = {}) {
    return over_directory(base, directory, options, false);
  }

  // For editing the sources of `base`: a file that `directory` has now is gone once it is deleted
  // there, and one that it has but `base` lacks stays hidden, as the build left it out. The rest of
  // `base`, such as generated files, still shows. The directory must exist.
  static result<overlay> live(fs base, const std::filesystem::path& directory,
                              overlay_options options = {}) {
    return over_directory(base, directory, options, true);
  }

  result<contents> read_file(std::string_view path) const {
    // A file that goes between the search and the read may have uncovered an embedded one.
    for (int tries_left = 8;; --tries_left) {
      const result<detail::layer::finding> at = find("read", path);
      if (!at) return at.error();
      result<contents> bytes = entry_of(*at).read_in(at->holder.get());
      if (!detail::is_missing(bytes) || tries_left == 0) return bytes;
    }
  }

  result<entry> stat(std::string_view path) const { return look_up("open", path); }
  [[nodiscard]] bool exists(std::string_view path) const { return find("open", path).has_value(); }

  // These list their directories before they return, so one that cannot be read is an error.
  result<file> open(std::string_view path) const {
    const surveyor lists(*this);
    return lists.checked(file::open(lists.stat(path)));
  }
  result<dir_range> read_dir(std::string_view path) const {
    const surveyor lists(*this);
    return lists.checked(detail::read_dir(lists.stat(path, "read")));
  }
  result<walk_range> walk(std::string_view root = ".") const {
    const surveyor lists(*this);
    return lists.gone_through(detail::walk(lists.stat(root)));
  }
  result<glob_range> glob(std::string_view pattern) const {
    const surveyor lists(*this);
    return lists.gone_through(detail::glob<entry>(lists, pattern));
  }

  result<overlay> sub(std::string_view dir) const {
    if (!detail::valid_path(dir)) return error("sub", dir, std::errc::invalid_argument);
    overlay inner = *this;
    inner.root_ = whole(dir);
    return inner;
  }

  // Makes or replaces a file, and makes the directories above it. Readers see all of it or none.
  result<void> write_file(std::string_view path, std::string_view bytes) const {
    return change("write", path, [&](const std::string& at) { return layer_->write(at, bytes); });
  }

  // Makes a file or an empty directory cease to exist, even an embedded one.
  result<void> remove(std::string_view path) const {
    return change("remove", path, [&](const std::string& at) { return layer_->remove(at); });
  }

  // Undoes write_file() and remove() at `path`, so that what is embedded there shows again.
  result<void> revert(std::string_view path) const {
    return change("revert", path, [&](const std::string& at) { return layer_->revert(at); });
  }

 private:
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
    std::shared_ptr<entry::survey> survey_ = std::make_shared<entry::survey>();
  };

  explicit overlay(std::shared_ptr<detail::layer> layer) : layer_(std::move(layer)) {}

  static result<overlay> over_directory(fs base, const std::filesystem::path& directory,
                                        overlay_options options, bool live) {
    const auto failure = [&](std::error_code cause) {
      return error("open", detail::to_text(directory), cause);
    };
    const result<detail::folder_ptr> opened = detail::open_disk(directory, false);
    if (!opened && (live || !detail::is_missing(opened))) return failure(opened.error().code());
    std::error_code cause;
    auto layer = std::make_shared<detail::layer>(base, std::filesystem::absolute(directory, cause),
                                                 options.all);
    if (cause) return failure(cause);
    const result<void> ready = live ? layer->take_over() : result<void>();
    if (!ready) return failure(ready.error().code());
    return overlay(std::move(layer));
  }

  [[nodiscard]] std::string whole(std::string_view path) const {
    return path == "." ? root_ : detail::join_path(root_, path);
  }

  result<detail::layer::finding> find(const char* operation, std::string_view path) const {
    if (!detail::valid_path(path)) return detail::not_found(operation, path, root_ != ".");
    result<detail::layer::finding> at = layer_->find(whole(path));
    if (!at) return error("open", path, at.error().code());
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

  template <class Action>
  result<void> change(const char* operation, std::string_view path, Action action) const {
    if (path == "." || !detail::valid_path(path))
      return error(operation, path, std::errc::invalid_argument);
    const std::string at = whole(path);
    if (static_cast<std::size_t>(std::count(at.begin(), at.end(), '/')) >= detail::deepest_level) {
      return error(operation, path, std::errc::filename_too_long);
    }
    const result<void> outcome = action(at);
    if (!outcome) return error(operation, path, outcome.error().code());
    return {};
  }

  std::shared_ptr<detail::layer> layer_;
  std::string root_ = ".";
};
}  // namespace v1
}  // namespace embedfs

#endif  // EMBEDFS_OVERLAY_HPP
