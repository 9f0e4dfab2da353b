// Which stored form is sent, and what a compressed file costs to send plain.
#include <algorithm>
#include <cstdint>
#include <embedfs/overlay.hpp>

#include "packed.embed.hpp"

#include "support.hpp"

namespace {

TEST(encodings, follow_the_weights) {
  const string_pairs cases = {
      {"", ""},
      {"gzip", "gzip"},
      {"X-GZIP", "gzip"},
      {"deflate, zstd", "zstd"},
      {"gzip;q=0", ""},
      {"gzip ; Q=0.001", "gzip"},
      {"br;q=0.5, gzip;q=0.51", "gzip"},
      {"gzip;q=0.5, identity", ""},
      {"gzip, identity", "gzip"},
      {"gzip;q=0.5, *;q=0.9, br;q=0", "zstd"},
      {"*;q=0", ""},
      {"gzip;q=2, br;q=x", ""},
      {"gzipped", ""},
  };
  const file_server server{embedded::site()};
  for (const auto& [accepted, coding] : cases) {
    const response got = get(server, script, {{"Accept-Encoding", accepted}});
    EXPECT_EQ(got.header("Content-Encoding"), coding) << accepted;
    EXPECT_EQ(got.header("Vary"), "Accept-Encoding");
    EXPECT_EQ(got.header("Content-Type"), "text/javascript; charset=utf-8");
  }
}

TEST(encodings, each_has_its_own_bytes_and_tag_and_the_smallest_wins_a_tie) {
  const file_server server{embedded::site()};
  std::string earlier_tags = tag_of(get(server, script));
  std::size_t smallest = SIZE_MAX;
  for (const auto& [name, form] : {std::pair("gzip", encoding::gzip), std::pair("br", encoding::br),
                                   std::pair("zstd", encoding::zstd)}) {
    const response got =
        get(server, script, {{"Accept-Encoding", name}, {"If-None-Match", earlier_tags}});
    EXPECT_EQ(got.status(), 200);
    EXPECT_EQ(got.body().from(0).data(), script_in(embedded::site()).encoded(form).data());
    earlier_tags += ", " + tag_of(got);
    smallest = std::min(smallest, got.body().size());
  }
  EXPECT_EQ(get(server, script, {{"Accept-Encoding", "gzip, br, zstd"}}).body().size(), smallest);
}

TEST(encodings, a_file_with_one_form_does_not_vary) {
  const response got =
      get(file_server{embedded::site()}, "/folder/tiny.txt", {{"Accept-Encoding", "*"}});
  EXPECT_EQ(got.header("Vary"), "");
  EXPECT_EQ(got.header("Content-Encoding"), "");
}

TEST(encodings, ranges_are_of_the_plain_bytes_unless_resuming) {
  const file_server server{embedded::site()};
  string_pairs headers = {{"Accept-Encoding", "gzip"}};
  const response whole = get(server, script, headers);
  headers.emplace_back("Range", "bytes=0-3");
  EXPECT_EQ(get(server, script, headers).body().str(), "<!--");
  headers.emplace_back("If-Range", tag_of(get(server, script)));
  EXPECT_EQ(get(server, script, headers).body().str(), "<!--");
  headers[2].second = tag_of(whole);
  EXPECT_EQ(get(server, script, headers).body().str(), whole.body().str().substr(0, 4));
  headers[1].second = "bytes=0-1,3-4";
  EXPECT_EQ(get(server, script, headers).body().str(), whole.body().str());
}

// The packed set's real image, with a codec that counts its calls. It has no way to expand a file
// for good.
class counted_expansion : public testing::Test {
 protected:
  static inline int expansions = 0;
  static inline std::errc outcome{};

  void SetUp() override { expansions = 0, outcome = {}; }

  static embedfs::fs files() {
    static constexpr embedfs::detail::expander counting{
        nullptr, [](embedfs::detail::image, std::uint32_t, char*) noexcept {
          return ++expansions, outcome;
        }};
    return embedfs::detail::access::mount(embedfs::detail::access::header(embedded::packed()),
                                          &counting);
  }

