// Content types by the first bytes, after the WHATWG MIME Sniffing standard, as Go reads it.
#ifndef EMBEDFS_HTTP_DETAIL_SNIFF_HPP
#define EMBEDFS_HTTP_DETAIL_SNIFF_HPP

#include <cstddef>
#include <string_view>

#include "content_type.hpp"
#include "text.hpp"

namespace embedfs {
inline namespace v1 {
namespace http {
namespace detail {

EMBEDFS_LOCAL inline constexpr std::size_t sniffed_bytes = 512;

struct signature {
  // Takes the literal whole, since some hold NULs.
  template <std::size_t Size>
  constexpr signature(const char (&bytes)[Size], std::string_view content_type) noexcept
      : pattern(bytes, Size - 1), type(content_type) {}

  [[nodiscard]] constexpr bool starts(std::string_view bytes) const noexcept {
    if (bytes.size() < pattern.size()) return false;
    for (std::size_t i = 0; i < pattern.size(); ++i) {
      if (pattern[i] != '*' && pattern[i] != bytes[i]) return false;
    }
    return true;
  }

  std::string_view pattern;  // a star is any one byte
  std::string_view type;
};

EMBEDFS_LOCAL inline constexpr signature signatures[] = {
    {"%PDF-", "application/pdf"},
    {"%!PS-Adobe-", "application/postscript"},
    {"\xfe\xff**", "text/plain; charset=utf-16be"},
    {"\xff\xfe**", "text/plain; charset=utf-16le"},
    {"\xef\xbb\xbf*", text_type},
    {"\0\0\1\0", "image/x-icon"},
    {"\0\0\2\0", "image/x-icon"},
    {"BM", "image/bmp"},
    {"GIF87a", "image/gif"},
    {"GIF89a", "image/gif"},
    {"RIFF****WEBPVP", "image/webp"},
    {"\x89PNG\r\n\x1a\n", "image/png"},
    {"\xff\xd8\xff", "image/jpeg"},
    {"FORM****AIFF", "audio/aiff"},
    {"ID3", "audio/mpeg"},
    {"OggS\0", "application/ogg"},
    {"MThd\0\0\0\6", "audio/midi"},
    {"RIFF****AVI ", "video/avi"},
    {"RIFF****WAVE", "audio/wave"},
    {"\x1a\x45\xdf\xa3", "video/webm"},
    {"**********************************LP", "application/vnd.ms-fontobject"},
    {"\0\1\0\0", "font/ttf"},
    {"OTTO", "font/otf"},
    {"ttcf", "font/collection"},
    {"wOFF", "font/woff"},
    {"wOF2", "font/woff2"},
    {"\x1f\x8b\x08", "application/x-gzip"},
    {"PK\3\4", "application/zip"},
    {"Rar!\x1a\7\0", "application/x-rar-compressed"},
    {"Rar!\x1a\7\1\0", "application/x-rar-compressed"},
    {"\0asm", "application/wasm"},
};

constexpr bool starts_as_html(std::string_view text) noexcept {
  std::string_view tags =
      "!doctype html,html,head,script,iframe,h1,div,font,table,a,style,title,b,body,br,p,!--";
  if (!take_prefix(text, "<")) return false;
  while (!tags.empty()) {
    std::string_view rest = text;
    if (take_prefix_ignoring_case(rest, take_item(tags, ',')) &&
        (take_prefix(rest, " ") || take_prefix(rest, ">"))) {
      return true;
    }
  }
  return false;
}

// An "ftyp" box: its size, its name, a brand, a version, then more brands.
constexpr bool starts_as_mp4(std::string_view bytes) noexcept {
  if (bytes.size() < 12 || bytes.substr(4, 4) != "ftyp") return false;
  std::size_t box = 0;
  for (const char c : bytes.substr(0, 4)) box = box << 8 | static_cast<unsigned char>(c);
  if (box > bytes.size() || box % 4 != 0) return false;
  for (std::size_t at = 8; at < box; at += 4) {
    if (at != 12 && bytes.substr(at, 3) == "mp4") return true;
  }
  return false;
}

constexpr std::string_view sniff(std::string_view bytes) noexcept {
  bytes = bytes.substr(0, sniffed_bytes);
  std::string_view text = bytes;
  skip_any_of(text, " \t\n\f\r");
  if (starts_as_html(text)) return html_type;
  if (take_prefix(text, "<?xml")) return xml_type;
  if (starts_as_mp4(bytes)) return "video/mp4";
  for (const signature& known : signatures) {
    if (known.starts(bytes)) return known.type;
  }
  for (const char c : bytes) {
    if (is_control(c) && !is_one_of(c, "\t\n\f\r\x1b\x7f")) return binary_type;
  }
  return text_type;
}

}  // namespace detail
}  // namespace http
}  // namespace v1
}  // namespace embedfs

#endif  // EMBEDFS_HTTP_DETAIL_SNIFF_HPP
