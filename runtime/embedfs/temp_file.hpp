// embedfs::temp_file: an embedded file as a real one, for libraries that take only a path, a
// descriptor or a FILE*. docs/extras.md is the reference.
#ifndef EMBEDFS_TEMP_FILE_HPP
#define EMBEDFS_TEMP_FILE_HPP

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

#ifdef _WIN32
#include <share.h>
#endif

#include "detail/disk/plain_reader.hpp"
#include "detail/disk/private_directory.hpp"
#include "fs.hpp"

namespace embedfs {
inline namespace v1 {

// A copy with the file's own name, in a private directory. Destroying this removes both.
//
// It is not a memfd: SQLite cannot open one by its path, and dlopen() takes a new one for the last
// library that had the same descriptor.
class temp_file {
 public:
  static result<temp_file> from(const fs& files, detail::path_argument path) {
    const result<entry> found = files.stat(path);
    if (!found) return found.error();
    detail::plain_reader reader;
    const result<std::string_view> bytes = reader.read(*found);
    if (!bytes) return bytes.error();

    if (const auto memory = detail::memory_directory(); !memory.empty()) {
      result<temp_file> made = write_in(memory, found->name(), *bytes);
      if (made) return made;  // otherwise it may be full, and a disk has more room
    }
    std::error_code cause;
    const auto disk = std::filesystem::temp_directory_path(cause);
    if (cause) return error("find a temporary directory for", path, cause);
    result<temp_file> made = write_in(disk, found->name(), *bytes);
    if (!made) return made.error().about("write in", detail::to_text(disk));
    return made;
  }

  // Absolute.
  [[nodiscard]] const std::filesystem::path& path() const noexcept { return state_->path; }

  // These are open for reading, each with a position of its own. Do not close them.
  [[nodiscard]] std::FILE* stream() const noexcept { return state_->stream.get(); }
  [[nodiscard]] int descriptor() const noexcept {
#ifdef _WIN32
    return ::_fileno(state_->for_descriptor.get());
#else
    return fileno(state_->for_descriptor.get());  // may be a macro
#endif
  }

 private:
  struct closer {
    void operator()(std::FILE* open) const noexcept { static_cast<void>(std::fclose(open)); }
  };
  using stream_ptr = std::unique_ptr<std::FILE, closer>;

  // Destroyed from the bottom up: Windows does not delete an open file.
  struct state {
    detail::private_directory::pointer directory;
    std::filesystem::path path;
    stream_ptr stream;
    stream_ptr for_descriptor;
  };

  temp_file() = default;

  static result<temp_file> write_in(const std::filesystem::path& parent, std::string_view name,
                                    std::string_view bytes) {
    std::error_code cause;
    const auto absolute = std::filesystem::absolute(parent, cause);
    if (cause) return error(nullptr, {}, cause);
    auto directory = detail::private_directory::make_in(absolute);
    if (!directory) return directory.error();
    const result<void> written = detail::open_disk((*directory)->path(), false)
                                     .and_then([&](const detail::folder_ptr& inside) {
                                       return inside->write(std::string(name), bytes, {});
                                     });
    if (!written) return written.error();

    temp_file made;
    state& parts = *made.state_;
    parts.path = (*directory)->path() / detail::from_text(name);
    parts.directory = std::move(*directory);
    for (stream_ptr* each : {&parts.stream, &parts.for_descriptor}) {
      each->reset(open_to_read(parts.path));
      if (!*each) return detail::failed(static_cast<std::errc>(errno));
    }
    return made;
  }

  // "N" and "e" keep it from child processes.
  static std::FILE* open_to_read(const std::filesystem::path& path) noexcept {
#ifdef _WIN32
    return ::_wfsopen(path.c_str(), L"rbN", _SH_DENYNO);
#else
    return std::fopen(path.c_str(), "rbe");
#endif
  }

  std::unique_ptr<state> state_ = std::make_unique<state>();
};

}  // namespace v1
}  // namespace embedfs

#endif  // EMBEDFS_TEMP_FILE_HPP
