// Seeded properties of the target, range and header parsers, each against a naive model.
#include <algorithm>
#include <embedfs/http/detail/date.hpp>
#include <memory>
#include <random>

#include "support.hpp"

namespace {

namespace detail = embedfs::http::detail;
using words = std::vector<std::string>;

constexpr int rounds = 10000;

// Text in a block of its exact size, so that ASan sees a read past either end.
class exact_text {
 public:
  explicit exact_text(const std::string& text) : bytes_(text.begin(), text.end()) {}
  operator std::string_view() const { return {bytes_.data(), bytes_.size()}; }

 private:
  std::vector<char> bytes_;
};

class property : public testing::Test {
 protected:
  std::size_t below(std::size_t limit) { return random_() % limit; }
  const std::string& pick(const words& from) { return from[below(from.size())]; }

  // Mostly the given words, and now and then any byte.
  std::string jumble(const words& from, std::size_t most) {
    std::string text;
    for (std::size_t left = below(most + 1); left > 0; --left) {
      text += below(40) == 0 ? std::string(1, static_cast<char>(below(256))) : pick(from);
    }
    return text;
  }

  std::mt19937 random_{20240229};
};

TEST_F(property, target_is_decoded_once_and_cleaned) {
  const words names = {"a", "bc", ".", "..", "...", "", "%", "%2e", "é", "? #"};
  for (int round = 0; round < rounds; ++round) {
    std::string plain;
    words kept;
    for (std::size_t left = 1 + below(8); left > 0; --left) {
      const std::string& name = pick(names);
      plain += "/" + name;
      if (name == ".." && !kept.empty()) kept.pop_back();
      if (!name.empty() && name != "." && name != "..") kept.push_back(name);
    }
    std::string sent = "/";
    for (const char c : plain.substr(1)) {
      char escape[4];
      std::snprintf(escape, sizeof escape, below(2) ? "%%%02x" : "%%%02X", c & 0xff);
      sent += c == '%' || c == '?' || c == ' ' || below(3) == 0 ? escape : std::string(1, c);
    }
    std::string expected;
    for (const std::string& name : kept) expected += name + "/";

    const exact_text text(sent);
    detail::target parsed(text, "/");
    ASSERT_EQ(parsed.refusal(), 0) << sent;
    ASSERT_EQ(parsed.path(), kept.empty() ? "." : expected.substr(0, expected.size() - 1)) << sent;
    ASSERT_EQ(parsed.index_path(), expected + "index.html") << sent;
  }
}

TEST_F(property, no_target_leaves_the_files_and_no_redirect_leaves_the_site) {
  const words pieces = {"/",           "/",       "/",          "//",      "..",         ".",
                        "%2e",         "%2f",     "%5c",        "\\",      "%00",        "%0d%0a",
                        "%",           "?",       "#",          "docs",    "site",       ":",
                        "private.txt", "abc.txt", "index.html", "http://", "other.test", "%ff"};
  const file_server server = corpus_server();
  int redirects = 0;
  for (int round = 0; round < 3 * rounds; ++round) {
    const std::string target = (below(10) == 0 ? "" : "/") + jumble(pieces, 7);
    const response got = get(server, exact_text(target));
    ASSERT_LT(got.status(), 500) << target;
    ASSERT_EQ(got.body().str().find("outside the served"), std::string::npos) << target;
    if (got.status() != 301) continue;
    ++redirects;
    const std::string_view location = got.header("Location");
    ASSERT_NE(location.at(0), '/') << target;
    ASSERT_EQ(location.substr(0, location.find('?')).find_first_of(":\\#"), std::string::npos)
        << target;
    ASSERT_TRUE(std::none_of(location.begin(), location.end(), detail::is_control)) << target;
  }
  EXPECT_GT(redirects, 100);
}

TEST_F(property, ranges_give_the_bytes_that_they_name) {
  const file_server server = corpus_server();
  const std::string file = "abcdefghijklmnopqrstuvwxyz";
  for (int round = 0; round < rounds / 2; ++round) {
    std::string header = "bytes=";
    string_pairs expected;
    std::size_t total = 0;
    for (std::size_t left = 1 + below(4); left > 0; --left) {
      std::size_t first = below(32);
      std::size_t last = first + below(8);
      const std::size_t kind = below(6);
      header += (kind == 0 ? "" : std::to_string(first)) + "-";
      header += (kind == 1 ? "" : std::to_string(last)) + pick({",", " ,\t", ",,"});
      if (kind == 0) first = 26 - std::min<std::size_t>(last, 26);
      if (kind <= 1 || last > 25) last = 25;
      if (first > 25) continue;
      expected.emplace_back("bytes " + std::to_string(first) + "-" + std::to_string(last) + "/26",
                            file.substr(first, last - first + 1));
      total += last - first + 1;
    }
    const response got = get(server, "/abc.txt", {{"Range", header}});
    ASSERT_EQ(got.status(), expected.empty() ? 416 : total > 26 ? 200 : 206) << header;
    if (got.status() != 206) continue;
    const string_pairs single = {{std::string(got.header("Content-Range")), got.body().str()}};
    ASSERT_EQ(expected.size() == 1 ? single : parts_of(got), expected) << header;
  }
}

TEST_F(property, any_range_header_stays_inside_the_file) {
  const words pieces = {
      "-",         "-", ",", "0", "1", "7", " ", "+", "9223372036854775807", "18446744073709551615",
      "4294967296"};
  int partial = 0;
  for (int round = 0; round < 5 * rounds; ++round) {
    const std::string header = "bytes=" + jumble(pieces, 7);
    const std::size_t size = below(3) == 0 ? below(3) : below(2000000000);
    const detail::range_set ranges(exact_text(header), size);
    if (ranges.verdict() != detail::range_verdict::partial) continue;
    ++partial;
    std::size_t total = 0;
    for (const detail::byte_range range : ranges) {
      ASSERT_TRUE(range.start < size && range.size > 0 && range.size <= size - range.start)
          << header;
      total += range.size;
    }
    ASSERT_TRUE(total > 0 && total <= size) << header;
  }
  EXPECT_GT(partial, 100);
}

TEST_F(property, the_coding_sent_has_the_highest_weight) {
  const file_server server{embedded::site()};
  const words weights = {"0", "0.001", "0.25", "0.3", "1"};  // ascending
  for (int round = 0; round < rounds / 2; ++round) {
    words codings = {"gzip", "br", "zstd", "identity"};
    std::shuffle(codings.begin(), codings.end(), random_);
    codings.resize(below(5));
    std::string header;
    std::size_t highest = 0;
    words best = {"identity"};
    for (const std::string& coding : codings) {
      const std::size_t rank = below(weights.size());
      header += coding + pick({";q=", " ; Q="}) + weights[rank] + pick({",", ", deflate, "});
      if (rank > highest) best.clear();
      highest = std::max(highest, rank);
      if (rank == highest && rank > 0) best.push_back(coding);
    }
    const response got = get(server, "/", {{"Accept-Encoding", header}});
    const std::string_view coding = got.header("Content-Encoding");
    ASSERT_EQ(std::count(best.begin(), best.end(), coding.empty() ? "identity" : coding), 1)
        << header;
  }
}

TEST_F(property, any_headers_get_a_consistent_answer) {
  embedfs::http::options options;
  options.fallback = "index.html";
  const file_server server{embedded::site(), options};
  const words names = {"Accept",        "Accept-Encoding", "If-Match",
                       "If-None-Match", "If-Range",        "Range"};
  const words pieces = {",",    ";",  "q=",     "=",         "0",         "1",
                        ".",    "-",  "\"",     "W/",        "*",         " ",
                        "gzip", "x-", "bytes=", "bytes=1-5", "text/html", tag_of(get(server, "/"))};
  for (int round = 0; round < rounds; ++round) {
    const std::string values[] = {jumble(pieces, 6), jumble(pieces, 6), jumble(pieces, 3)};
    const exact_text texts[] = {exact_text(values[0]), exact_text(values[1]),
                                exact_text(values[2])};
    embedfs::http::request request("GET", below(4) == 0 ? "/missing" : "/");
    for (const exact_text& text : texts) request.add_header(pick(names), text);

    const response got = server.respond(request);
    ASSERT_LT(got.status(), 500);
    ASSERT_EQ(got.header("Content-Length"),
              got.status() == 304 ? "" : std::to_string(got.body().str().size()));
    if (got.status() == 304) {
      const std::string all = values[0] + values[1] + values[2];
      ASSERT_TRUE(all.find('*') != std::string::npos || all.find(tag_of(got)) != std::string::npos);
    }
  }
}

TEST_F(property, sniffing_stays_inside_the_file) {
  const words pieces = {"<",
                        "html",
                        " ",
                        "RIFF",
                        "ftyp",
                        "mp4",
                        std::string("\0\0\0\x10", 4),
                        std::string(1, '\0'),
                        "\xfe\xff",
                        "!--",
                        "<?xml"};
  for (int round = 0; round < rounds; ++round) {
    ASSERT_NE(detail::sniff(exact_text(jumble(pieces, 8))).find('/'), std::string::npos);
  }
}

TEST(http_tables, every_known_extension_is_found) {
  for (const detail::known_type& known : detail::known_types) {
    EXPECT_EQ(detail::type_by_name("a." + std::string(known.extension), {}), known.type);
  }
}

TEST(http_tables, dates_have_the_fixed_form) {
  EXPECT_EQ(detail::format_date(784111777).view(), "Sun, 06 Nov 1994 08:49:37 GMT");
  EXPECT_EQ(detail::format_date(1735689599).view(), "Tue, 31 Dec 2024 23:59:59 GMT");
}

}  // namespace
