// embedfs::error, and embedfs::bad_result, the exception that carries one.
#ifndef EMBEDFS_ERROR_HPP
#define EMBEDFS_ERROR_HPP

#include <cstdio>
#include <cstdlib>
#include <string>
#include <string_view>
#include <system_error>

#include "detail/core/config.hpp"
#include "detail/core/owned_path.hpp"
#include "detail/core/path.hpp"

namespace embedfs {
inline namespace v1 {

namespace detail {
struct path_error;
}  // namespace detail

// Why a call failed. It owns its text, so it may outlive the call's arguments.
class error {
 public:
  // `operation` and `reason` must be string literals. Without a reason, the code supplies one.
  error(const char* operation, std::string_view path, std::errc code,
        const char* reason = nullptr) noexcept
      : operation_(operation), reason_(reason), value_(static_cast<int>(code)), path_(path) {}
  error(const char* operation, std::string_view path, std::error_code code) noexcept
      : operation_(operation), category_(&code.category()), value_(code.value()), path_(path) {}

  [[nodiscard]] std::error_code code() const noexcept {
    return {value_, category_ != nullptr ? *category_ : std::generic_category()};
  }
  [[nodiscard]] std::string_view path() const noexcept { return path_.view(); }

  // Go's text, such as "open x: file does not exist". Allocates.
  [[nodiscard]] std::string message() const {
    std::string text;
    if (operation_ != nullptr) {
      text.append(operation_).append(" ").append(path().data(), path().size()).append(": ");
    }
    const char* known = reason();
    return known != nullptr ? text.append(known) : text.append(code().message());
  }

  // The same cause, told of another operation and path.
  [[nodiscard]] error about(const char* operation, std::string_view path) const noexcept {
    error retold = *this;
    retold.operation_ = operation;
    retold.path_ = detail::owned_path(path);
    return retold;
  }

 private:
  friend detail::path_error;

  [[nodiscard]] const char* reason() const noexcept {
    if (reason_ != nullptr) return reason_;
    const std::error_code cause = code();
    if (cause == std::errc::no_such_file_or_directory) return "file does not exist";
    if (cause == std::errc::file_exists) return "file already exists";
    if (cause == std::errc::invalid_argument) return "invalid argument";
    if (cause == std::errc::is_a_directory) return "is a directory";
    if (cause == std::errc::not_a_directory) return "not a directory";
    if (cause == std::errc::permission_denied) return "permission denied";
    return nullptr;
  }

  const char* operation_;
  const char* reason_ = nullptr;
  const std::error_category* category_ = nullptr;
  int value_;
  bool is_lookup_ = false;  // path_ is what the user asked an fs for, not a path on disk
  detail::owned_path path_;
};

namespace detail {

// Errors about a path that the user gave to a lookup, and so may have spelt in the wrong form.
struct path_error {
  static error make(const char* operation, std::string_view path, std::errc code) noexcept {
    error made(operation, path, code);
    made.is_lookup_ = true;
    return made;
  }

  // The message, and what is wrong with the path's form, if anything is.
  static std::string explain(const error& cause) {
    std::string text = cause.message();
    const char* fault = cause.is_lookup_ ? fault_in_form(cause.path()) : nullptr;
    if (fault != nullptr) text.append(" (").append(fault).append(")");
    return text;
  }
};

}  // namespace detail

// What result::value() throws. what() is the error's message, with a hint if a path is malformed.
class bad_result : public std::system_error {
 public:
  explicit bad_result(const error& cause)
      : std::system_error(cause.code()), cause_(cause), text_(detail::path_error::explain(cause)) {}
  [[nodiscard]] const char* what() const noexcept override { return text_.what(); }
  [[nodiscard]] const error& cause() const noexcept { return cause_; }

 private:
  error cause_;
  std::runtime_error text_;  // a string whose copies cannot throw
};

namespace detail {

[[noreturn]] EMBEDFS_COLD inline void fail(const error& cause) {
#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
  throw bad_result(cause);
#elif defined(EMBEDFS_BARE_METAL)
  // Printing, or even abort(), would link the heap and much of the C library.
  static_cast<void>(cause);
  __builtin_trap();
#else
  static_cast<void>(std::fprintf(stderr, "embedfs: %s\n", path_error::explain(cause).c_str()));
  std::abort();
#endif
}

}  // namespace detail

}  // namespace v1
}  // namespace embedfs

#endif  // EMBEDFS_ERROR_HPP
