// embedfs::clean() and embedfs::join(): from the paths that files and users give to the form that
// lookups take. docs/runtime.md is the reference.
#ifndef EMBEDFS_PATH_HPP
#define EMBEDFS_PATH_HPP

#include <cstddef>
#include <string>
#include <string_view>

#include "detail/core/path.hpp"
#include "detail/core/path_argument.hpp"

namespace embedfs {
inline namespace v1 {

// "/a", "./a", "a/" and "lib/../a" give "a", and "a\b" gives "a/b". Nothing at all gives ".". A
// path that climbs above the root keeps its "..", so that it finds no file instead of the wrong
// one.
inline std::string clean(detail::path_argument path) {
  std::string slashed(path.data(), path.size());
  for (char& c : slashed) c = c == '\\' ? '/' : c;
  std::string made;
  std::size_t depth = 0;  // how many of its names a ".." can take away
  for (std::string_view rest = slashed; !rest.empty();) {
    const std::string_view name = detail::take_element(rest);
    if (name.empty() || name == ".") continue;
    if (name == ".." && depth > 0) {
      const std::size_t slash = made.rfind('/');
      made.resize(slash == std::string::npos ? 0 : slash);
      --depth;
      continue;
    }
    if (!made.empty()) made += '/';
    made += name;
    if (name != "..") ++depth;
  }
  return made.empty() ? "." : made;
}

// clean() of "dir/path". As in Go, a slash at the start of `path` does not lead back to the root.
inline std::string join(detail::path_argument dir, detail::path_argument path) {
  return clean(std::string(dir.data(), dir.size()).append("/").append(path.data(), path.size()));
}

}  // namespace v1
}  // namespace embedfs

#endif  // EMBEDFS_PATH_HPP
