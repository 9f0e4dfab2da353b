// What lookups take: text of any narrow kind, or a std::filesystem::path.
#ifndef EMBEDFS_DETAIL_CORE_PATH_ARGUMENT_HPP
#define EMBEDFS_DETAIL_CORE_PATH_ARGUMENT_HPP

#include <cstddef>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include "config.hpp"

namespace embedfs {
inline namespace v1 {
namespace detail {

// Only for parameters: it may view a temporary that lasts as long as the call.
class path_argument : public std::string_view {
 public:
  constexpr path_argument(const char* text, std::size_t size) noexcept
      : std::string_view(text, size) {}

  template <class Text, std::enable_if_t<std::is_convertible_v<Text, std::string_view>, int> = 0>
  constexpr path_argument(Text&& text) noexcept(noexcept(view(std::declval<Text>())))
      : std::string_view(view(std::forward<Text>(text))) {}

#ifdef __cpp_lib_char8_t
  template <class Text,
            std::enable_if_t<std::is_convertible_v<const Text&, std::u8string_view>, int> = 0>
  path_argument(const Text& text) noexcept : std::string_view(as_chars(std::u8string_view(text))) {}
#endif

  // A std::filesystem::path, known by its members so that we need not include <filesystem>. On
  // Windows it is wide and has backslashes, and `converted` keeps the text that we want.
  template <class Path>
  path_argument(const Path& path, decltype(path.generic_u8string())&& converted = {})
      : std::string_view(text_of(path, converted)) {}

 private:
  static constexpr std::string_view view(std::string_view text) noexcept { return text; }

  template <class Text>
  static std::string_view as_chars(const Text& text) noexcept {
    return {reinterpret_cast<const char*>(text.data()), text.size()};
  }

  template <class Path, class Utf8>
  static std::string_view text_of(const Path& path, [[maybe_unused]] Utf8& converted) {
    if constexpr (std::is_same_v<typename Path::value_type, char>) {
      return path.native();
    } else {
      return as_chars(converted = path.generic_u8string());
    }
  }
};

}  // namespace detail
}  // namespace v1
}  // namespace embedfs

#endif  // EMBEDFS_DETAIL_CORE_PATH_ARGUMENT_HPP
