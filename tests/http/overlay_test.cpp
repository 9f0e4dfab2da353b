// Serving files that change.
#include <atomic>
#include <cstdint>
#include <cstdlib>
#include <embedfs/overlay.hpp>
#include <filesystem>
#include <fstream>
#include <thread>

#include "support.hpp"

namespace {

TEST(serving_an_overlay, a_change_shows_at_once_and_spares_earlier_responses) {
  const embedfs::overlay files = embedfs::overlay::in_memory(embedded::site());
  const file_server server{files};
  const string_pairs gzip = {{"Accept-Encoding", "gzip"}};
  EXPECT_EQ(get(server, script, gzip).header("Content-Encoding"), "gzip");

  files.write_file(script.substr(1), "first").value();
  const response whole = get(server, script, gzip);
  const response parts = get(server, script, {{"Range", "bytes=0-0,-2"}});
  files.write_file(script.substr(1), "second").value();
  EXPECT_EQ(get(server, script, {{"If-None-Match", tag_of(whole)}}).body().str(), "second");
  EXPECT_EQ(whole.body().str(), "first");
  EXPECT_EQ(parts_of(parts), (string_pairs{{"bytes 0-0/5", "f"}, {"bytes 3-4/5", "st"}}));
}

TEST(serving_an_overlay, only_embedded_files_are_immutable) {
  const embedfs::overlay files = embedfs::overlay::in_memory(embedded::site());
  const file_server server{files, {{"assets"}}};
  EXPECT_EQ(get(server, script).header("Cache-Control"), immutable);
  files.write_file(script.substr(1), "edited").value();
  EXPECT_EQ(get(server, script).header("Cache-Control"), "no-cache");
}

class serving_a_directory : public testing::Test {
 protected:
  void SetUp() override {
    std::string name = testing::TempDir() + "embedfs-http-XXXXXX";
    ASSERT_NE(mkdtemp(name.data()), nullptr);
    top_ = name;
    std::filesystem::create_directory(top_ / "site");
  }
  void TearDown() override { std::filesystem::remove_all(top_); }
  [[nodiscard]] embedfs::overlay files() const {
    return embedfs::overlay::on_disk({}, top_ / "site").value();
  }

  std::filesystem::path top_;
};

TEST_F(serving_a_directory, tag_matches_the_bytes_while_the_file_changes) {
  const embedfs::overlay disk = files();
  const file_server server{disk};
  const std::string versions[] = {"one", "the other"};
  std::string tags[2];
  for (const int which : {0, 1}) {
    disk.write_file("a.txt", versions[which]).value();
    tags[which] = tag_of(get(server, "/a.txt"));
  }
  std::atomic<bool> done{false};
  std::thread writer([&] {
    for (int i = 0; i < 200; ++i) disk.write_file("a.txt", versions[i % 2]).value();
    done = true;
  });
  do {
    const response got = get(server, "/a.txt");
    const int which = tag_of(got) == tags[0] ? 0 : 1;
    EXPECT_EQ(tag_of(got), tags[which]);
    EXPECT_EQ(got.body().str(), versions[which]);
  } while (!done);
  writer.join();
}

TEST_F(serving_a_directory, a_request_that_races_revert_gets_one_version_or_the_other) {
  const embedfs::overlay disk = embedfs::overlay::on_disk(embedded::site(), top_ / "site").value();
  const file_server server{disk};
  std::atomic<bool> done{false};
  std::thread writer([&] {
    for (int i = 0; i < 300; ++i) {
      disk.write_file("folder/tiny.txt", "y").value();
      disk.revert("folder/tiny.txt").value();
    }
    done = true;
  });
  do {
    const std::string text = get(server, "/folder/tiny.txt").body().str();
    EXPECT_TRUE(text == "x" || text == "y") << text;
  } while (!done);
  writer.join();
}

TEST_F(serving_a_directory, a_range_of_a_huge_file_reads_little_of_it) {
  // A sparse file of a terabyte, which no test could read whole.
  constexpr std::uint64_t size = std::uint64_t{1} << 40;
  std::ofstream(top_ / "site/huge").seekp(size - 3) << "end";
  const file_server server{files()};
  const response head = get(server, "/huge", {}, "HEAD");
  EXPECT_EQ(head.header("Content-Length"), std::to_string(size));
  EXPECT_EQ(get(server, "/huge", {{"If-None-Match", tag_of(head)}}).status(), 304);
  EXPECT_EQ(get(server, "/huge", {{"Range", "bytes=-3"}}).body().str(), "end");
}

TEST_F(serving_a_directory, a_large_file_is_sent_from_shared_blocks) {
  std::string text;
  while (text.size() < 2500000) text += std::to_string(text.size()) + ",";
  const embedfs::overlay disk = files();
  disk.write_file("a.txt", text).value();
  const file_server server{disk};
  const response whole = get(server, "/a.txt");
  const response across = get(server, "/a.txt", {{"Range", "bytes=1048570-2097160"}});
  const response parts = get(server, "/a.txt", {{"Range", "bytes=1048575-1048576,-2"}});
  EXPECT_EQ(across.body().from(0).data(), whole.body().from(1048570).data());

  disk.write_file("a.txt", std::string(text.size(), 'x')).value();
  const string_pairs if_changed = {{"If-None-Match", tag_of(whole)}, {"Range", "bytes=0-1"}};
  EXPECT_EQ(get(server, "/a.txt", if_changed).body().str(), "xx");
  EXPECT_TRUE(whole.body().str() == text);
  EXPECT_TRUE(across.body().str() == text.substr(1048570, 2097161 - 1048570));
  EXPECT_EQ(parts_of(parts).at(0).second, text.substr(1048575, 2));
  EXPECT_EQ(parts_of(parts).at(1).second, text.substr(text.size() - 2));
}

TEST_F(serving_a_directory, responses_share_a_file_of_less_than_a_block) {
  const std::string text(65537, 'x');
  files().write_file("a.txt", text).value();
  const file_server server{files()};
  const response first = get(server, "/a.txt");
  const response second = get(server, "/a.txt");
  EXPECT_TRUE(first.body().from(0) == text);
  EXPECT_TRUE(first.body().from(0).data() == second.body().from(0).data());
}

TEST_F(serving_a_directory, nothing_outside_it_or_secret_is_reached) {
  std::ofstream(top_ / "outside.txt") << "private";
  std::ofstream(top_ / "site/.env") << "private";
  std::ofstream(top_ / "site/a.txt") << "public";
  std::filesystem::create_symlink("../outside.txt", top_ / "site/link.txt");
  std::filesystem::create_symlink("loop", top_ / "site/loop");
  const file_server server{files()};
  EXPECT_EQ(get(server, "/a.txt").body().str(), "public");
  const std::string targets[] = {"/outside.txt",
                                 "/link.txt",
                                 "/.env",
                                 "/loop",
                                 "/a.txt%00.js",
                                 "/a.txt/x",
                                 "/" + std::string(5000, 'n')};
  for (const std::string& target : targets) {
    EXPECT_EQ(get(server, target).status(), 404) << target.substr(0, 40);
  }
  EXPECT_EQ(get(server, "/../outside.txt").header("Location"), "../outside.txt");
  EXPECT_EQ(get(server, "/..%2foutside.txt").header("Location"), "./outside.txt");
}

}  // namespace
