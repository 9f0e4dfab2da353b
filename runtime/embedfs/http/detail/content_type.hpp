// Content types by extension.
#ifndef EMBEDFS_HTTP_DETAIL_CONTENT_TYPE_HPP
#define EMBEDFS_HTTP_DETAIL_CONTENT_TYPE_HPP

#include <algorithm>
#include <cstddef>
#include <string_view>
#include <vector>

#include "../options.hpp"
#include "text.hpp"

namespace embedfs {
inline namespace v1 {
namespace http {
namespace detail {

EMBEDFS_LOCAL inline constexpr std::string_view html_type = "text/html; charset=utf-8";
EMBEDFS_LOCAL inline constexpr std::string_view text_type = "text/plain; charset=utf-8";
EMBEDFS_LOCAL inline constexpr std::string_view xml_type = "text/xml; charset=utf-8";
EMBEDFS_LOCAL inline constexpr std::string_view binary_type = "application/octet-stream";

struct known_type {
  std::string_view extension;
  std::string_view type;
};

// Sorted. The machine's own MIME files are never read, so a binary answers alike everywhere.
EMBEDFS_LOCAL inline constexpr known_type known_types[] = {
    {"aac", "audio/aac"},
    {"ai", "application/postscript"},
    {"apk", "application/vnd.android.package-archive"},
    {"apng", "image/apng"},
    {"atom", "application/atom+xml"},
    {"avif", "image/avif"},
    {"bin", binary_type},
    {"bmp", "image/bmp"},
    {"cjs", "text/javascript; charset=utf-8"},
    {"com", binary_type},
    {"css", "text/css; charset=utf-8"},
    {"csv", "text/csv; charset=utf-8"},
    {"doc", "application/msword"},
    {"docx", "application/vnd.openxmlformats-officedocument.wordprocessingml.document"},
    {"ehtml", html_type},
    {"eml", "message/rfc822"},
    {"eot", "application/vnd.ms-fontobject"},
    {"eps", "application/postscript"},
    {"epub", "application/epub+zip"},
    {"exe", binary_type},
    {"flac", "audio/flac"},
    {"geojson", "application/geo+json"},
    {"gif", "image/gif"},
    {"glb", "model/gltf-binary"},
    {"gltf", "model/gltf+json"},
    {"gz", "application/gzip"},
    {"heic", "image/heic"},
    {"htm", html_type},
    {"html", html_type},
    {"ico", "image/vnd.microsoft.icon"},
    {"ics", "text/calendar; charset=utf-8"},
    {"jfif", "image/jpeg"},
    {"jpeg", "image/jpeg"},
    {"jpg", "image/jpeg"},
    {"js", "text/javascript; charset=utf-8"},
    {"json", "application/json"},
    {"jsonld", "application/ld+json"},
    {"jxl", "image/jxl"},
    {"ktx2", "image/ktx2"},
    {"m3u8", "application/vnd.apple.mpegurl"},
    {"m4a", "audio/mp4"},
    {"m4s", "video/iso.segment"},
    {"m4v", "video/mp4"},
    {"map", "application/json"},
    {"mjs", "text/javascript; charset=utf-8"},
    {"mkv", "video/matroska"},
    {"mov", "video/quicktime"},
    {"mp3", "audio/mpeg"},
    {"mp4", "video/mp4"},
    {"mpd", "application/dash+xml"},
    {"mpeg", "video/mpeg"},
    {"mpg", "video/mpeg"},
    {"oga", "audio/ogg"},
    {"ogg", "audio/ogg"},
    {"ogv", "video/ogg"},
    {"opus", "audio/ogg"},
    {"otf", "font/otf"},
    {"pdf", "application/pdf"},
    {"pjp", "image/jpeg"},
    {"pjpeg", "image/jpeg"},
    {"png", "image/png"},
    {"ppt", "application/vnd.ms-powerpoint"},
    {"pptx", "application/vnd.openxmlformats-officedocument.presentationml.presentation"},
    {"ps", "application/postscript"},
    {"rdf", "application/rdf+xml"},
    {"rss", "application/rss+xml"},
    {"rtf", "application/rtf"},
    {"shtml", html_type},
    {"svg", "image/svg+xml"},
    {"tar", "application/x-tar"},
    {"text", text_type},
    {"tif", "image/tiff"},
    {"tiff", "image/tiff"},
    {"ttc", "font/collection"},
    {"ttf", "font/ttf"},
    {"txt", text_type},
    {"vtt", "text/vtt; charset=utf-8"},
    {"wasm", "application/wasm"},
    {"wav", "audio/wav"},
    {"weba", "audio/webm"},
    {"webm", "video/webm"},
    {"webmanifest", "application/manifest+json"},
    {"webp", "image/webp"},
    {"woff", "font/woff"},
    {"woff2", "font/woff2"},
    {"xbl", xml_type},
    {"xbm", "image/x-xbitmap"},
    {"xht", "application/xhtml+xml"},
    {"xhtml", "application/xhtml+xml"},
    {"xls", "application/vnd.ms-excel"},
    {"xlsx", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"},
    {"xml", xml_type},
    {"xsl", xml_type},
    {"zip", "application/zip"},
    {"zst", "application/zstd"},
};

// Empty if the name does not tell.
inline std::string_view type_by_name(std::string_view name,
                                     const std::vector<content_type>& custom) noexcept {
  for (const content_type& rule : custom) {
    const std::size_t size = rule.extension.size();
    if (size <= name.size() &&
        equal_ignoring_case(name.substr(name.size() - size), rule.extension)) {
      return rule.type;
    }
  }
  char letters[16];
  const std::size_t dot = name.rfind('.');
  if (dot == npos || name.size() - dot > sizeof letters) return {};
  std::size_t size = 0;
  for (const char c : name.substr(dot + 1)) letters[size++] = lower(c);
  const std::string_view extension(letters, size);
  const known_type* found = std::partition_point(
      std::begin(known_types), std::end(known_types),
      [extension](const known_type& known) { return known.extension < extension; });
  return found != std::end(known_types) && found->extension == extension ? found->type : "";
}

}  // namespace detail
}  // namespace http
}  // namespace v1
}  // namespace embedfs

#endif  // EMBEDFS_HTTP_DETAIL_CONTENT_TYPE_HPP
