// Accept and Accept-Encoding, with their weights (RFC 9110, 12.4 and 12.5).
#ifndef EMBEDFS_HTTP_DETAIL_NEGOTIATE_HPP
#define EMBEDFS_HTTP_DETAIL_NEGOTIATE_HPP

#include <cstddef>
#include <string_view>

#include "../../entry.hpp"
#include "../request.hpp"
#include "text.hpp"

namespace embedfs {
inline namespace v1 {
namespace http {
namespace detail {

inline constexpr int unlisted = -1;

// A q-value in thousandths. A malformed one is 0: what a client may not want is not sent.
constexpr int parse_weight(std::string_view text) noexcept {
  int weight = take_prefix(text, "1") ? 1000 : 0;
  if (weight == 0) take_prefix(text, "0");
  if (!text.empty() && !take_prefix(text, ".")) return 0;
  int unit = 100;
  for (const char c : text) {
    if (!is_digit(c)) return 0;
    weight += (c - '0') * unit;
    unit /= 10;
  }
  return weight <= 1000 ? weight : 0;
}

struct preference {
  std::string_view name;
  int weight;
};

// Takes an item such as "gzip;q=0.5" from the front of a list.
constexpr preference take_preference(std::string_view& list) noexcept {
  std::string_view item = take_item(list, ',');
  preference taken{take_item(item, ';'), 1000};
  while (!item.empty()) {
    std::string_view parameter = take_item(item, ';');
    if (equal_ignoring_case(take_item(parameter, '='), "q")) {
      taken.weight = parse_weight(trim(parameter));
    }
  }
  return taken;
}

// A script, an image or a fetch() does not name text/html, so it is never taken for a page.
inline bool is_navigation(const request& asked) noexcept {
  if (asked[field::sec_fetch_mode] == "navigate") return true;
  for (std::string_view list = asked[field::accept]; !list.empty();) {
    const preference type = take_preference(list);
    if (equal_ignoring_case(type.name, "text/html")) return type.weight > 0;
  }
  return false;
}

// In the order of embedfs::encoding.
EMBEDFS_LOCAL inline constexpr std::string_view coding_names[] = {"gzip", "br", "zstd"};
inline constexpr std::size_t coding_count = sizeof coding_names / sizeof coding_names[0];

struct coding_weights {
  int of[coding_count] = {unlisted, unlisted, unlisted};
  int identity = unlisted;

  constexpr explicit coding_weights(std::string_view list) noexcept {
    int others = unlisted;
    while (!list.empty()) {
      preference coding = take_preference(list);
      take_prefix_ignoring_case(coding.name, "x-");  // x-gzip is an old name for gzip
      if (coding.name == "*") others = coding.weight;
      if (equal_ignoring_case(coding.name, "identity")) identity = coding.weight;
      for (std::size_t i = 0; i < coding_count; ++i) {
        if (equal_ignoring_case(coding.name, coding_names[i])) of[i] = coding.weight;
      }
    }
    if (identity == unlisted) identity = others;
    for (int& weight : of) {
      if (weight == unlisted) weight = others;
    }
  }
};

// The form in which a file is sent.
struct form {
  std::string_view coding;  // empty for the plain bytes
  std::string_view encoded;
  bool varies = false;  // another Accept-Encoding could get another form
};

// The stored form of the highest weight, and of those the smallest. With none acceptable the plain
// bytes are sent, even to a client that ruled them out: RFC 9110 allows that in place of a 406.
template <class Entry>
form choose_form(const Entry& file, std::string_view accept_encoding, bool prefer_plain) {
  form best;
  std::string_view stored[coding_count];
  for (std::size_t i = 0; i < coding_count; ++i) {
    stored[i] = file.encoded(static_cast<encoding>(i));
    best.varies = best.varies || !stored[i].empty();
  }
  if (!best.varies) return best;

  const coding_weights weights(accept_encoding);
  if (prefer_plain && weights.identity != 0) return best;
  int best_weight = weights.identity;
  for (std::size_t i = 0; i < coding_count; ++i) {
    const int weight = weights.of[i];
    if (stored[i].empty() || weight <= 0 || weight < best_weight) continue;
    if (weight > best_weight || best.coding.empty() || stored[i].size() < best.encoded.size()) {
      best = {coding_names[i], stored[i], true};
      best_weight = weight;
    }
  }
  return best;
}

}  // namespace detail
}  // namespace http
}  // namespace v1
}  // namespace embedfs

#endif  // EMBEDFS_HTTP_DETAIL_NEGOTIATE_HPP
