// glob() against a matcher that shares nothing with it: patterns are made as trees, and the
// matcher tries every way through the tree without ever seeing the pattern's text.
#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "corpus.embed.hpp"
#include "names.embed.hpp"
#include "support.hpp"

namespace {

using support::paths;
using support::strings;

struct term {
  std::string spelling;
  strings letters;  // each one code point
  bool negated;
};

const term terms[] = {
    {"*", {}, true},
    {"*", {}, true},
    {"*", {}, true},
    {"?", {}, true},
    {"a", {"a"}, false},
    {"a", {"a"}, false},
    {"b", {"b"}, false},
    {"é", {"é"}, false},
    {".", {"."}, false},
    {"\\a", {"a"}, false},
    {"\\*", {"*"}, false},
    {"[ab]", {"a", "b"}, false},
    {"[!a]", {"a"}, true},
    {"[^é.]", {"é", "."}, true},
    {"[*]", {"*"}, false},
    {"[é-世]", {"é", "世"}, false},
    {"[\\*-.]", {"*", "."}, false},
};

using element = std::vector<const term*>;  // empty for **

strings letters_of(std::string_view name) {
  strings letters;
  for (const char byte : name) {
    if ((byte & 0xc0) != 0x80) letters.emplace_back();
    letters.back() += byte;
  }
  return letters;
}

bool name_matches(const element& pattern, std::size_t p, const strings& name, std::size_t n) {
  if (p == pattern.size()) return n == name.size();
  const term& next = *pattern[p];
  if (next.spelling == "*") {
    return name_matches(pattern, p + 1, name, n) ||
           (n < name.size() && name_matches(pattern, p, name, n + 1));
  }
  return n < name.size() &&
         (std::count(next.letters.begin(), next.letters.end(), name[n]) != 0) != next.negated &&
         name_matches(pattern, p + 1, name, n + 1);
}

bool path_matches(const std::vector<element>& pattern, std::size_t p,
                  const std::vector<strings>& path, std::size_t n) {
  if (p == pattern.size() || n == path.size()) return p == pattern.size() && n == path.size();
  if (!pattern[p].empty()) {
    return name_matches(pattern[p], 0, path[n], 0) && path_matches(pattern, p + 1, path, n + 1);
  }
  return p + 1 == pattern.size() || path_matches(pattern, p + 1, path, n) ||
         path_matches(pattern, p, path, n + 1);
}

std::string spell(const element& parts) {
  std::string text;
  for (const term* part : parts) text += part->spelling;
  return parts.empty() ? "**" : text;
}

element random_element(std::mt19937& random) {
  element parts;
  if (random() % 5 == 0) return parts;
  do {
    parts.resize(1 + random() % 3);
    for (const term*& part : parts) part = &terms[random() % std::size(terms)];
  } while (spell(parts) == "**" || spell(parts) == "." || spell(parts) == "..");
  return parts;
}

TEST(glob, agrees_with_an_exhaustive_matcher) {
  const embedfs::fs files = embedded::names().sub("tree").value();
  std::vector<std::pair<std::string, std::vector<strings>>> everything;
  for (const std::string& path : paths(files.walk())) {
    if (path == ".") continue;
    everything.push_back({path, {}});
    std::istringstream names(path);
    for (std::string name; std::getline(names, name, '/');)
      everything.back().second.push_back(letters_of(name));
  }
  std::mt19937 random(1);
  int fruitful = 0;
  for (int round = 0; round < 2000; ++round) {
    std::vector<element> pattern(1 + random() % 4);
    std::string text;
    for (element& each : pattern)
      text += (text.empty() ? "" : "/") + spell(each = random_element(random));
    strings expected;
    for (const auto& [path, letters] : everything) {
      if (path_matches(pattern, 0, letters, 0)) expected.push_back(path);
    }
    ASSERT_EQ(paths(files.glob(text)), expected) << text;
    fruitful += expected.empty() ? 0 : 1;
  }
  EXPECT_GT(fruitful, 400);
}

TEST(glob, any_bytes_give_existing_paths_or_a_syntax_error) {
  const std::string_view alphabet("ab*?[]^!-\\/.\0\xc3\xa9\xff", 16);
  std::mt19937 random(2);
  for (int round = 0; round < 5000; ++round) {
    std::vector<char> pattern(random() % 9);  // has no NUL after it to hide an overrun
    for (char& byte : pattern) byte = alphabet[random() % alphabet.size()];
    const auto found = embedded::corpus().glob({pattern.data(), pattern.size()});
    ASSERT_EQ(support::outcome(found), found ? "ok" : "syntax error in pattern");
    for (const auto& entry : found.value_or(embedfs::glob_range())) {
      ASSERT_TRUE(embedded::corpus().exists(entry.path()));
    }
  }
}

// A backtracking matcher would need some 10^16 steps for each of these.
TEST(glob, never_takes_exponential_time) {
  std::string stars;
  std::string levels;
  for (int i = 0; i < 30; ++i) stars += "*a", levels += "**/a/";
  const embedfs::fs files = embedded::names().sub("hard").value();
  EXPECT_EQ(paths(files.glob(stars + "*[b]")).size(), 0U);
  EXPECT_EQ(paths(files.glob(stars + "*[a]")).size(), 1U);
  EXPECT_EQ(paths(files.glob(levels + "**/b")).size(), 0U);
  EXPECT_EQ(paths(files.glob(levels + "**/end")).size(), 1U);
}

TEST(glob, a_trailing_double_star_is_everything_below) {
  EXPECT_EQ(paths(embedded::corpus().glob("docs/api/**")),
            (strings{"docs/api/v1.md", "docs/api/v2.md"}));
  EXPECT_EQ(paths(embedded::corpus().glob("hello.txt/**")), strings{});
}

}  // namespace
