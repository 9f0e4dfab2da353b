// The page for a directory that has no index.html.
#ifndef EMBEDFS_HTTP_DETAIL_LISTING_HPP
#define EMBEDFS_HTTP_DETAIL_LISTING_HPP

#include <string>
#include <string_view>

#include "target.hpp"

namespace embedfs {
inline namespace v1 {
namespace http {
namespace detail {

inline void append_html_escaped(std::string& out, std::string_view text) {
  constexpr std::string_view special = "&<>\"'";
  constexpr std::string_view references[] = {"&amp;", "&lt;", "&gt;", "&#34;", "&#39;"};
  for (const char& c : text) {
    const std::size_t which = special.find(c);
    out.append(which == npos ? std::string_view(&c, 1) : references[which]);
  }
}

template <class Entries>
std::string listing(const Entries& entries) {
  std::string page =
      "<!doctype html>\n<meta name=\"viewport\" content=\"width=device-width\">\n<pre>\n";
  for (const auto& entry : entries) {
    const std::string_view slash = entry.is_dir() ? "/" : "";
    page.append("<a href=\"");
    page.append(percent_escaped(entry.name()));
    page.append(slash).append("\">");
    append_html_escaped(page, entry.name());
    page.append(slash).append("</a>\n");
  }
  page.append("</pre>\n");
  return page;
}

}  // namespace detail
}  // namespace http
}  // namespace v1
}  // namespace embedfs

#endif  // EMBEDFS_HTTP_DETAIL_LISTING_HPP
