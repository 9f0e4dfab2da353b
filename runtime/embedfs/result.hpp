// embedfs::result<T>: a value, or the error that stands in its place.
#ifndef EMBEDFS_RESULT_HPP
#define EMBEDFS_RESULT_HPP

#include <cstdio>
#include <cstdlib>
#include <new>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

#include "detail/core/config.hpp"

namespace embedfs {
inline namespace v1 {
namespace detail {

// A copy of a path. Unlike std::string it never throws, and usual paths need no heap, so a failed
// lookup is as safe as a successful one. A long path is cut short when there is no memory for it.
class owned_path {
 public:
  explicit owned_path(std::string_view path) noexcept { assign(path); }
  owned_path(const owned_path& other) noexcept { assign(other.view()); }
  owned_path& operator=(const owned_path& other) noexcept {
    if (this != &other) {
      std::free(heap_);
      assign(other.view());
    }
    return *this;
  }
  ~owned_path() { std::free(heap_); }

  [[nodiscard]] std::string_view view() const noexcept {
    return {heap_ != nullptr ? heap_ : local_, size_};
  }

 private:
  void assign(std::string_view path) noexcept {
    heap_ = path.size() > sizeof local_ ? static_cast<char*>(std::malloc(path.size())) : nullptr;
    size_ = heap_ != nullptr ? path.copy(heap_, path.size()) : path.copy(local_, sizeof local_);
  }

  char* heap_;
  std::size_t size_;
  char local_[96];
};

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
  detail::owned_path path_;
};

// What result::value() throws. what() is the error's message.
class bad_result : public std::system_error {
 public:
  explicit bad_result(const error& cause)
      : std::system_error(cause.code()), cause_(cause), text_(cause.message()) {}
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
#else
  static_cast<void>(std::fprintf(stderr, "embedfs: %s\n", cause.message().c_str()));
  std::abort();
#endif
}

struct nothing {};

}  // namespace detail

// Reads like std::expected<T, error>. A temporary gives its value or error by value, so
// `for (auto e : fs.read_dir("x").value())` is safe.
template <class T>
class [[nodiscard]] result {
 public:
  using value_type = T;

  result(T value) noexcept : value_(std::move(value)), ok_(true) {}
  result(const embedfs::error& cause) noexcept : error_(cause), ok_(false) {}
  result(const result& other) { construct(other); }
  result(result&& other) noexcept { construct(std::move(other)); }
  result& operator=(result other) noexcept {
    destroy();
    construct(std::move(other));
    return *this;
  }
  ~result() { destroy(); }

  [[nodiscard]] bool has_value() const noexcept { return ok_; }
  explicit operator bool() const noexcept { return ok_; }

  // These need has_value().
  T& operator*() & noexcept { return value_; }
  const T& operator*() const& noexcept { return value_; }
  T operator*() && noexcept { return std::move(value_); }
  T* operator->() noexcept { return &value_; }
  const T* operator->() const noexcept { return &value_; }

  // On an error these throw bad_result or, without exceptions, print the message and abort.
  T& value() & { return need_value(), value_; }
  [[nodiscard]] const T& value() const& { return need_value(), value_; }
  T value() && { return need_value(), std::move(value_); }

  template <class U = T>
  [[nodiscard]] T value_or(U&& fallback) const {
    return ok_ ? value_ : static_cast<T>(std::forward<U>(fallback));
  }

  // These need !has_value().
  [[nodiscard]] const embedfs::error& error() const& noexcept { return error_; }
  [[nodiscard]] embedfs::error error() && noexcept { return error_; }

 private:
  void need_value() const {
    if (!ok_) detail::fail(error_);
  }
  template <class Other>
  void construct(Other&& other) {
    ok_ = other.ok_;
    if (ok_) {
      ::new (static_cast<void*>(&value_)) T(std::forward<Other>(other).value_);
    } else {
      ::new (static_cast<void*>(&error_)) embedfs::error(other.error_);
    }
  }
  void destroy() noexcept {
    if (ok_) {
      value_.~T();
    } else {
      error_.~error();
    }
  }

  union {
    T value_;
    embedfs::error error_;
  };
  bool ok_;
};

// The outcome of a call that gives nothing back.
template <>
class [[nodiscard]] result<void> : result<detail::nothing> {
  using base = result<detail::nothing>;

 public:
  using value_type = void;

  result() noexcept : base(detail::nothing{}) {}
  result(const embedfs::error& cause) noexcept : base(cause) {}

  using base::error;
  using base::has_value;
  using base::operator bool;
  void value() const { static_cast<void>(base::value()); }
};

}  // namespace v1
}  // namespace embedfs

#endif  // EMBEDFS_RESULT_HPP
