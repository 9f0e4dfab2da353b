// Built with ThreadSanitizer.
#include <gtest/gtest.h>

#include <atomic>
#include <embedfs/detail/generated/zstd.hpp>
#include <embedfs/extract.hpp>
#include <embedfs/overlay.hpp>
#include <thread>

#include "raced.embed.hpp"
#include "support.hpp"

namespace {

constexpr std::size_t thread_count = 4;

template <class Work>
void race(Work work) {
  std::atomic<std::size_t> ready{0};
  std::vector<std::thread> threads;
  threads.reserve(thread_count);
  for (std::size_t i = 0; i < thread_count; ++i) {
    threads.emplace_back([&, i] {
      for (++ready; ready < thread_count;) std::this_thread::yield();
      work(i);
    });
  }
  for (std::thread& thread : threads) thread.join();
}

// Gives way in mid-expansion, so that other threads do arrive meanwhile.
struct counting_codec : embedfs::detail::zstd_codec {
  static inline std::atomic<int> calls{0};

  static std::errc decode(std::string_view stored, char* buffer, std::size_t size) noexcept {
    ++calls;
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
    return zstd_codec::decode(stored, buffer, size);
  }
};

TEST(threads, a_compressed_file_is_expanded_once) {
  using embedfs::detail::access;
  static const embedfs::detail::caching_expander<counting_codec> counted;
  for (const embedfs::fs& files :
       {embedded::raced(), access::mount(access::header(embedded::raced()), &counted)}) {
    std::vector<const void*> places[thread_count];
    race([&](std::size_t thread) {
      for (const auto& entry : files.glob("*.txt").value()) {
        const std::string_view bytes = entry.read().value();
        EXPECT_EQ(embedfs::detail::sha256(bytes), entry.sha256());
        places[thread].push_back(bytes.data());
      }
    });
    for (const auto& seen : places) EXPECT_EQ(seen, places[0]);
  }
  EXPECT_EQ(counting_codec::calls, 3);
}

void change_while_reading(const embedfs::overlay& files) {
  const std::string_view shipped = embedded::raced().read_file("read.txt").value();
  const embedfs::overlay::entry shared =
      (files.write_file("fixed", "fixed").value(), files.stat("fixed").value());
  std::atomic<int> writers{2};
  race([&](std::size_t thread) {
    EXPECT_EQ(shared.sha256(), embedfs::detail::sha256("fixed"));
    if (thread < 2) {
      for (std::size_t round = 1; round <= 40; ++round) {
        files.write_file("read.txt", std::string(100 * round, static_cast<char>('0' + round)))
            .value();
        if (round % 4 == 0) files.revert("read.txt").value();
      }
      --writers;
      return;
    }
    do {
      const auto bytes = files.read_file("read.txt").value();
      const std::size_t round = bytes.size() / 100;
      EXPECT_TRUE(bytes.view() == shipped ||
                  bytes.view() == std::string(100 * round, static_cast<char>('0' + round)));
      const auto held = files.hold("read.txt").value();
      EXPECT_EQ(held.version().value(), held.read().value().sha256());
      EXPECT_EQ(support::paths(files.glob("*")).size(), 6U);
    } while (writers > 0);
  });
}

TEST(threads, readers_of_an_overlay_see_whole_files) {
  const support::scratch disk;
  change_while_reading(embedfs::overlay::in_memory(embedded::raced()));
  change_while_reading(embedfs::overlay::on_disk(embedded::raced(), disk.root()).value());
}

TEST(threads, extractions_may_race_into_one_directory) {
  const support::scratch disk;
  std::atomic<std::size_t> written{0};
  race([&](std::size_t) {
    written += embedfs::extract(embedded::raced(), disk / "out").value().written;
  });
  EXPECT_EQ(written, 5U);
  EXPECT_EQ(disk.count("out"), 5);
}

}  // namespace
