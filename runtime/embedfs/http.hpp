// embedfs::http::file_server: request in, response out, no sockets. docs/http.md is the manual.
#ifndef EMBEDFS_HTTP_HPP
#define EMBEDFS_HTTP_HPP

#include <memory>
#include <string_view>
#include <utility>

#include "detail/core/share.hpp"
#include "fs.hpp"
#include "http/detail/buffer_cache.hpp"
#include "http/detail/responder.hpp"
#include "http/detail/settings.hpp"
#include "http/options.hpp"
#include "http/request.hpp"
#include "http/response.hpp"

namespace embedfs {
inline namespace v1 {
namespace http {

// Cheap to copy, and safe to use from many threads at once.
class file_server {
 public:
  // Serves a copy of `files`, an fs or an overlay. A mistake in the options throws bad_result or,
  // without exceptions, prints the message and aborts.
  template <class Files, class = decltype(std::declval<const Files&>().read_dir("."))>
  explicit file_server(Files files, options given = {})
      : settings_(files, std::move(given)),
        files_(embedfs::detail::share<const Files>(std::move(files))),
        respond_(&respond_from<Files>) {}

  // Calls `accessor`, such as embedded::site, for each request, and so follows a LIVE set.
  explicit file_server(fs (*accessor)(), options given = {})
      : settings_(accessor(), std::move(given)),
        files_(embedfs::detail::share<accessor_type>(accessor)),
        respond_(&respond_from<accessor_type>) {}

  // The files appear under `mount_point`, and targets outside it are not found. From an fs, sending
  // a stored form of a file, one range of it or a 304 allocates nothing.
  [[nodiscard]] response respond(const request& asked, std::string_view mount_point = "/") const {
    return respond_(*this, asked, mount_point);
  }

 private:
  using accessor_type = fs (*)();

  template <class Files>
  static const Files& current(const Files& files) noexcept {
    return files;
  }
  static fs current(accessor_type accessor) { return accessor(); }

  template <class Source>
  static response respond_from(const file_server& self, const request& asked,
                               std::string_view mount_point) {
    const auto& files = current(*static_cast<const Source*>(self.files_.get()));
    response answer;
    detail::responder(files, self.settings_, *self.cache_, asked, answer).run(mount_point);
    return answer;
  }

  detail::settings settings_;
  std::shared_ptr<const void> files_;  // an fs, an overlay or an accessor
  response (*respond_)(const file_server&, const request&, std::string_view);
  std::shared_ptr<detail::buffer_cache> cache_ = embedfs::detail::share<detail::buffer_cache>();
};

}  // namespace http
}  // namespace v1
}  // namespace embedfs

#endif  // EMBEDFS_HTTP_HPP
