// The promises of <embedfs/fs.hpp> that fs.json cannot state.
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <embedfs/detail/disk/sha256.hpp>
#include <embedfs/path.hpp>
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

TEST(core, bytes_are_the_same_memory_as_the_text) {
  const embedfs::byte_view bytes = corpus().read_bytes("digits").value();
  EXPECT_EQ(static_cast<const void*>(bytes.data()), corpus().read_file("digits")->data());
  EXPECT_EQ(std::string(bytes.begin(), bytes.end()), "0123456789");
  EXPECT_EQ(embedded::texts_gzip().stat("early.txt")->bytes().value()[0], 'e');
  EXPECT_EQ(outcome(corpus().read_bytes("docs")), "read docs: is a directory");
}

TEST(core, file_systems_are_equal_if_they_have_one_image_and_one_root) {
  EXPECT_TRUE(corpus() == corpus().sub(".").value());
  EXPECT_TRUE(*corpus().sub("docs/api") == *corpus().sub("docs")->sub("api"));
  EXPECT_TRUE(corpus() != *corpus().sub("docs"));
  EXPECT_TRUE(embedded::paged() != embedded::texts_gzip()) << "though their files are the same";
  static_assert(embedfs::fs() == embedfs::fs());
}

TEST(core, ranges_work_with_algorithms_that_keep_an_iterator) {
  const auto by_size = [](const auto& a, const auto& b) { return a.size() < b.size(); };
  const auto check = [&](const auto& range) {
    const embedfs::entry& largest = *std::max_element(range.begin(), range.end(), by_size);
    EXPECT_EQ(largest.path(), "docs/intro.md");
    const std::vector<embedfs::entry> all(range.begin(), range.end());
    EXPECT_EQ(std::prev(all.end())->path(), "docs/zebra.txt");
  };
  check(corpus().walk("docs").value());
  check(corpus().read_dir("docs").value());
  check(corpus().glob("docs/**").value());
}

TEST(paths, lookups_take_a_filesystem_path_and_any_text) {
  const std::filesystem::path docs = "docs";
  std::size_t size = 0;
  EXPECT_EQ(support::allocations_in([&] { size = corpus().sub(docs)->stat("intro.md")->size(); }),
            0U);
  EXPECT_EQ(size, 8U);
  EXPECT_EQ(corpus().read_file(docs / "intro.md").value(), "# Intro\n");
  EXPECT_EQ(outcome(corpus().open(docs / "none")), "open docs/none: file does not exist");
  EXPECT_TRUE(corpus().exists({"docs!", 4}));
}

TEST(paths, clean_and_join_give_what_lookups_take) {
  const char* const cleaned[][2] = {
      {"/a", "a"},       {"./a", "a"},           {"dir/", "dir"},  {"a\\b", "a/b"},
      {"lib/../x", "x"}, {"a//b/./c/..", "a/b"}, {"", "."},        {"/", "."},
      {"a/..", "."},     {"...", "..."},         {"../a", "../a"}, {"a/../../../b/c/..", "../../b"},
      {"/../a", "../a"}};
  for (const auto& [given, wanted] : cleaned) EXPECT_EQ(embedfs::clean(given), wanted) << given;
  EXPECT_EQ(embedfs::join("shaders/lib", "../common.glsl"), "shaders/common.glsl");
  EXPECT_EQ(embedfs::join(".", "a"), "a");
  EXPECT_EQ(embedfs::join("", "a"), "a");
  EXPECT_EQ(embedfs::join(std::filesystem::path("dir/"), "/a"), "dir/a");
}

template <class T>
std::string thrown_by(const embedfs::result<T>& failed) {
  try {
    static_cast<void>(failed.value());
  } catch (const embedfs::bad_result& failure) {
    return failure.what();
  }
  return "nothing";
}

TEST(paths, value_says_what_is_wrong_with_the_form_and_message_stays_gos) {
  const std::string odd =
      R"(a path may not have an empty, "." or ".." element; see embedfs::clean)";
  const std::string faults[][2] = {
      {"/digits", "a path may not start with a slash; see embedfs::clean"},
      {"docs/", "a path may not end with a slash; see embedfs::clean"},
      {"docs\\intro.md", "a path has slashes, not backslashes; see embedfs::clean"},
      {"./digits", odd},
      {"docs/../digits", odd},
      {"docs//intro.md", odd},
      {"", R"(the path is empty; the root is ".")"},
      {"\xff", "a path must be UTF-8"}};
  for (const auto& [path, fault] : faults) {
    std::string message = "open " + path + ": file does not exist";
    EXPECT_EQ(outcome(corpus().read_file(path)), message);
    EXPECT_EQ(thrown_by(corpus().read_file(path)), message.append(" (" + fault + ")"));
  }
  EXPECT_EQ(thrown_by(corpus().stat("none")), "open none: file does not exist");
  const embedfs::result<void> on_disk = embedfs::error("open", "/etc", std::errc::is_a_directory);
  EXPECT_THROW(on_disk.value(), embedfs::bad_result);
  EXPECT_STREQ(embedfs::bad_result(on_disk.error()).what(), "open /etc: is a directory");
}

TEST(result, and_then_and_transform_pass_on_the_first_error) {
  const auto size_of = [](const char* dir, const char* name) {
    return corpus()
        .sub(dir)
        .and_then([&](embedfs::fs inner) { return inner.stat(name); })
        .transform(&embedfs::entry::size);
  };
  EXPECT_EQ(size_of("docs", "intro.md").value(), 8U);
  EXPECT_EQ(outcome(size_of("docs", "none")), "open none: file does not exist");
  EXPECT_EQ(outcome(size_of("/", "none")), "sub /: invalid argument");

  int calls = 0;
  embedfs::result<void> done = size_of(".", "digits").transform([&](std::size_t) { ++calls; });
  auto owner = done.transform([] { return std::make_unique<int>(7); });
  EXPECT_EQ(std::move(owner).transform([](std::unique_ptr<int> moved) { return *moved; }).value(),
            7);
  EXPECT_FALSE(
      size_of(".", "none").transform([&](std::size_t) { ++calls; }).and_then([&] { return done; }));
  EXPECT_EQ(calls, 1);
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
