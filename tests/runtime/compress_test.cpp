// COMPRESS. Each test that needs a file unexpanded has a file of its own.
#include <gtest/gtest.h>

#include <embedfs/extract.hpp>

#include "limits.hpp"
#include "paged.embed.hpp"
#include "support.hpp"
#include "texts_gzip.embed.hpp"
#include "texts_zstd.embed.hpp"

namespace {

using embedfs::encoding;
using support::outcome;

class compress : public testing::TestWithParam<encoding> {
 protected:
  const embedfs::fs files =
      GetParam() == encoding::gzip ? embedded::texts_gzip() : embedded::texts_zstd();
  const embedfs::fs plain = embedded::paged();
};

TEST_P(compress, a_file_reads_as_if_plain_and_stays_where_it_is) {
  const embedfs::entry entry = files.stat("read.txt").value();
  EXPECT_GT(entry.encoded(GetParam()).size(), 0U);
  EXPECT_LT(entry.encoded(GetParam()).size(), entry.size() / 10);
  EXPECT_EQ(entry.sha256(), plain.stat("read.txt")->sha256());

  const std::string_view first = files.read_file("read.txt").value();
  EXPECT_EQ(first, plain.read_file("read.txt").value());
  EXPECT_TRUE(support::is_aligned_and_ended(first, 4096));
  const char* again = nullptr;
  EXPECT_EQ(support::allocations_in([&] { again = entry.read()->data(); }), 0U);
  EXPECT_EQ(static_cast<const void*>(again), first.data());
}

TEST_P(compress, stat_and_listings_expand_nothing) {
  std::size_t size = 0;
  const std::size_t allocations = support::allocations_in([&] {
    size += files.stat("unread.txt")->size();
    for (const auto& entry : *files.walk()) size += entry.name() == "unread.txt" ? entry.size() : 0;
    for (const auto& entry : *files.read_dir("."))
      size += entry.name() == "unread.txt" ? entry.size() : 0;
  });
  EXPECT_EQ(allocations, 0U);
  EXPECT_EQ(size, 3 * plain.stat("unread.txt")->size());
}

TEST_P(compress, read_into_and_extract_keep_no_copy) {
  const embedfs::entry entry = files.stat("unread.txt").value();
  std::string buffer(entry.size(), '\0');
  const support::scratch disk;
  const std::size_t before = support::heap_bytes();
  EXPECT_EQ(entry.read_into(buffer.data(), buffer.size()).value(), buffer.size());
  embedfs::extract(files, disk.root()).value();
  EXPECT_EQ(support::heap_bytes(), before);
  EXPECT_EQ(buffer, plain.read_file("unread.txt").value());
  EXPECT_EQ(disk.get("unread.txt"), buffer);
}

TEST_P(compress, read_into_refuses_a_short_buffer_and_a_directory) {
  std::string buffer(files.stat("read.txt")->size() - 1, '\0');
  for (const embedfs::fs& each : {files, plain}) {
    EXPECT_EQ(outcome(each.stat("read.txt")->read_into(buffer.data(), buffer.size())),
              "read read.txt: short buffer");
    EXPECT_EQ(outcome(each.stat(".")->read_into(buffer.data(), buffer.size())),
              "read .: is a directory");
    EXPECT_EQ(each.stat("empty")->read_into(nullptr, 0).value(), 0U);
  }
}

TEST_P(compress, a_file_that_does_not_shrink_is_stored_plain) {
  for (const char* path : {"noise.xz", "empty"}) {
    std::string_view bytes;
    EXPECT_EQ(support::allocations_in([&] { bytes = *files.read_file(path); }), 0U);
    EXPECT_EQ(bytes, plain.read_file(path).value());
    EXPECT_TRUE(support::is_aligned_and_ended(bytes, 4096));
    EXPECT_TRUE(files.stat(path)->encoded(GetParam()).empty());
  }
}

INSTANTIATE_TEST_SUITE_P(codecs, compress, testing::Values(encoding::gzip, encoding::zstd),
                         [](const auto& each) {
                           return each.param == encoding::gzip ? "gzip" : "zstd";
                         });

}  // namespace
