// The promises of <embedfs/fs.hpp> that fs.json cannot state.
#include <gtest/gtest.h>

#include <array>
#include <embedfs/detail/disk/sha256.hpp>
#include <memory>
#include <type_traits>

#include "corpus.embed.hpp"
#include "limits.hpp"
#include "names.embed.hpp"
#include "paged.embed.hpp"
#include "support.hpp"
#include "texts_gzip.embed.hpp"

namespace {

using embedded::corpus;
using support::outcome;
using support::paths;
using support::strings;
using support::text;

static_assert(std::is_trivially_copyable_v<embedfs::fs>);
static_assert(std::is_trivially_copyable_v<embedfs::entry>);
static_assert(noexcept(std::declval<embedfs::fs>().read_file(std::string_view())));

// Runs before every ordinary initialiser, the generated sources' included.
struct early_reader {
  std::string_view plain = corpus().read_file("hello.txt").value();
  std::string_view expanded = embedded::texts_gzip().read_file("early.txt").value();

  ~early_reader() {
    if (embedded::texts_gzip().read_file("early.txt").value() != expanded) std::abort();
  }
};
[[gnu::init_priority(101)]] const early_reader early;

TEST(core, works_from_static_initialisers_and_destructors) {
  EXPECT_EQ(early.plain, "hello, world\n");
  EXPECT_EQ(early.expanded.substr(0, 11), "early early");
}

TEST(core, lookup_does_not_allocate) {
  ASSERT_EQ(
      support::allocations_in([] { EXPECT_EQ(corpus().stat(".")->sha256().hex().size(), 64U); }),
      1U);
  std::size_t seen = 0;
  const std::size_t allocations = support::allocations_in([&] {
    std::array<char, 4> buffer{};
    seen += corpus().read_file("hello.txt")->size();
    seen += corpus().stat("docs/intro.md")->size();
    seen += corpus().sub("docs")->read_file("api/v1.md")->size();
    seen += *corpus().open("digits")->read(buffer.data(), buffer.size());
    seen += corpus().exists("nope") || corpus().read_file("a/missing/file.txt") ? 100U : 0U;
    for (const auto& entry : *corpus().read_dir("docs/api")) seen += entry.size();
    for (const auto& entry : *corpus().walk("docs2")) seen += entry.size();
  });
  EXPECT_EQ(allocations, 0U);
  EXPECT_EQ(seen, 13U + 8 + 3 + 4 + 6 + 6);
}

TEST(core, files_are_aligned_and_followed_by_a_nul) {
  for (const auto& [files, alignment] : {std::pair(corpus(), 16U), {embedded::paged(), 4096U}}) {
    for (const auto& entry : files.walk().value()) {
      EXPECT_TRUE(entry.is_dir() || support::is_aligned_and_ended(*entry.read(), alignment))
          << entry.path();
      EXPECT_STREQ(entry.path().data(), std::string(entry.path()).c_str());
    }
  }
}

TEST(core, every_path_is_found_from_every_directory_above_it) {
  const embedfs::fs files = embedded::names();
  for (const auto& top : files.walk().value()) {
    const embedfs::fs inner = files.sub(top.path()).value();
    for (const auto& entry : inner.walk().value()) {
      ASSERT_EQ(inner.stat(entry.path()).value().name().data(), entry.name().data());
      ASSERT_FALSE(inner.exists(std::string(entry.path()) + "?"));
    }
  }
}

// The build hashes with Python's hashlib, and names/sizes has every length around a block's end.
TEST(core, the_runtimes_sha256_agrees_with_the_builds) {
  for (const auto& entry : embedded::names().read_dir("sizes").value()) {
    EXPECT_EQ(embedfs::detail::sha256(*entry.read()).hex(), entry.sha256().hex()) << entry.path();
  }
  EXPECT_EQ(corpus().stat("empty")->sha256().hex(),
            "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855");
  EXPECT_EQ(corpus().stat("docs")->sha256(), embedfs::digest{});
}

TEST(core, an_empty_fs_has_nothing) {
  constexpr embedfs::fs none;
  EXPECT_FALSE(none.exists("."));
  EXPECT_EQ(text(none, "a"), "open a: file does not exist");
  EXPECT_EQ(outcome(none.sub("a")->walk()), "open .: file does not exist");
  EXPECT_TRUE(none.glob("**")->empty());
}

TEST(core, an_open_directory_is_read_in_batches) {
  embedfs::file docs = corpus().open("docs").value();
  EXPECT_EQ(paths(docs.read_dir(2)), (strings{"docs/api", "docs/intro.md"}));
  EXPECT_EQ(paths(docs.read_dir(2)), strings{"docs/zebra.txt"});
  EXPECT_TRUE(docs.read_dir(2)->empty());
  EXPECT_TRUE(docs.read_dir()->empty());
  EXPECT_EQ(outcome(corpus().open("digits")->read_dir()), "read digits: not a directory");
}

TEST(core, a_seek_that_would_overflow_is_refused) {
  embedfs::file digits = corpus().open("digits").value();
  for (const auto offset : {INT64_MAX, INT64_MIN}) {
    EXPECT_EQ(outcome(digits.seek(offset, embedfs::whence::end)), "seek digits: invalid argument");
  }
  EXPECT_EQ(digits.seek(0, embedfs::whence::current).value(), 0);
}

TEST(lifetimes, an_error_owns_its_path) {
  for (const std::size_t size : {20U, 96U, 97U, 5000U}) {
    const embedfs::error failure = corpus().read_file(std::string(size, 'x')).error();
    embedfs::error copy = corpus().read_file(std::string(200, 'y')).error();
    copy = failure;
    EXPECT_EQ(copy.message(), "open " + std::string(size, 'x') + ": file does not exist");
    EXPECT_EQ(copy.code(), std::errc::no_such_file_or_directory);
  }
}

TEST(lifetimes, a_range_outlives_its_fs_its_pattern_and_its_result) {
  const auto temporary = [] { return std::make_unique<embedfs::fs>(corpus().sub("docs").value()); };
  strings seen;
  for (auto entry : temporary()->glob(std::string(40, '*') + "/v?.md").value())
    seen.emplace_back(entry.path());
  for (auto entry : *temporary()->read_dir(std::string("api"))) seen.emplace_back(entry.name());
  for (auto entry : temporary()->walk(std::string("intro.md")).value())
    seen.emplace_back(entry.path());
  EXPECT_EQ(seen, (strings{"api/v1.md", "api/v2.md", "v1.md", "v2.md", "intro.md"}));
}

TEST(lifetimes, an_iterator_outlives_its_range) {
  auto match = corpus().glob(std::string(40, '*') + "/*.md").value().begin();
  auto child = corpus().read_dir("docs").value().begin();
  EXPECT_EQ((++match)->path(), "docs2/other.md");
  EXPECT_EQ((++child)->path(), "docs/intro.md");
}

TEST(result, value_throws_the_error) {
  try {
    static_cast<void>(corpus().read_file("docs").value());
    FAIL();
  } catch (const std::system_error& failure) {
    EXPECT_STREQ(failure.what(), "read docs: is a directory");
    EXPECT_EQ(failure.code(), std::errc::is_a_directory);
  }
}

TEST(result, can_be_assigned_either_way) {
  auto found = corpus().glob(std::string(200, '['));
  EXPECT_FALSE(found.has_value());
  found = corpus().glob(std::string(200, '*') + "2");
  EXPECT_EQ(paths(found), strings{"docs2"});
  found = corpus().glob("[");
  EXPECT_EQ(outcome(found), "syntax error in pattern");
  EXPECT_EQ(corpus().read_file("nope").value_or("fallback"), "fallback");
}

}  // namespace
