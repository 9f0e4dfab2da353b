// Where an overlay keeps its own files: a directory on disk, or memory.
#ifndef EMBEDFS_DETAIL_OVERLAY_STORE_HPP
#define EMBEDFS_DETAIL_OVERLAY_STORE_HPP

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <utility>

#include "../core/path.hpp"
#include "../disk/disk.hpp"
#include "memory_folder.hpp"

namespace embedfs {
inline namespace v1 {
namespace detail {

// A place is a valid path from the store's top. No call follows a link on the way to it.
class store {
 public:
  static store in_memory(std::size_t alignment) { return {share<memory_folder>(alignment), {}}; }
  static store on_disk(std::filesystem::path directory) { return {nullptr, std::move(directory)}; }

  // Empty in memory.
  [[nodiscard]] const std::filesystem::path& directory() const noexcept { return directory_; }

  // The directory is opened afresh by every call: bundlers delete their output and make it again.
  result<folder_ptr> open(std::string_view place, bool create = false) const {
    result<folder_ptr> at = memory_ ? memory_ : open_disk(directory_, create);
    for (place = place == "." ? "" : place; at && !place.empty();) {
      at = (*at)->enter(std::string(take_element(place)), create);
    }
    return at;
  }

  result<void> write(std::string_view place, std::string_view bytes) const {
    const result<folder_ptr> holder = open(parent_path(place), true);
    if (!holder) return holder.error();
    write_rules rules;
    rules.replace = rules.durable = true;
    return (*holder)->write(std::string(last_element(place)), bytes, rules);
  }

  // What is missing already is no error.
  result<void> erase(std::string_view place) const {
    const result<folder_ptr> holder = open(parent_path(place));
    if (is_missing(holder)) return {};
    return holder ? (*holder)->erase(std::string(last_element(place))) : holder.error();
  }

 private:
  store(folder_ptr memory, std::filesystem::path directory)
      : memory_(std::move(memory)), directory_(std::move(directory)) {}

  folder_ptr memory_;  // null on disk
  std::filesystem::path directory_;
};

}  // namespace detail
}  // namespace v1
}  // namespace embedfs

#endif  // EMBEDFS_DETAIL_OVERLAY_STORE_HPP
