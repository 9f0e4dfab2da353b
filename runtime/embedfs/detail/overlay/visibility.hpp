// Which of the files in an overlay's store it shows.
#ifndef EMBEDFS_DETAIL_OVERLAY_VISIBILITY_HPP
#define EMBEDFS_DETAIL_OVERLAY_VISIBILITY_HPP

#include <string>
#include <string_view>

#include "../../fs.hpp"
#include "../disk/folder.hpp"
#include "../disk/names.hpp"

namespace embedfs {
inline namespace v1 {
namespace detail {

// Secrets and version control. They match in any case, and as a file or a directory.
EMBEDFS_LOCAL inline constexpr std::string_view hidden_names[] = {
    ".git",   ".hg",      ".svn",       ".bzr",      ".env",
    ".netrc", ".npmrc",   ".pypirc",    ".htpasswd", ".git-credentials",
    "id_rsa", "id_ecdsa", "id_ed25519", ".ssh",      ".aws"};
EMBEDFS_LOCAL inline constexpr std::string_view hidden_prefix = ".env.";

constexpr bool is_hidden_name(std::string_view name) noexcept {
  for (const std::string_view hidden : hidden_names) {
    if (name.size() == hidden.size() && begins_with(name, hidden)) return true;
  }
  return begins_with(name, hidden_prefix);
}

// Whether a build could embed the name, and it is not one of ours.
constexpr bool storable_name(std::string_view name) noexcept {
  for (std::string_view rest = name; !rest.empty();) {
    const char32_t point = take_code_point(rest);
    if (point < 0x20 || (point >= 0x7f && point < 0xa0) || point == '\\') return false;
  }
  return valid_path(name) && !begins_with(name, reserved_prefix);
}

// What is embedded was asked for, so it always shows. The policy says what else does.
class visibility {
 public:
  enum class policy : unsigned char {
    everything,     // in memory, where all was written by the program itself
    like_all,       // what a pattern with "all:" takes
    like_a_walk,    // the same, less names that start with "." or "_"
    embedded_only,  // overlay::live()
  };

  visibility(fs base, policy rule) noexcept : base_(base), rule_(rule) {}

  // A link may lead into a dot folder, or to a file that is embedded only under the link's name.
  [[nodiscard]] visibility behind_a_link() const noexcept { return {base_, policy::like_all}; }

  // Judges the last element of `path`, by its name alone.
  [[nodiscard]] bool admits(std::string_view path) const noexcept {
    const std::string_view name = last_element(path);
    if (!storable_name(name)) return false;
    if (rule_ == policy::everything || base_.exists(path)) return true;
    if (rule_ == policy::embedded_only || is_hidden_name(name)) return false;
    return rule_ == policy::like_all || (name[0] != '.' && name[0] != '_');
  }

  // Judges what `holder` has under a name that admits() has passed. `listed` says that the name
  // came from the folder's own listing, and so is spelt as the disk has it.
  result<bool> shows(std::string_view path, kind type, folder& holder, bool listed) const {
    if (type == kind::none || type == kind::other) return false;
    if (rule_ == policy::everything || base_.exists(path)) return fits(path, type);
    const std::string name(last_element(path));
    const result<bool> alias = listed ? false : holder.is_alias(name);
    if (is_missing(alias)) return false;
    if (!alias) return alias.error();
    return !*alias && (type != kind::directory || !is_build_tree(holder, name));
  }

  // Under live(), a file in place of an embedded directory is not an embedded file.
  [[nodiscard]] bool fits(std::string_view path, kind type) const noexcept {
    if (rule_ != policy::embedded_only || type == kind::link) return true;
    const result<entry> embedded = base_.stat(path);
    return embedded && embedded->is_dir() == (type == kind::directory);
  }

 private:
  static bool is_build_tree(folder& holder, const std::string& name) {
    const result<folder_ptr> inside = holder.enter(name, false);
    const auto holds = [&](const char* marker, kind type) {
      return (*inside)->look(marker).value_or(status{}).type == type;
    };
    return inside && (holds("CMakeCache.txt", kind::file) || holds("meson-info", kind::directory));
  }

  fs base_;
  policy rule_;
};

}  // namespace detail
}  // namespace v1
}  // namespace embedfs

#endif  // EMBEDFS_DETAIL_OVERLAY_VISIBILITY_HPP
