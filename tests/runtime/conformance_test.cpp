// Every case of fs.json, on every kind of file system.
#include <gtest/gtest.h>

#include <embedfs/extract.hpp>
#include <embedfs/overlay.hpp>

#include "corpus.embed.hpp"
#include "corpus_zstd.embed.hpp"
#include "operations.hpp"
#include "support.hpp"

namespace {

using nlohmann::json;

// `writable` files have a mode and a time of their own.
template <class FileSystem>
void expect_conformance(const FileSystem& files, bool writable = false) {
  static const json corpus = json::parse(std::ifstream(EMBEDFS_CONFORMANCE_DIR "/fs.json"));
  ASSERT_FALSE(corpus["cases"].empty());
  for (const json& each : corpus["cases"]) {
    json expected = each.value("embedfs", each["go"]);
    expected.erase("why");
    json actual = operations::run(files, each);
    if (writable) {
      for (json* side : {&expected, &actual}) side->erase("mode"), side->erase("mtime_zero");
    }
    EXPECT_EQ(actual.dump(), expected.dump()) << each["id"].dump();
  }
}

TEST(conformance, plain) { expect_conformance(embedded::corpus()); }

TEST(conformance, compressed) { expect_conformance(embedded::corpus_zstd()); }

TEST(conformance, overlay_with_an_empty_layer) {
  expect_conformance(embedfs::overlay::in_memory(embedded::corpus()), true);
}

TEST(conformance, overlay_with_every_other_file_in_memory) {
  const auto files = embedfs::overlay::in_memory(embedded::corpus());
  int count = 0;
  for (const auto& entry : embedded::corpus().walk().value()) {
    if (!entry.is_dir() && ++count % 2 == 0) files.write_file(entry.path(), *entry.read()).value();
  }
  expect_conformance(files, true);
}

TEST(conformance, overlay_with_everything_on_disk) {
  const support::scratch disk;
  embedfs::extract(embedded::corpus(), disk.root()).value();
  expect_conformance(embedfs::overlay::on_disk({}, disk.root()).value(), true);
  expect_conformance(embedfs::overlay::live(embedded::corpus(), disk.root()).value(), true);
}

}  // namespace
