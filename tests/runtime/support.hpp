// What the runtime's tests share.
#ifndef EMBEDFS_TESTS_RUNTIME_SUPPORT_HPP
#define EMBEDFS_TESTS_RUNTIME_SUPPORT_HPP

#include <cstdint>
#include <cstdlib>
#include <embedfs/fs.hpp>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>
#include <vector>

namespace support {

using strings = std::vector<std::string>;

// The error's message, or "ok".
template <class T>
std::string outcome(const embedfs::result<T>& result) {
  return result ? "ok" : result.error().message();
}

// The file's text, or the error's message.
template <class FileSystem>
std::string text(const FileSystem& files, std::string_view path) {
  const auto contents = files.read_file(path);
  return contents ? std::string(std::string_view(*contents)) : contents.error().message();
}

template <class Range>
strings paths(const embedfs::result<Range>& entries) {
  strings all;
  for (const auto& entry : entries.value()) all.emplace_back(entry.path());
  return all;
}

inline bool is_aligned_and_ended(std::string_view bytes, std::size_t alignment) {
  const char* first = bytes.data();
  return reinterpret_cast<std::uintptr_t>(first) % alignment == 0 && first[bytes.size()] == '\0';
}

// A fresh directory, removed with all that it holds.
class scratch {
 public:
  scratch() {
    std::string name = (std::filesystem::temp_directory_path() / "embedfs-test-XXXXXX").string();
    if (mkdtemp(name.data()) == nullptr) std::abort();
    root_ = name;
  }
  scratch(const scratch&) = delete;
  ~scratch() { std::filesystem::remove_all(root_); }

  [[nodiscard]] const std::filesystem::path& root() const { return root_; }
  std::filesystem::path operator/(const std::string& path) const { return root_ / path; }

  void put(const std::string& path, std::string_view bytes) const {
    std::filesystem::create_directories((root_ / path).parent_path());
    std::ofstream(root_ / path, std::ios::binary) << bytes;
  }
  void link(const std::string& path, const std::filesystem::path& target) const {
    std::filesystem::create_directories((root_ / path).parent_path());
    std::filesystem::create_symlink(target, root_ / path);
  }
  [[nodiscard]] std::string get(const std::string& path) const {
    std::ostringstream bytes;
    bytes << std::ifstream(root_ / path, std::ios::binary).rdbuf();
    return bytes.str();
  }
  [[nodiscard]] std::ptrdiff_t count(const std::string& directory = ".") const {
    return std::distance(std::filesystem::recursive_directory_iterator(root_ / directory), {});
  }

 private:
  std::filesystem::path root_;
};

}  // namespace support

#endif  // EMBEDFS_TESTS_RUNTIME_SUPPORT_HPP
