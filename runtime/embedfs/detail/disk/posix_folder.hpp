// A folder on a POSIX disk. It holds a descriptor and works relative to that, so a directory that
// is swapped for a link between two calls is still not followed.
#ifndef EMBEDFS_DETAIL_DISK_POSIX_FOLDER_HPP
#define EMBEDFS_DETAIL_DISK_POSIX_FOLDER_HPP

#include <dirent.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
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

inline error last_error() noexcept { return failed(static_cast<std::errc>(errno)); }

// macOS refuses to read or write more than INT_MAX bytes at once.
constexpr std::size_t one_transfer(std::size_t size) noexcept {
  return size < 1U << 30 ? size : 1U << 30;
}

using posix_stat = struct EMBEDFS_LARGE(stat);

class disk_file final : public open_file {
 public:
  explicit disk_file(descriptor file) noexcept : file_(std::move(file)) {}

  result<file_stat> stat_now() const override {
    posix_stat facts{};
    if (::EMBEDFS_LARGE(fstat)(file_.get(), &facts) != 0) return last_error();
    // A FIFO or a directory has taken the file's place since it was looked up.
    if (!S_ISREG(facts.st_mode)) return failed(std::errc::no_such_file_or_directory);
    file_stat now{static_cast<std::uint64_t>(facts.st_size),
                  static_cast<std::uint64_t>(facts.st_dev), facts.st_ino};
#ifdef __APPLE__
    now.modified = nanoseconds(facts.st_mtimespec);
    now.changed = nanoseconds(facts.st_ctimespec);
#else
    now.modified = nanoseconds(facts.st_mtim);
    now.changed = nanoseconds(facts.st_ctim);
#endif
    return now;
  }

  result<std::size_t> read_some(char* buffer, std::size_t count,
                                std::uint64_t offset) const override {
    for (;;) {
      const ssize_t done = ::EMBEDFS_LARGE(pread)(file_.get(), buffer, one_transfer(count),
                                                  static_cast<std::int64_t>(offset));
      if (done >= 0) return static_cast<std::size_t>(done);
      if (errno != EINTR) return last_error();
    }
  }

 private:
  static std::uint64_t nanoseconds(const timespec& time) noexcept {
    return static_cast<std::uint64_t>(time.tv_sec) * 1000000000 +
           static_cast<std::uint64_t>(time.tv_nsec);
  }

  descriptor file_;
};

class disk_folder final : public folder {
 public:
  explicit disk_folder(descriptor directory) noexcept : directory_(std::move(directory)) {}

  static result<folder_ptr> at(const std::filesystem::path& directory) {
    return adopt(::open(directory.c_str(), directory_flags));
  }

  result<status> look(const std::string& name) override {
    posix_stat facts{};
    if (!describe(name, facts)) {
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

  // Only a listing tells, and that is slow. So a name such as "123" passes, which has no other
  // spelling. So does any name where the disk tells upper case from lower, and folds nothing.
  result<bool> is_alias(const std::string& name) override {
    const std::string other_case = in_other_case(name);
    const auto is_ascii = [](char c) { return static_cast<unsigned char>(c) < 0x80; };
    if (other_case == name && std::all_of(name.begin(), name.end(), is_ascii)) return false;
    posix_stat facts{};
    if (!describe(other_case, facts) && errno == ENOENT && describe(name, facts)) {
      return false;
    }
    const result<std::vector<std::string>> all = names();
    if (!all) return all.error();
    return std::find(all->begin(), all->end(), name) == all->end();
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

  result<file_ptr> open(const std::string& name) override {
    descriptor file = open_to_read(name);
    if (!file) return last_error();
    return file_ptr(share<disk_file>(std::move(file)));
  }

  result<void> write(const std::string& name, std::string_view bytes, write_rules rules) override {
    posix_stat old{};
    const bool taken = rules.replace && describe(name, old);
    if (rules.replace && !taken && errno != ENOENT) return last_error();
    const bool inherit = taken && S_ISREG(old.st_mode);
    // Tells clear_partial_files() that a writer is here, until this folder is closed.
    static_cast<void>(::flock(directory_.get(), LOCK_SH | LOCK_NB));
    std::string temporary;
    // A private file's successor must be private from its first byte.
    descriptor file = create_temporary(temporary, inherit ? 0600 : rules.executable ? 0777 : 0666);
    if (!file) return last_error();
    if (inherit) copy_owner_and_mode(file, old, rules.executable);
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

  result<void> make_executable(const std::string& name) override {
    const descriptor file = open_to_read(name);
    posix_stat facts{};
    if (!file || ::EMBEDFS_LARGE(fstat)(file.get(), &facts) != 0) return last_error();
    if ((facts.st_mode & S_IXUSR) != 0) return {};
    if (::fchmod(file.get(), executable_mode(facts.st_mode & 0777)) != 0) return last_error();
    return {};
  }

  // Removes what killed writers left. While any writer is at work here, it removes nothing.
  void clear_partial_files() override {
    for (const std::string& name : names().value_or(std::vector<std::string>())) {
      if (!begins_with(name, partial_prefix)) continue;
      if (::flock(directory_.get(), LOCK_EX | LOCK_NB) != 0) return;
      ::unlinkat(directory_.get(), name.c_str(), 0);
      ::flock(directory_.get(), LOCK_UN);
    }
  }

 private:
  struct closer {
    void operator()(DIR* stream) const noexcept { ::closedir(stream); }
  };

  static constexpr int directory_flags = O_RDONLY | O_DIRECTORY | O_CLOEXEC;

  static result<folder_ptr> adopt(int number) {
    if (number < 0) return last_error();
    return folder_ptr(share<disk_folder>(descriptor(number)));
  }

  static bool write_all(const descriptor& file, std::string_view bytes) noexcept {
    while (!bytes.empty()) {
      const ssize_t count = ::write(file.get(), bytes.data(), one_transfer(bytes.size()));
      if (count < 0 && errno != EINTR) return false;
      if (count > 0) bytes.remove_prefix(static_cast<std::size_t>(count));
    }
    return true;
  }

  static std::string in_other_case(std::string name) {
    for (char& c : name) c = c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : folded(c);
    return name;
  }

  static mode_t executable_mode(mode_t mode) noexcept {
    return static_cast<mode_t>(mode | (mode & 0444) >> 2);
  }

  // As far as we may: only root can give a file away, others can only choose among their own
  // groups, and FAT has neither owners nor modes.
  static void copy_owner_and_mode(const descriptor& file, const posix_stat& old,
                                  bool executable) noexcept {
    const auto mode = static_cast<mode_t>(old.st_mode & 0777);
    for (const uid_t owner : {old.st_uid, static_cast<uid_t>(-1)}) {
      if (::fchown(file.get(), owner, old.st_gid) == 0) break;
    }
    static_cast<void>(::fchmod(file.get(), executable ? executable_mode(mode) : mode));
  }

  bool describe(const std::string& name, posix_stat& facts) const noexcept {
    return ::EMBEDFS_LARGE(fstatat)(directory_.get(), name.c_str(), &facts, AT_SYMLINK_NOFOLLOW) ==
           0;
  }

  [[nodiscard]] descriptor open_to_read(const std::string& name) const noexcept {
    // O_NONBLOCK, in case a FIFO has taken the file's place.
    constexpr int flags = O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY;
    return descriptor(::EMBEDFS_LARGE(openat)(directory_.get(), name.c_str(), flags));
  }

  descriptor create_temporary(std::string& name, mode_t mode) const {
    for (;;) {
      name = fresh_name(partial_prefix, static_cast<unsigned long>(::getpid()));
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
