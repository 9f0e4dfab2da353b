// Entity tags and the conditions on them (RFC 9110, 8.8.3 and 13).
#ifndef EMBEDFS_HTTP_DETAIL_CONDITIONAL_HPP
#define EMBEDFS_HTTP_DETAIL_CONDITIONAL_HPP

#include <cstddef>
#include <string_view>

#include "../../entry.hpp"
#include "../request.hpp"
#include "../response.hpp"
#include "text.hpp"

namespace embedfs {
inline namespace v1 {
namespace http {
namespace detail {

// 128 bits of the hash, as hex.
inline short_text<32> fingerprint(const digest& hash) noexcept {
  char hex[2 * digest::size()];
  hash.to_hex(hex);
  return short_text<32>() << std::string_view(hex, sizeof hex);
}

// Another version of a compressor may encode the same file differently, so an encoded form's tag
// also holds its size.
inline entity_tag make_tag(const digest& hash, std::string_view coding = {},
                           std::size_t encoded_size = 0) noexcept {
  entity_tag tag;
  tag << "\"" << fingerprint(hash).view();
  if (!coding.empty()) tag << "-" << coding << "-" << encoded_size;
  return tag << "\"";
}

enum class comparison : unsigned char { strong, weak };

// Whether the list holds `tag` or "*". Tags may hold commas, so it cannot simply be split.
constexpr bool lists_tag(std::string_view list, std::string_view tag, comparison how) noexcept {
  for (;;) {
    skip_any_of(list, ", \t");
    if (take_prefix(list, "*")) return true;
    const bool weak = take_prefix(list, "W/");
    const std::size_t close = list.find('"', 1);
    if (close == npos || list[0] != '"') return false;
    if (list.substr(0, close + 1) == tag && (!weak || how == comparison::weak)) return true;
    list.remove_prefix(close + 1);
  }
}

// 412, 304, or 0 to go on. Files have no dates, so the conditions on dates do not apply.
inline int failed_precondition(const request& asked, std::string_view tag) noexcept {
  const std::string_view required = asked[field::if_match];
  if (!required.empty() && !lists_tag(required, tag, comparison::strong)) return 412;
  return lists_tag(asked[field::if_none_match], tag, comparison::weak) ? 304 : 0;
}

// The Range header, or nothing if its If-Range is about some other version.
inline std::string_view range_for(const request& asked, std::string_view tag) noexcept {
  const std::string_view condition = asked[field::if_range];
  return condition.empty() || condition == tag ? asked[field::range] : std::string_view();
}

}  // namespace detail
}  // namespace http
}  // namespace v1
}  // namespace embedfs

#endif  // EMBEDFS_HTTP_DETAIL_CONDITIONAL_HPP
