// A new directory that only this user can enter. It goes with its owner, and so does all in it.
#ifndef EMBEDFS_DETAIL_DISK_PRIVATE_DIRECTORY_HPP
#define EMBEDFS_DETAIL_DISK_PRIVATE_DIRECTORY_HPP

#include <atomic>
#include <cstdlib>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#ifdef __linux__
#include <sys/statvfs.h>
#endif

#include "disk.hpp"
#include "names.hpp"

namespace embedfs {
inline namespace v1 {
namespace detail {

EMBEDFS_LOCAL inline constexpr std::string_view private_prefix = ".embedfs-temp-";

// A place in memory for temporary files, or an empty path. A user who sets TMPDIR has chosen.
inline std::filesystem::path memory_directory() {
#ifdef __linux__
  // dlopen() fails on a noexec mount, and containers mount it so.
  struct statvfs mount {};
  if (std::getenv("TMPDIR") == nullptr && ::statvfs("/dev/shm", &mount) == 0 &&
      (mount.f_flag & ST_NOEXEC) == 0) {
    return "/dev/shm";
  }
#endif
  return {};
}

inline void remove_tree(const std::filesystem::path& directory) {
  std::error_code ignored;
  std::filesystem::remove_all(directory, ignored);
}

#ifndef _WIN32
inline descriptor open_directory(const std::filesystem::path& path) noexcept {
  return descriptor(::open(path.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
}

// A killed process leaves its directory behind, but not its lock on it. An empty directory may be
// so new that it has no lock yet.
inline void clear_abandoned_directories(const std::filesystem::path& parent) {
  const result<folder_ptr> holder = open_disk(parent, false);
  if (!holder) return;
  for (const std::string& name : (*holder)->names().value_or(std::vector<std::string>())) {
    if (!begins_with(name, private_prefix)) continue;
    const descriptor found = open_directory(parent / name);
    struct stat facts {};
    std::error_code cause;
    if (found && ::fstat(found.get(), &facts) == 0 && facts.st_uid == ::geteuid() &&
        !std::filesystem::is_empty(parent / name, cause) && !cause &&
        ::flock(found.get(), LOCK_EX | LOCK_NB) == 0) {
      remove_tree(parent / name);
    }
  }
}
#endif

class private_directory {
 public:
  using pointer = std::unique_ptr<private_directory>;

  explicit private_directory(std::filesystem::path made) : path_(std::move(made)) {}
  private_directory(const private_directory&) = delete;
  private_directory& operator=(const private_directory&) = delete;
  ~private_directory() { remove_tree(path_); }

  [[nodiscard]] const std::filesystem::path& path() const noexcept { return path_; }

#ifdef _WIN32
  // It takes the permissions of `parent`. The temporary directory is the user's own.
  static result<pointer> make_in(const std::filesystem::path& parent) {
    for (;;) {
      const auto path = parent / fresh_name(private_prefix, ::GetCurrentProcessId());
      if (::CreateDirectoryW(path.c_str(), nullptr))
        return std::make_unique<private_directory>(path);
      if (::GetLastError() != ERROR_ALREADY_EXISTS) return last_error();
    }
  }
#else
  EMBEDFS_LOCAL static result<pointer> make_in(const std::filesystem::path& parent) {
    static std::atomic<bool> cleared{false};  // once is enough, and `parent` may be large
    if (!cleared.exchange(true)) clear_abandoned_directories(parent);
    std::string path = (parent / private_prefix).native() + "XXXXXX";
    if (::mkdtemp(path.data()) == nullptr) return last_error();
    auto made = std::make_unique<private_directory>(path);
    const descriptor& lock = made->lock_.emplace(open_directory(path));
    if (!lock) return last_error();
    // On a disk with no locks this fails, but then so does the lock of anyone who would clear it.
    while (::flock(lock.get(), LOCK_SH) != 0 && errno == EINTR) {
    }
    return made;
  }
#endif

 private:
  std::filesystem::path path_;

#ifndef _WIN32
  std::optional<descriptor> lock_;
#endif
};

}  // namespace detail
}  // namespace v1
}  // namespace embedfs

#endif  // EMBEDFS_DETAIL_DISK_PRIVATE_DIRECTORY_HPP
