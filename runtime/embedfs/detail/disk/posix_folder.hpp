// A folder on a POSIX disk. It holds a descriptor and works relative to that, so a directory that
// is swapped for a link between two calls is still not followed.
#ifndef EMBEDFS_DETAIL_DISK_POSIX_FOLDER_HPP
#define EMBEDFS_DETAIL_DISK_POSIX_FOLDER_HPP

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <utility>

#include "folder.hpp"
#include "names.hpp"

// In 32-bit glibc the plain calls fail on large inode numbers, offsets and files.
#if defined(__GLIBC__) && defined(_LARGEFILE64_SOURCE)
#define EMBEDFS_LARGE(name) name##64
#else
#define EMBEDFS_LARGE(name) name
#endif

namespace embedfs {
inline namespace v1 {
namespace detail {

class descriptor {
 public:
  explicit descriptor(int number) noexcept : number_(number) {}
  descriptor(descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  ~descriptor() { close(); }

  [[nodiscard]] int get() const noexcept { return number_; }
  explicit operator bool() const noexcept { return number_ >= 0; }
  bool close() noexcept { return number_ < 0 || ::close(std::exchange(number_, -1)) == 0; }

 private:
  int number_;
};

class disk_folder final : public folder {
 public:
  explicit disk_folder(descriptor directory) noexcept : directory_(std::move(directory)) {}

  static result<folder_ptr> open(const std::filesystem::path& directory) {
    return adopt(::open(directory.c_str(), directory_flags));
  }

  result<status> look(const std::string& name) override {
    struct EMBEDFS_LARGE(stat) facts {};
    if (::EMBEDFS_LARGE(fstatat)(directory_.get(), name.c_str(), &facts, AT_SYMLINK_NOFOLLOW) !=
        0) {
      if (errno == ENOENT || errno == ENAMETOOLONG) return status{};
      return last_error();
    }
    const kind type = S_ISREG(facts.st_mode)   ? kind::file
                      : S_ISDIR(facts.st_mode) ? kind::directory
                      : S_ISLNK(facts.st_mode) ? kind::link
                                               : kind::other;
    const auto size = static_cast<std::uint64_t>(type == kind::file ? facts.st_size : 0);
    return status{type, facts.st_mode & 0777U, size, facts.st_mtime};
  }

  result<std::vector<std::string>> names() override {
    const int number = ::openat(directory_.get(), ".", directory_flags);
    if (number < 0) return last_error();
    const std::unique_ptr<DIR, closer> stream(::fdopendir(number));
    if (!stream) {
      const descriptor unused(number);
      return last_error();
    }
    std::vector<std::string> all;
    for (;;) {
      errno = 0;
      const auto* found = ::EMBEDFS_LARGE(readdir)(stream.get());
      if (found == nullptr) break;
      const std::string_view name = found->d_name;
      if (name != "." && name != "..") all.emplace_back(name);
    }
    if (errno != 0) return last_error();
    return all;
  }

  result<folder_ptr> enter(const std::string& name, bool create) override {
    if (create && ::mkdirat(directory_.get(), name.c_str(), 0777) != 0 && errno != EEXIST) {
      return last_error();
    }
    return adopt(::openat(directory_.get(), name.c_str(), directory_flags | O_NOFOLLOW));
  }

  result<blob_ptr> read(const std::string& name, std::size_t alignment) override {
    // O_NONBLOCK, in case a FIFO has taken the file's place.
    constexpr int flags = O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY;
    const descriptor file(::EMBEDFS_LARGE(openat)(directory_.get(), name.c_str(), flags));
    struct EMBEDFS_LARGE(stat) facts {};
    if (!file || ::EMBEDFS_LARGE(fstat)(file.get(), &facts) != 0) return last_error();
    if (!S_ISREG(facts.st_mode)) return failed(std::errc::no_such_file_or_directory);
    std::shared_ptr<blob> bytes = blob::make(static_cast<std::uint64_t>(facts.st_size), alignment);
    if (!bytes) return failed(std::errc::not_enough_memory);
    for (std::size_t done = 0; done < bytes->view().size();) {
      const std::size_t wanted = std::min(bytes->view().size() - done, largest_transfer);
      const ssize_t count = ::read(file.get(), bytes->data() + done, wanted);
      if (count < 0 && errno != EINTR) return last_error();
      if (count == 0) bytes->shorten(done);
      if (count > 0) done += static_cast<std::size_t>(count);
    }
    return blob_ptr(std::move(bytes));
  }

  result<void> write(const std::string& name, std::string_view bytes, write_rules rules) override {
    const result<status> old = rules.replace ? look(name) : status{};
    if (!old) return old.error();
    // A private file's successor must be private from its first byte.
    const bool inherit = old->type == kind::file;
    const auto mode = static_cast<mode_t>(inherit ? old->mode : 0666);
    std::string temporary;
    descriptor file = create_temporary(temporary, mode);
    if (!file) return last_error();
    if (inherit) static_cast<void>(::fchmod(file.get(), mode));  // undoes the umask; FAT refuses
    if (write_all(file, bytes) && (!rules.durable || ::fsync(file.get()) == 0) && file.close() &&
        rename(temporary, name, rules.replace)) {
      return {};
    }
    const error cause = last_error();
    ::unlinkat(directory_.get(), temporary.c_str(), 0);
    return cause;
  }

  result<void> erase(const std::string& name) override {
    const result<status> old = look(name);
    if (!old) return old.error();
    if (old->type == kind::none) return {};
    const int flags = old->type == kind::directory ? AT_REMOVEDIR : 0;
    if (::unlinkat(directory_.get(), name.c_str(), flags) != 0) return last_error();
    return {};
  }

 private:
  struct closer {
    void operator()(DIR* stream) const noexcept { ::closedir(stream); }
  };

  static constexpr int directory_flags = O_RDONLY | O_DIRECTORY | O_CLOEXEC;
  static constexpr std::size_t largest_transfer = 1 << 30;  // macOS refuses more than INT_MAX

  static error last_error() noexcept { return failed(static_cast<std::errc>(errno)); }

  static result<folder_ptr> adopt(int number) {
    if (number < 0) return last_error();
    return folder_ptr(std::make_shared<disk_folder>(descriptor(number)));
  }

  static bool write_all(const descriptor& file, std::string_view bytes) noexcept {
    while (!bytes.empty()) {
      const ssize_t count =
          ::write(file.get(), bytes.data(), std::min(bytes.size(), largest_transfer));
      if (count < 0 && errno != EINTR) return false;
      if (count > 0) bytes.remove_prefix(static_cast<std::size_t>(count));
    }
    return true;
  }

  descriptor create_temporary(std::string& name, mode_t mode) const {
    static std::atomic<unsigned> serial{0};
    for (;;) {
      name = std::string(temporary_prefix) + std::to_string(::getpid()) + '-' +
             std::to_string(serial++);
      constexpr int flags = O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC;
      descriptor file(::EMBEDFS_LARGE(openat)(directory_.get(), name.c_str(), flags, mode));
      if (file || errno != EEXIST) return file;
    }
  }

  [[nodiscard]] bool rename(const std::string& from, const std::string& to,
                            bool replace) const noexcept {
    const int here = directory_.get();
    if (!replace) {
#if defined(__GLIBC__) && defined(RENAME_NOREPLACE)
      if (::renameat2(here, from.c_str(), here, to.c_str(), RENAME_NOREPLACE) == 0) return true;
#endif
      if (::linkat(here, from.c_str(), here, to.c_str(), 0) == 0) {
        return ::unlinkat(here, from.c_str(), 0) == 0;
      }
      // Any other failure may be a disk without hard links. The caller has just seen the name free.
      if (errno == EEXIST) return false;
    }
    return ::renameat(here, from.c_str(), here, to.c_str()) == 0;
  }

  descriptor directory_;
};

}  // namespace detail
}  // namespace v1
}  // namespace embedfs

#undef EMBEDFS_LARGE

#endif  // EMBEDFS_DETAIL_DISK_POSIX_FOLDER_HPP
