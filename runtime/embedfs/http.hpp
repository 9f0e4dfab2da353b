// embedfs::http::file_server: request in, response out, no sockets. docs/http.md is the manual.
#ifndef EMBEDFS_HTTP_HPP
#define EMBEDFS_HTTP_HPP

#include <memory>
#include <string_view>
#include <utility>

#include "fs.hpp"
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
        files_(std::make_shared<const Files>(std::move(files))),
        respond_(&detail::responder<Files>::respond) {}

  // The files appear under `mount_point`, and targets outside it are not found. From an fs, sending
  // a file, one range of it or a 304 allocates nothing.
  [[nodiscard]] response respond(const request& asked, std::string_view mount_point = "/") const {
    return respond_(files_.get(), settings_, asked, mount_point);
  }

 private:
  detail::settings settings_;
  std::shared_ptr<const void> files_;
  response (*respond_)(const void*, const detail::settings&, const request&, std::string_view);
};

}  // namespace http
}  // namespace v1
}  // namespace embedfs

#endif  // EMBEDFS_HTTP_HPP
