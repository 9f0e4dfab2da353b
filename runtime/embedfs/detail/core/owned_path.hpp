// An error's copy of its path.
#ifndef EMBEDFS_DETAIL_CORE_OWNED_PATH_HPP
#define EMBEDFS_DETAIL_CORE_OWNED_PATH_HPP

#include <cstddef>
#include <cstdlib>
#include <string>
#include <string_view>

#include "config.hpp"

namespace embedfs {
inline namespace v1 {
namespace detail {

// Paths up to this size need no heap, so a failed lookup is as safe as a successful one.
inline constexpr std::size_t short_path_size = 96;

#ifdef EMBEDFS_BARE_METAL

// It cuts a long path short: one mention of malloc costs kilobytes of flash and RAM.
class owned_path {
 public:
  explicit owned_path(std::string_view path) noexcept
      : size_(path.size() < sizeof text_ ? path.size() : sizeof text_) {
    // Not string_view::copy(), which could throw and so links the unwinder.
    std::char_traits<char>::copy(text_, path.data(), size_);
  }

  [[nodiscard]] std::string_view view() const noexcept { return {text_, size_}; }

 private:
  std::size_t size_;
  char text_[short_path_size];
};

#else

// Unlike std::string it never throws. It cuts a long path short when there is no memory for it.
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
  char local_[short_path_size];
};

#endif

}  // namespace detail
}  // namespace v1
}  // namespace embedfs

#endif  // EMBEDFS_DETAIL_CORE_OWNED_PATH_HPP
