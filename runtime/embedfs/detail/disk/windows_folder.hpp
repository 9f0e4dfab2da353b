// A folder on a Windows disk. Win32 works by whole paths, so each name is checked as it is added.
#ifndef EMBEDFS_DETAIL_DISK_WINDOWS_FOLDER_HPP
#define EMBEDFS_DETAIL_DISK_WINDOWS_FOLDER_HPP

#ifndef NOMINMAX
#define NOMINMAX
#endif
// Keeps out winsock.h, after which Asio does not compile.
#ifndef WIN32_LEAN_AND_MEAN
#define WIN32_LEAN_AND_MEAN
#endif
#include <windows.h>

#include <filesystem>
#include <utility>

#include "folder.hpp"
#include "names.hpp"

namespace embedfs {
inline namespace v1 {
namespace detail {

// Older versions of libc++ do not know which std::errc a Win32 code stands for.
inline error last_error() noexcept {
  const DWORD code = ::GetLastError();
  switch (code) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
      return failed(std::errc::no_such_file_or_directory);
    case ERROR_FILE_EXISTS:
    case ERROR_ALREADY_EXISTS:
      return failed(std::errc::file_exists);
    case ERROR_ACCESS_DENIED:
      return failed(std::errc::permission_denied);
    case ERROR_DIRECTORY:
      return failed(std::errc::not_a_directory);
    case ERROR_DIR_NOT_EMPTY:
      return failed(std::errc::directory_not_empty);
    case ERROR_INVALID_NAME:
      return failed(std::errc::invalid_argument);
    case ERROR_FILENAME_EXCED_RANGE:
      return failed(std::errc::filename_too_long);
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL:
      return failed(std::errc::no_space_on_device);
    default:
      return {nullptr, {}, std::error_code(static_cast<int>(code), std::system_category())};
  }
}

struct close_handle {
  void operator()(HANDLE open) const noexcept { ::CloseHandle(open); }
};
using handle = std::unique_ptr<void, close_handle>;

constexpr DWORD one_transfer(std::size_t size) noexcept {
  return static_cast<DWORD>(size < 1U << 30 ? size : 1U << 30);
}
constexpr std::uint64_t from_halves(DWORD high, DWORD low) noexcept {
  return std::uint64_t{high} << 32 | low;
}

class disk_file final : public open_file {
 public:
  explicit disk_file(handle file) noexcept : file_(std::move(file)) {}

  result<file_stat> stat_now() const override {
    BY_HANDLE_FILE_INFORMATION facts;
    FILE_BASIC_INFO times;
    if (!::GetFileInformationByHandle(file_.get(), &facts) ||
        !::GetFileInformationByHandleEx(file_.get(), FileBasicInfo, &times, sizeof times)) {
      return last_error();
    }
    return file_stat{from_halves(facts.nFileSizeHigh, facts.nFileSizeLow),
                     facts.dwVolumeSerialNumber,
                     from_halves(facts.nFileIndexHigh, facts.nFileIndexLow),
                     static_cast<std::uint64_t>(times.LastWriteTime.QuadPart),
                     static_cast<std::uint64_t>(times.ChangeTime.QuadPart)};
  }

  result<std::size_t> read_some(char* buffer, std::size_t count,
                                std::uint64_t offset) const override {
    OVERLAPPED position{};
    position.Offset = static_cast<DWORD>(offset);
    position.OffsetHigh = static_cast<DWORD>(offset >> 32);
    DWORD done = 0;
    if (!::ReadFile(file_.get(), buffer, one_transfer(count), &done, &position) &&
        ::GetLastError() != ERROR_HANDLE_EOF) {
      return last_error();
    }
    return std::size_t{done};
  }

 private:
  handle file_;
};

class disk_folder final : public folder {
 public:
  explicit disk_folder(std::wstring path) noexcept : path_(std::move(path)) {}

  static result<folder_ptr> at(const std::filesystem::path& directory) {
    std::wstring path(::GetFullPathNameW(directory.c_str(), 0, nullptr, nullptr), L'\0');
    path.resize(
        ::GetFullPathNameW(directory.c_str(), one_transfer(path.size()), path.data(), nullptr));
    // This prefix lifts the limit on length, and makes "aux.js" a file and not a device.
    if (path.rfind(LR"(\\?\)", 0) != 0) {
      path = path.rfind(LR"(\\)", 0) == 0 ? LR"(\\?\UNC)" + path.substr(1) : LR"(\\?\)" + path;
    }
    if (path.back() != L'\\') path += L'\\';
    const DWORD attributes = ::GetFileAttributesW(path.c_str());
    if (attributes == INVALID_FILE_ATTRIBUTES) return last_error();
    if ((attributes & FILE_ATTRIBUTE_DIRECTORY) == 0) return failed(std::errc::not_a_directory);
    return folder_ptr(share<disk_folder>(std::move(path)));
  }

  result<status> look(const std::string& name) override {
    const result<std::wstring> path = path_of(name);
    if (!path) return status{};
    WIN32_FIND_DATAW facts;
    const search found(valid(::FindFirstFileW(path->c_str(), &facts)));
    if (!found) {
      const error cause = last_error();
      if (cause.code() == std::errc::no_such_file_or_directory) return status{};
      return cause;
    }
    const DWORD attributes = facts.dwFileAttributes;
    if ((attributes & FILE_ATTRIBUTE_REPARSE_POINT) != 0 &&
        IsReparseTagNameSurrogate(facts.dwReserved0)) {
      return status{kind::link, 0, 0, 0};
    }
    constexpr std::int64_t seconds_from_1601_to_1970 = 11644473600;
    const FILETIME written = facts.ftLastWriteTime;
    const auto ticks =
        static_cast<std::int64_t>(from_halves(written.dwHighDateTime, written.dwLowDateTime));
    const std::int64_t time = ticks / 10000000 - seconds_from_1601_to_1970;
    if ((attributes & FILE_ATTRIBUTE_DIRECTORY) != 0) return status{kind::directory, 0777, 0, time};
    return status{kind::file, (attributes & FILE_ATTRIBUTE_READONLY) != 0 ? 0444U : 0666U,
                  from_halves(facts.nFileSizeHigh, facts.nFileSizeLow), time};
  }

  result<bool> is_alias(const std::string& name) override {
    const result<std::wstring> path = path_of(name);
    if (!path) return path.error();
    WIN32_FIND_DATAW facts;
    const search found(valid(::FindFirstFileW(path->c_str(), &facts)));
    if (!found) return last_error();
    return path_ + facts.cFileName != *path;
  }

  result<std::vector<std::string>> names() override {
    WIN32_FIND_DATAW facts;
    const search found(valid(::FindFirstFileW((path_ + L'*').c_str(), &facts)));
    if (!found) return last_error();
    std::vector<std::string> all;
    do {
      char text[4 * MAX_PATH];
      if (::WideCharToMultiByte(CP_UTF8, WC_ERR_INVALID_CHARS, facts.cFileName, -1, text,
                                sizeof text, nullptr, nullptr) > 0) {
        const std::string_view name = text;
        if (name != "." && name != "..") all.emplace_back(name);
      }
    } while (::FindNextFileW(found.get(), &facts));
    if (::GetLastError() != ERROR_NO_MORE_FILES) return last_error();
    return all;
  }

  result<folder_ptr> enter(const std::string& name, bool create) override {
    const result<std::wstring> path = path_of(name);
    if (!path) return path.error();
    if (create && !::CreateDirectoryW(path->c_str(), nullptr) &&
        ::GetLastError() != ERROR_ALREADY_EXISTS) {
      return last_error();
    }
    const result<status> found = look(name);
    if (!found) return found.error();
    if (found->type == kind::directory) return folder_ptr(share<disk_folder>(*path + L'\\'));
    return failed(found->type == kind::none ? std::errc::no_such_file_or_directory
                                            : std::errc::not_a_directory);
  }

  result<file_ptr> open(const std::string& name) override {
    const result<status> found = look(name);
    if (!found) return found.error();
    if (found->type != kind::file) return failed(std::errc::no_such_file_or_directory);
    constexpr DWORD sharing = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
    handle file = open_handle(*path_of(name), GENERIC_READ, sharing, OPEN_EXISTING);
    if (!file) return last_error();
    return file_ptr(share<disk_file>(std::move(file)));
  }

  result<void> write(const std::string& name, std::string_view bytes, write_rules rules) override {
    const result<std::wstring> path = path_of(name);
    if (!path) return path.error();
    // The file behind an alias is another file, and must stay.
    const bool replace = rules.replace && !is_alias(name).value_or(false);
    std::wstring temporary;
    handle file = create_temporary(temporary);
    if (!file) return last_error();
    if (write_all(file, bytes) && (!rules.durable || ::FlushFileBuffers(file.get())) &&
        ::CloseHandle(file.release()) && rename(temporary, *path, replace)) {
      return {};
    }
    const error cause = last_error();
    file.reset();
    ::DeleteFileW(temporary.c_str());
    return cause;
  }

  result<void> erase(const std::string& name) override {
    const result<status> old = look(name);
    if (!old) return old.error();
    if (old->type == kind::none) return {};
    const std::wstring path = *path_of(name);
    const bool directory = (::GetFileAttributesW(path.c_str()) & FILE_ATTRIBUTE_DIRECTORY) != 0;
    if (!(directory ? ::RemoveDirectoryW(path.c_str()) : ::DeleteFileW(path.c_str())))
      return last_error();
    return {};
  }

  // Windows refuses to delete one that its writer still has open.
  void clear_partial_files() override {
    for (const std::string& name : names().value_or(std::vector<std::string>())) {
      if (begins_with(name, partial_prefix)) static_cast<void>(erase(name));
    }
  }

 private:
  struct close_search {
    void operator()(HANDLE open) const noexcept { ::FindClose(open); }
  };
  using search = std::unique_ptr<void, close_search>;

  static HANDLE valid(HANDLE open) noexcept {
    return open == INVALID_HANDLE_VALUE ? nullptr : open;
  }

  static handle open_handle(const std::wstring& path, DWORD rights, DWORD sharing,
                            DWORD disposition) noexcept {
    return handle(valid(::CreateFileW(path.c_str(), rights, sharing, nullptr, disposition,
                                      FILE_ATTRIBUTE_NORMAL, nullptr)));
  }

  // MoveFileEx refuses to replace a file that a reader has open. ReplaceFile does not.
  static bool rename(const std::wstring& from, const std::wstring& to, bool replace) noexcept {
    if (::MoveFileExW(from.c_str(), to.c_str(), replace ? MOVEFILE_REPLACE_EXISTING : 0)) {
      return true;
    }
    if (!replace || ::GetLastError() != ERROR_ACCESS_DENIED) return false;
    if (::ReplaceFileW(to.c_str(), from.c_str(), nullptr, 0, nullptr, nullptr)) return true;
    // With this error the old file has gone already, so the new one must not be lost too.
    return ::GetLastError() == ERROR_UNABLE_TO_MOVE_REPLACEMENT &&
           ::MoveFileExW(from.c_str(), to.c_str(), 0);
  }

  static bool write_all(const handle& file, std::string_view bytes) noexcept {
    for (DWORD count = 0; !bytes.empty(); bytes.remove_prefix(count)) {
      if (!::WriteFile(file.get(), bytes.data(), one_transfer(bytes.size()), &count, nullptr))
        return false;
    }
    return true;
  }

  handle create_temporary(std::wstring& path) const {
    for (;;) {
      path = *path_of(fresh_name(partial_prefix, ::GetCurrentProcessId()));
      handle file = open_handle(path, GENERIC_WRITE, 0, CREATE_NEW);
      if (file || ::GetLastError() != ERROR_FILE_EXISTS) return file;
    }
  }

  // Refuses what Windows would take for a separator, a stream or a wildcard.
  result<std::wstring> path_of(const std::string& name) const {
    wchar_t wide[256];
    if (name.find_first_of("\\:*?\"<>|") != std::string::npos ||
        ::MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, name.c_str(), -1, wide, 256) == 0) {
      return failed(std::errc::invalid_argument);
    }
    return path_ + wide;
  }

  std::wstring path_;  // ends in a backslash
};

}  // namespace detail
}  // namespace v1
}  // namespace embedfs

#endif  // EMBEDFS_DETAIL_DISK_WINDOWS_FOLDER_HPP
