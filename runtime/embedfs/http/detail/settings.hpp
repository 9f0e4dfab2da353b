// Checks options once, so that no request meets a mistake in them.
#ifndef EMBEDFS_HTTP_DETAIL_SETTINGS_HPP
#define EMBEDFS_HTTP_DETAIL_SETTINGS_HPP

#include <memory>
#include <string_view>
#include <system_error>
#include <utility>

#include "../../detail/core/match.hpp"
#include "../../detail/core/share.hpp"
#include "../../result.hpp"
#include "../options.hpp"
#include "text.hpp"

namespace embedfs {
inline namespace v1 {
namespace http {
namespace detail {

inline void require(bool holds, const char* option, std::string_view text, const char* reason) {
  if (!holds) embedfs::detail::fail(error(option, text, std::errc::invalid_argument, reason));
}

constexpr bool is_field_value(std::string_view text) noexcept {
  return !has_control(text) && !trim(text).empty();
}

// A second copy of one of these would contradict the response, or break its framing.
constexpr bool is_reserved(std::string_view name) noexcept {
  std::string_view names =
      "Accept-Ranges,Allow,Connection,Content-Encoding,Content-Length,Content-Range,Content-Type,"
      "Date,ETag,Location,Transfer-Encoding";
  while (!names.empty()) {
    if (equal_ignoring_case(name, take_item(names, ','))) return true;
  }
  return false;
}

class settings {
 public:
  template <class Files>
  settings(const Files& files, options given)
      : options_(embedfs::detail::share<const options>(std::move(given))) {
    constexpr const char* bad_value = "the value is empty or holds a control character";
    for (const std::string& pattern : options_->immutable) {
      require(embedfs::detail::valid_path(pattern) && embedfs::detail::valid_pattern(pattern),
              "file_server: immutable", pattern,
              "invalid pattern syntax; write it like assets/*.js");
    }
    require_page(files, "file_server: fallback", options_->fallback);
    require_page(files, "file_server: not_found_page", options_->not_found_page);
    for (const auto& [name, value] : options_->headers) {
      require(is_token(name), "file_server: header", name, "invalid name");
      require(!is_reserved(name), "file_server: header", name, "the server sets this one itself");
      require(is_field_value(value), "file_server: header", name, bad_value);
      if (equal_ignoring_case(name, "Cache-Control")) cache_control_ = value;
    }
    for (const auto& [extension, type] : options_->content_types) {
      require(extension.size() > 1 && extension[0] == '.', "file_server: content type", extension,
              "an extension starts with a dot");
      require(is_field_value(type), "file_server: content type", extension, bad_value);
    }
  }

  const options* operator->() const noexcept { return options_.get(); }

  // What a response must keep alive. Usually nothing, which spares threads a shared counter.
  [[nodiscard]] std::shared_ptr<const options> viewed_by_responses() const noexcept {
    return options_->headers.empty() && options_->content_types.empty() ? nullptr : options_;
  }

  [[nodiscard]] std::string_view cache_control(std::string_view path) const noexcept {
    for (const std::string& pattern : options_->immutable) {
      for (std::size_t end = path.size(); end != npos; end = path.rfind('/', end - 1)) {
        if (pattern == "." || embedfs::detail::match_path(pattern, path.substr(0, end)).whole) {
          return "public, max-age=31536000, immutable";
        }
      }
    }
    return cache_control_;
  }

 private:
  template <class Files>
  static void require_page(const Files& files, const char* option, std::string_view path) {
    if (path.empty()) return;
    require(path[0] != '/', option, path, "leave out the leading slash");
    const auto page = files.stat(path);
    require(page.has_value(), option, path, "file does not exist");
    require(!page->is_dir(), option, path, "is a directory");
  }

  std::shared_ptr<const options> options_;
  std::string_view cache_control_ = "no-cache";
};

}  // namespace detail
}  // namespace http
}  // namespace v1
}  // namespace embedfs

#endif  // EMBEDFS_HTTP_DETAIL_SETTINGS_HPP
