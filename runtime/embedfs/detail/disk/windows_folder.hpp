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

#include <atomic>
#include <filesystem>
#include <utility>

#include "folder.hpp"
#include "names.hpp"

namespace embedfs {
inline namespace v1 {
namespace detail {

class disk_folder final : public folder {
 public:
  explicit disk_folder(std::wstring path) noexcept : path_(std::move(path)) {}

  static result<folder_ptr> open(const std::filesystem::path& directory) {
    std::wstring path(::GetFullPathNameW(directory.c_str(), 0, nullptr, nullptr), L'\0');
    path.resize(::GetFullPathNameW(directory.c_str(), clamp(path.size()), path.data(), nullptr));
    // This prefix lifts the limit on length, and makes "aux.js" a file and not a device.
    if (path.rfind(LR"(\\?\)", 0) != 0) {
      path = path.rfind(LR"(\\)", 0) == 0 ? LR"(\\?\UNC)" + path.substr(1) : LR"(\\?\)" + path;
    }
    if (path.back() != L'\\') path += L'\\';
    const DWORD attributes = ::GetFileAttributesW(path.c_str());
    if (attributes == INVALID_FILE_ATTRIBUTES) return last_error();
    if ((attributes & FILE_ATTRIBUTE_DIRECTORY) == 0) return failed(std::errc::not_a_directory);
    return folder_ptr(std::make_shared<disk_folder>(std::move(path)));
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
    // ENV~1 must not be a way to .env.
    if (path_ + facts.cFileName != *path) return status{};
    const DWORD attributes = facts.dwFileAttributes;
    if ((attributes & FILE_ATTRIBUTE_REPARSE_POINT) != 0 &&
        IsReparseTagNameSurrogate(facts.dwReserved0)) {
      return status{kind::link, 0, 0, 0};
    }
    constexpr std::int64_t seconds_from_1601_to_1970 = 11644473600;
    const FILETIME written = facts.ftLastWriteTime;
    const auto ticks =
        static_cast<std::int64_t>(join(written.dwHighDateTime, written.dwLowDateTime));
    const std::int64_t time = ticks / 10000000 - seconds_from_1601_to_1970;
    if ((attributes & FILE_ATTRIBUTE_DIRECTORY) != 0) return status{kind::directory, 0777, 0, time};
    return status{kind::file, (attributes & FILE_ATTRIBUTE_READONLY) != 0 ? 0444U : 0666U,
                  join(facts.nFileSizeHigh, facts.nFileSizeLow), time};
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
    if (found->type == kind::directory)
      return folder_ptr(std::make_shared<disk_folder>(*path + L'\\'));
    return failed(found->type == kind::none ? std::errc::no_such_file_or_directory
                                            : std::errc::not_a_directory);
  }

  result<blob_ptr> read(const std::string& name, std::size_t alignment) override {
    const result<status> found = look(name);
    if (!found) return found.error();
    if (found->type != kind::file) return failed(std::errc::no_such_file_or_directory);
    const handle file = open_file(*path_of(name), GENERIC_READ, OPEN_EXISTING);
    LARGE_INTEGER size;
    if (!file || !::GetFileSizeEx(file.get(), &size)) return last_error();
    std::shared_ptr<blob> bytes = blob::make(static_cast<std::uint64_t>(size.QuadPart), alignment);
    if (!bytes) return failed(std::errc::not_enough_memory);
    DWORD count = 0;
    for (std::size_t done = 0; done < bytes->view().size(); done += count) {
      if (!::ReadFile(file.get(), bytes->data() + done, clamp(bytes->view().size() - done), &count,
                      nullptr)) {
        return last_error();
      }
      if (count == 0) bytes->shorten(done);
    }
    return blob_ptr(std::move(bytes));
  }

  result<void> write(const std::string& name, std::string_view bytes, write_rules rules) override {
    const result<std::wstring> path = path_of(name);
    if (!path) return path.error();
    // A name that look() does not see may still be an alias of a file that must stay.
    const result<status> old = look(name);
    if (!old) return old.error();
    const DWORD flags = rules.replace && old->type != kind::none ? MOVEFILE_REPLACE_EXISTING : 0;
    std::wstring temporary;
    handle file = create_temporary(temporary);
    if (!file) return last_error();
    if (write_all(file, bytes) && (!rules.durable || ::FlushFileBuffers(file.get())) &&
        ::CloseHandle(file.release()) && ::MoveFileExW(temporary.c_str(), path->c_str(), flags)) {
      return {};
    }
    const error cause = last_error();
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

 private:
  struct close_handle {
    void operator()(HANDLE open) const noexcept { ::CloseHandle(open); }
  };
  struct close_search {
    void operator()(HANDLE open) const noexcept { ::FindClose(open); }
  };
  using handle = std::unique_ptr<void, close_handle>;
  using search = std::unique_ptr<void, close_search>;

  static HANDLE valid(HANDLE open) noexcept {
    return open == INVALID_HANDLE_VALUE ? nullptr : open;
  }
  static DWORD clamp(std::size_t size) noexcept {
    return static_cast<DWORD>(size < 1U << 30 ? size : 1U << 30);
  }
  static std::uint64_t join(DWORD high, DWORD low) noexcept {
    return std::uint64_t{high} << 32 | low;
  }

  static error last_error() noexcept {
    const std::error_code code(static_cast<int>(::GetLastError()), std::system_category());
    return {nullptr, {}, code};
  }

  static handle open_file(const std::wstring& path, DWORD rights, DWORD disposition) noexcept {
    constexpr DWORD sharing = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
    return handle(valid(::CreateFileW(path.c_str(), rights, sharing, nullptr, disposition,
                                      FILE_ATTRIBUTE_NORMAL, nullptr)));
  }

  static bool write_all(const handle& file, std::string_view bytes) noexcept {
    for (DWORD count = 0; !bytes.empty(); bytes.remove_prefix(count)) {
      if (!::WriteFile(file.get(), bytes.data(), clamp(bytes.size()), &count, nullptr))
        return false;
    }
    return true;
  }

  handle create_temporary(std::wstring& path) const {
    static std::atomic<unsigned> serial{0};
    for (;;) {
      path = *path_of(std::string(temporary_prefix) + std::to_string(::GetCurrentProcessId()) +
                      '-' + std::to_string(serial++));
      handle file = open_file(path, GENERIC_WRITE, CREATE_NEW);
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
