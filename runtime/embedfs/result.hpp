// embedfs::result<T>: a value, or the error that stands in its place.
#ifndef EMBEDFS_RESULT_HPP
#define EMBEDFS_RESULT_HPP

#include <new>
#include <type_traits>
#include <utility>

#include "error.hpp"

namespace embedfs {
inline namespace v1 {

template <class T>
class result;

namespace detail {

struct nothing {};

// The part of std::invoke that we need. <functional> would double the cost of including fs.hpp.
template <class Function, class... Value>
decltype(auto) call(Function& function, Value&&... value) {
  if constexpr (std::is_member_function_pointer_v<std::decay_t<Function>>) {
    return ((std::forward<Value>(value).*function)(), ...);
  } else {
    return function(std::forward<Value>(value)...);
  }
}

// `value` is the value of `outcome`, or nothing for a result<void>.
template <class Result, class Function, class... Value>
auto and_then(const Result& outcome, Function& next, Value&&... value) {
  using next_result = std::decay_t<decltype(detail::call(next, std::declval<Value>()...))>;
  if (!outcome) return next_result(outcome.error());
  return next_result(detail::call(next, std::forward<Value>(value)...));
}

// Makes a function that gives a U into one that gives a result<U>. It must be used at once.
template <class Function>
auto giving_result(Function& function) {
  return [&function](auto&&... value) {
    using made =
        std::decay_t<decltype(detail::call(function, std::forward<decltype(value)>(value)...))>;
    if constexpr (std::is_void_v<made>) {
      detail::call(function, std::forward<decltype(value)>(value)...);
      return result<made>();
    } else {
      return result<made>(detail::call(function, std::forward<decltype(value)>(value)...));
    }
  };
}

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

  // On an error these throw bad_result or, without exceptions, end the program.
  T& value() & { return need_value(), value_; }
  [[nodiscard]] const T& value() const& { return need_value(), value_; }
  T value() && { return need_value(), std::move(value_); }

  template <class U = T>
  [[nodiscard]] T value_or(U&& fallback) const {
    return ok_ ? value_ : static_cast<T>(std::forward<U>(fallback));
  }

  // What `next(value)` gives, which must be a result; or this error.
  template <class Function>
  auto and_then(Function&& next) const& {
    return detail::and_then(*this, next, value_);
  }
  template <class Function>
  auto and_then(Function&& next) && {
    return detail::and_then(*this, next, std::move(value_));
  }

  // A result of what `change(value)` gives; or this error.
  template <class Function>
  auto transform(Function&& change) const& {
    return and_then(detail::giving_result(change));
  }
  template <class Function>
  auto transform(Function&& change) && {
    return std::move(*this).and_then(detail::giving_result(change));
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

  template <class Function>
  auto and_then(Function&& next) const {
    return detail::and_then(*this, next);
  }
  template <class Function>
  auto transform(Function&& change) const {
    return and_then(detail::giving_result(change));
  }
};

}  // namespace v1
}  // namespace embedfs

#endif  // EMBEDFS_RESULT_HPP
