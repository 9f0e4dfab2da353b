// embedfs::extract() and embedfs::istream.
#include <gtest/gtest.h>
#include <sys/stat.h>

#include <embedfs/extract.hpp>
#include <embedfs/overlay.hpp>
#include <embedfs/stream.hpp>

#include "corpus.embed.hpp"
#include "limits.hpp"
#include "support.hpp"

namespace {

using embedded::corpus;
using support::outcome;

class extract : public testing::Test {
 protected:
  const support::scratch disk;
  const std::filesystem::path out = disk / "out";
  const std::string failing = "extract " + out.string();
  const embedfs::fs docs = corpus().sub("docs").value();
  const embedfs::extract_options overwrite{true};
};

TEST_F(extract, writes_every_file_once) {
  const auto first = embedfs::extract(corpus(), out / "nested").value();
  std::size_t files = 0;
  for (const auto& entry : corpus().walk().value()) {
    if (entry.is_dir()) continue;
    ++files;
    EXPECT_EQ(disk.get("out/nested/" + std::string(entry.path())), entry.read().value());
  }
  const auto second = embedfs::extract(corpus(), out / "nested").value();
  EXPECT_EQ(std::pair(first.written, first.unchanged), std::pair(files, std::size_t{0}));
  EXPECT_EQ(std::pair(second.written, second.unchanged), std::pair(std::size_t{0}, files));
  EXPECT_EQ(static_cast<std::size_t>(disk.count("out")), support::paths(corpus().walk()).size());
}

TEST_F(extract, a_differing_file_stops_everything_unless_asked) {
  for (const char* mine : {"Z\n", "another size"}) {
    std::filesystem::remove_all(out);
    disk.put("out/zebra.txt", mine);
    EXPECT_EQ(outcome(embedfs::extract(docs, out)), failing + "/zebra.txt: file already exists");
    EXPECT_EQ(disk.get("out/zebra.txt"), mine);
    EXPECT_EQ(disk.count("out"), 1);
    EXPECT_EQ(embedfs::extract(docs, out, overwrite).value().written, 4U);
    EXPECT_EQ(disk.get("out/zebra.txt"), "z\n");
  }
}

TEST_F(extract, keep_existing_writes_only_what_is_missing) {
  embedfs::extract_options options;
  options.keep_existing = true;
  disk.put("out/zebra.txt", "edited");
  disk.link("out/intro.md", "../dotfiles/intro.md");
  const auto done = embedfs::extract(docs, out, options).value();
  EXPECT_EQ(std::pair(done.written, done.unchanged), std::pair(std::size_t{2}, std::size_t{2}));
  EXPECT_EQ(disk.get("out/zebra.txt"), "edited");
  EXPECT_TRUE(std::filesystem::is_symlink(out / "intro.md"));
  EXPECT_EQ(disk.get("out/api/v1.md"), docs.read_file("api/v1.md").value());
  options.overwrite = true;
  EXPECT_EQ(outcome(embedfs::extract(docs, out, options)),
            failing + ": overwrite and keep_existing cannot both be set");
}

TEST_F(extract, executable_sets_the_bit_on_new_replaced_and_unchanged_files) {
  const mode_t usual = umask(027);
  const auto mode = [&](const char* path) {
    return static_cast<int>(std::filesystem::status(out / path).permissions());
  };
  disk.put("out/api/v1.md", "differs");
  disk.put("out/zebra.txt", "z\n");
  embedfs::extract_options options = overwrite;
  options.executable = {"api", "*.txt"};
  EXPECT_EQ(embedfs::extract(docs, out, options).value().written, 3U);
  umask(usual);
  for (const char* path : {"api/v1.md", "api/v2.md", "zebra.txt"})
    EXPECT_EQ(mode(path), 0750) << path;
  EXPECT_EQ(mode("intro.md"), 0640);
  for (const std::string pattern : {"[", "/api"}) {
    options.executable = {pattern};
    EXPECT_EQ(outcome(embedfs::extract(docs, out, options)),
              "extract " + pattern + ": syntax error in pattern");
  }
}

TEST_F(extract, clears_partial_files_unless_a_writer_is_at_work) {
  const char* const partial[] = {"out/.embedfs-partial-1-0", "out/api/.embedfs-partial-1-1"};
  for (const char* path : partial) disk.put(path, "half");
  {
    const auto writer = embedfs::detail::open_disk(out / "api", false).value();
    writer->write("other", "", {}).value();
    embedfs::extract(docs, out).value();
    EXPECT_FALSE(std::filesystem::exists(disk / partial[0]));
    EXPECT_TRUE(std::filesystem::exists(disk / partial[1]));
  }
  embedfs::extract(docs, out).value();
  EXPECT_FALSE(std::filesystem::exists(disk / partial[1]));
}

TEST_F(extract, follows_no_link_to_a_directory) {
  disk.put("outside/keep", "");
  disk.link("out/api", "../outside");
  EXPECT_FALSE(embedfs::extract(docs, out, overwrite));
  EXPECT_EQ(disk.count("outside"), 1);
}

TEST_F(extract, replaces_a_link_and_not_its_target) {
  disk.put("outside", "keep");
  disk.link("out/intro.md", "../outside");
  disk.link("out/zebra.txt", "../dangling");
  EXPECT_EQ(outcome(embedfs::extract(docs, out)), failing + "/intro.md: file already exists");
  embedfs::extract(docs, out, overwrite).value();
  EXPECT_EQ(disk.get("out/intro.md"), "# Intro\n");
  EXPECT_EQ(disk.get("outside"), "keep");
  EXPECT_FALSE(std::filesystem::exists(disk / "dangling"));
}

TEST_F(extract, never_swaps_a_file_and_a_directory) {
  disk.put("out/zebra.txt/keep", "");
  EXPECT_EQ(outcome(embedfs::extract(docs, out, overwrite)),
            failing + "/zebra.txt: is a directory");
  disk.put("out/api", "");
  EXPECT_EQ(outcome(embedfs::extract(docs, out, overwrite)), failing + "/api: not a directory");
  EXPECT_EQ(disk.count("out"), 3);
}

TEST_F(extract, leaves_no_partial_file) {
  const auto done =
      support::with_limit(RLIMIT_FSIZE, 4, [&] { return embedfs::extract(docs, out); });
  EXPECT_EQ(done.error().code(), std::errc::file_too_large);
  EXPECT_EQ(done.error().path(), (out / "intro.md").string());
  EXPECT_EQ(disk.count("out"), 3) << "api and its two small files";
  EXPECT_EQ(embedfs::extract(docs, out).value().written, 2U);
}

TEST_F(extract, needs_a_directory_on_both_sides) {
  EXPECT_EQ(outcome(embedfs::extract(*corpus().sub("nope"), out)), "open .: file does not exist");
  EXPECT_EQ(outcome(embedfs::extract(*corpus().sub("digits"), out)), failing + ": not a directory");
  EXPECT_EQ(outcome(embedfs::extract(docs, "")), "extract : invalid argument");
  EXPECT_EQ(disk.count(), 0);
}

std::string rest_of(std::istream& in) { return {std::istreambuf_iterator<char>(in), {}}; }

TEST(istream, gives_the_bytes_unchanged) {
  for (const char* path : {"crlf.txt", "zeros.bin", "empty", "世界.txt"}) {
    embedfs::istream in(corpus(), path);
    EXPECT_TRUE(in.good() && in.opened());
    EXPECT_EQ(rest_of(in), corpus().read_file(path).value());
  }
}

TEST(istream, seeks_within_the_file_only) {
  embedfs::istream in(corpus(), "digits");
  EXPECT_EQ(in.seekg(0, std::ios::end).tellg(), 10);
  EXPECT_EQ(in.seekg(-3, std::ios::cur).get(), '7');
  EXPECT_EQ(in.unget().get(), '7');
  int number = 0;
  EXPECT_TRUE((in.seekg(6) >> number).eof());
  EXPECT_EQ(number, 6789);
  for (const std::streamoff offset : {-1, 11}) {
    in.clear();
    EXPECT_TRUE(in.seekg(offset, std::ios::beg).fail());
  }
  in.clear();
  EXPECT_TRUE(in.putback('x').bad()) << "the binary is read-only";
}

TEST(istream, starts_failed_without_a_file_and_says_why) {
  embedfs::istream in(corpus(), "docs");
  EXPECT_TRUE(in.fail());
  EXPECT_EQ(outcome(in.opened()), "read docs: is a directory");
  in.clear();
  EXPECT_EQ(rest_of(in), "");
}

TEST(istream, keeps_an_overlays_file_through_a_change_and_a_move) {
  const auto files = embedfs::overlay::in_memory();
  files.write_file("notes", "first").value();
  auto original = std::make_unique<embedfs::istream>(files, "notes");
  EXPECT_EQ(original->get(), 'f');
  embedfs::istream moved(std::move(*original));
  original.reset();
  files.write_file("notes", "second").value();
  EXPECT_EQ(rest_of(moved), "irst");
}

}  // namespace
