// A folder on the heap, for overlay::in_memory().
#ifndef EMBEDFS_DETAIL_OVERLAY_MEMORY_FOLDER_HPP
#define EMBEDFS_DETAIL_OVERLAY_MEMORY_FOLDER_HPP

#include <map>
#include <mutex>
#include <utility>

#include "../disk/folder.hpp"

namespace embedfs {
inline namespace v1 {
namespace detail {

class memory_file final : public open_file {
 public:
  explicit memory_file(blob_ptr bytes) noexcept : bytes_(std::move(bytes)) {}

  result<file_stat> stat_now() const override { return file_stat{bytes_->view().size()}; }
  result<std::size_t> read_some(char* buffer, std::size_t count,
                                std::uint64_t offset) const override {
    return copy_from(bytes_->view(), buffer, count, offset);
  }
  [[nodiscard]] blob_ptr in_memory() const override { return bytes_; }

 private:
  blob_ptr bytes_;
};

class memory_folder final : public folder {
 public:
  explicit memory_folder(std::size_t alignment) noexcept : alignment_(alignment) {}

  result<status> look(const std::string& name) override {
    const child found = find(name);
    if (found.file) return status{kind::file, 0644, found.file->view().size(), 0};
    return found.directory ? status{kind::directory, 0755, 0, 0} : status{};
  }

  result<bool> is_alias(const std::string& /*name*/) override { return false; }

  result<std::vector<std::string>> names() override {
    const std::lock_guard<std::mutex> lock(mutex_);
    std::vector<std::string> all;
    all.reserve(children_.size());
    for (const auto& named : children_) all.push_back(named.first);
    return all;
  }

  result<folder_ptr> enter(const std::string& name, bool create) override {
    child found = find(name);
    if (found.file) return failed(std::errc::not_a_directory);
    if (!found.directory) {
      if (!create) return failed(std::errc::no_such_file_or_directory);
      found.directory = share<memory_folder>(alignment_);
      put(name, found);
    }
    return found.directory;
  }

  result<file_ptr> open(const std::string& name) override {
    child found = find(name);
    if (!found.file) return failed(std::errc::no_such_file_or_directory);
    return file_ptr(share<memory_file>(std::move(found.file)));
  }

  result<void> write(const std::string& name, std::string_view bytes, write_rules rules) override {
    if (!rules.replace && find(name).file) return failed(std::errc::file_exists);
    const std::shared_ptr<blob> copy = blob::make(bytes.size(), alignment_);
    if (!copy) return failed(std::errc::not_enough_memory);
    bytes.copy(copy->data(), bytes.size());
    put(name, {copy, nullptr});
    return {};
  }

  result<void> erase(const std::string& name) override {
    const std::lock_guard<std::mutex> lock(mutex_);
    children_.erase(name);
    return {};
  }

 private:
  struct child {
    blob_ptr file;
    folder_ptr directory;
  };

  child find(const std::string& name) {
    const std::lock_guard<std::mutex> lock(mutex_);
    const auto found = children_.find(name);
    return found == children_.end() ? child{} : found->second;
  }
  void put(const std::string& name, const child& value) {
    const std::lock_guard<std::mutex> lock(mutex_);
    children_.emplace(name, child{}).first->second = value;  // operator[] has a GNU-unique symbol
  }

  std::size_t alignment_;
  std::mutex mutex_;  // between readers and the writer; the overlay admits one writer at a time
  std::map<std::string, child> children_;
};

}  // namespace detail
}  // namespace v1
}  // namespace embedfs

#endif  // EMBEDFS_DETAIL_OVERLAY_MEMORY_FOLDER_HPP