  const file_server server_{files()};
};

TEST_F(counted_expansion, is_only_for_a_client_that_needs_the_plain_bytes) {
  EXPECT_EQ(get(server_, script, {{"Accept-Encoding", "gzip"}}).body().from(0).data(),
            script_in(embedded::packed()).encoded(encoding::gzip).data());
  EXPECT_EQ(get(server_, script, {{"If-None-Match", "*"}}).status(), 304);
  EXPECT_EQ(get(server_, script, {}, "HEAD").status(), 200);
  EXPECT_EQ(get(server_, script, {{"Range", "bytes=1-2,4-5"}}, "HEAD").status(), 206);
  EXPECT_EQ(expansions, 0);
}

TEST_F(counted_expansion, of_a_small_file_happens_once) {
  EXPECT_EQ(get(server_, script).status(), 200);
  EXPECT_EQ(get(server_, script, {{"Range", "bytes=1-2,4-5"}}).status(), 206);
  EXPECT_EQ(expansions, 1);
}

TEST_F(counted_expansion, that_fails_is_a_500_and_is_tried_again) {
  outcome = std::errc::not_enough_memory;
  EXPECT_EQ(get(server_, script, {{"Range", "bytes=1-2"}}).status(), 500);
  outcome = {};
  EXPECT_EQ(get(server_, script).status(), 200);
  EXPECT_EQ(expansions, 2);
}

TEST_F(counted_expansion, is_the_same_under_an_overlay) {
  EXPECT_EQ(get(file_server{embedfs::overlay::in_memory(files())}, script).status(), 200);
  EXPECT_EQ(expansions, 1);
}

class buffers : public testing::Test {
 protected:
  using cache = embedfs::http::detail::buffer_cache;

  // Fills are noted in filled_.
  embedfs::http::body use(char key, std::size_t size, cache::keep wish = cache::keep::yes) {
    const auto fill = [&](char*) { return filled_ += key, embedfs::result<void>(); };
    return cache_.get(std::string(1, key), size, wish, fill).value();
  }

  cache cache_;
  std::string filled_;
};

TEST_F(buffers, the_least_recently_used_goes_first) {
  for (const char key : std::string("abacab")) use(key, cache::capacity / 2);
  EXPECT_EQ(filled_, "abcb");
}

TEST_F(buffers, one_in_use_is_still_found_after_many_have_gone) {
  const embedfs::http::body held = use('a', 1, cache::keep::no);
  for (char key = 'b'; key <= 'z'; ++key) use(key, 1, cache::keep::no);
  EXPECT_EQ(use('a', 1, cache::keep::no).from(0).data(), held.from(0).data());
}

TEST_F(buffers, one_that_is_not_kept_is_shared_while_it_is_in_use) {
  {
    const embedfs::http::body large = use('a', cache::capacity + 1);
    const embedfs::http::body unwanted = use('b', 1, cache::keep::no);
    EXPECT_EQ(use('a', cache::capacity + 1).from(0).data(), large.from(0).data());
    EXPECT_EQ(use('b', 1, cache::keep::no).from(0).data(), unwanted.from(0).data());
  }
  use('a', cache::capacity + 1);
  use('b', 1, cache::keep::no);
  EXPECT_EQ(filled_, "abab");
}

TEST(encodings, compressed_set_answers_like_a_plain_one) {
  const file_server server{embedded::packed()};
  EXPECT_EQ(get(server, script, {{"Accept-Encoding", "br"}}).body().str(),
            site_file(script.substr(1)));
  const response sniffed = get(server, "/unnamed", {{"Accept-Encoding", "gzip"}});
  EXPECT_EQ(sniffed.header("Content-Type"), "text/html; charset=utf-8");
  EXPECT_EQ(sniffed.header("Content-Encoding"), "gzip");
}

}  // namespace
