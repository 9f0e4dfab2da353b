// embedfs::http::options: how a file_server departs from its defaults.
#ifndef EMBEDFS_HTTP_OPTIONS_HPP
#define EMBEDFS_HTTP_OPTIONS_HPP

#include <optional>
#include <string>
#include <vector>

namespace embedfs {
inline namespace v1 {
namespace http {

struct header {
  std::string name;
  std::string value;
};

struct content_type {
  std::string extension;  // such as ".gltf"
  std::string type;
};

// Paths and patterns are relative to the served file system, with no leading slash.
struct options {
  // Files that browsers may keep for a year without asking again, as patterns for fs::glob(). A
  // directory stands for all below it. Meant for names that change when their contents do.
  std::vector<std::string> immutable{};
  // A single-page app's page, sent when a browser navigates to a path that does not exist.
  std::string fallback{};
  // The body of a 404 response.
  std::string not_found_page{};
  // Sent with every response. A Cache-Control here takes the place of no-cache on files.
  std::vector<header> headers{};
  // These come before the built-in table.
  std::vector<content_type> content_types{};
  // Whether a directory with no index.html is listed. If unset, it is, unless the files are a site:
  // that is, unless their root has an index.html. With a fallback, nothing is listed.
  std::optional<bool> listings{};
  // Whether /about serves about.html. A route that guards /about.html must then guard /about too.
  bool clean_urls = false;
};

}  // namespace http
}  // namespace v1
}  // namespace embedfs

#endif  // EMBEDFS_HTTP_OPTIONS_HPP
