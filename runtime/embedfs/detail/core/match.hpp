// Glob patterns. Only the latest star is ever retried, so time is at most pattern x text.
#ifndef EMBEDFS_DETAIL_CORE_MATCH_HPP
#define EMBEDFS_DETAIL_CORE_MATCH_HPP

#include <string_view>

#include "path.hpp"

namespace embedfs {
inline namespace v1 {
namespace detail {

enum class verdict : unsigned char { no, yes, malformed };

// Takes one end of a range in a class; bad_code_point if there is none.
constexpr char32_t take_class_member(std::string_view& pattern) noexcept {
  if (pattern.empty() || pattern[0] == '-' || pattern[0] == ']') return bad_code_point;
  if (pattern[0] == '\\') pattern.remove_prefix(1);
  return pattern.empty() ? bad_code_point : take_code_point(pattern);
}

constexpr bool take_if(std::string_view& text, char wanted) noexcept {
  if (text.empty() || text[0] != wanted) return false;
  text.remove_prefix(1);
  return true;
}

// Takes a `?`, class, escape or plain character from a non-empty `pattern`, and tests `point`.
constexpr verdict take_term(std::string_view& pattern, char32_t point) noexcept {
  if (take_if(pattern, '?')) return verdict::yes;
  if (!take_if(pattern, '[')) {
    if (take_if(pattern, '\\') && pattern.empty()) return verdict::malformed;
    return take_code_point(pattern) == point ? verdict::yes : verdict::no;
  }
  const bool negated = take_if(pattern, '^') || take_if(pattern, '!');
  bool inside = false;
  do {
    const char32_t low = take_class_member(pattern);
    const char32_t high = take_if(pattern, '-') ? take_class_member(pattern) : low;
    if (low == bad_code_point || high == bad_code_point) return verdict::malformed;
    inside = inside || (low <= point && point <= high);
  } while (!take_if(pattern, ']'));
  return inside != negated ? verdict::yes : verdict::no;
}

constexpr bool valid_pattern(std::string_view pattern) noexcept {
  while (!pattern.empty()) {
    for (std::string_view element = take_element(pattern); !element.empty();) {
      if (take_term(element, 0) == verdict::malformed) return false;
    }
  }
  return true;
}

constexpr bool is_literal(std::string_view pattern) noexcept {
  for (const char c : pattern) {
    if (c == '*' || c == '?' || c == '[' || c == '\\') return false;
  }
  return true;
}

// Matches one name against one element of a valid pattern.
constexpr bool match_name(std::string_view pattern, std::string_view name) noexcept {
  std::string_view after_star;
  std::string_view retry;
  while (!name.empty()) {
    if (take_if(pattern, '*')) {
      // "*" and "*.ext" are most patterns, and need no search.
      if (is_literal(pattern)) {
        return name.size() >= pattern.size() &&
               std::string_view(name.data() + name.size() - pattern.size(), pattern.size()) ==
                   pattern;
      }
      after_star = pattern;
      retry = name;
    } else if (pattern.empty() || take_term(pattern, take_code_point(name)) != verdict::yes) {
      if (retry.empty()) return false;
      take_code_point(retry);
      pattern = after_star;
      name = retry;
    }
  }
  while (take_if(pattern, '*')) {
  }
  return pattern.empty();
}

struct path_match {
  bool whole;   // the path matches
  bool deeper;  // a path below it might
};

// Matches a path against a valid pattern. A `**` element stands for any number of directories or,
// at the end, for everything below.
constexpr path_match match_path(std::string_view pattern, std::string_view path) noexcept {
  std::string_view after_stars;
  std::string_view retry;
  while (!path.empty()) {
    const std::string_view element = take_element(pattern);
    if (element == "**") {
      if (pattern.empty()) return {true, true};
      after_stars = pattern;
      retry = path;
    } else if (element.empty() || !match_name(element, take_element(path))) {
      if (retry.empty()) return {false, false};
      take_element(retry);
      pattern = after_stars;
      path = retry;
    }
  }
  return {pattern.empty(), !pattern.empty() || !after_stars.empty()};
}

}  // namespace detail
}  // namespace v1
}  // namespace embedfs

#endif  // EMBEDFS_DETAIL_CORE_MATCH_HPP
