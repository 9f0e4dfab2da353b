// embedfs::temp_file, with the libraries that need it.
#include <dlfcn.h>
#include <gtest/gtest.h>
#include <linux/magic.h>
#include <sqlite3.h>
#include <sys/statfs.h>

#include <csignal>
#include <embedfs/temp_file.hpp>

#include "corpus.embed.hpp"
#include "libraries.embed.hpp"
#include "limits.hpp"
#include "support.hpp"
#include "texts_gzip.embed.hpp"

namespace {

namespace stdfs = std::filesystem;
using embedded::corpus;
using embedfs::temp_file;
using support::outcome;

// Sets TMPDIR while it lasts.
class chosen_directory {
 public:
  explicit chosen_directory(const stdfs::path& directory) {
    setenv("TMPDIR", directory.c_str(), 1);
  }
  chosen_directory(const chosen_directory&) = delete;
  ~chosen_directory() { usual_.empty() ? unsetenv("TMPDIR") : setenv("TMPDIR", usual_.c_str(), 1); }

 private:
  const char* found_ = std::getenv("TMPDIR");
  std::string usual_ = found_ != nullptr ? found_ : "";
};

TEST(temp_file, is_a_path_a_descriptor_and_a_stream_until_its_owner_goes) {
  stdfs::path path;
  {
    temp_file first = temp_file::from(corpus(), "digits").value();
    const temp_file copy = std::move(first);
    path = copy.path();
    EXPECT_EQ(path.filename(), "digits");
    EXPECT_EQ(stdfs::status(path.parent_path()).permissions(), stdfs::perms::owner_all);
    std::string bytes(4, '?');
    EXPECT_EQ(std::fread(bytes.data(), 1, 2, copy.stream()), 2U);
    EXPECT_EQ(read(copy.descriptor(), &bytes[2], 2), 2);
    EXPECT_EQ(bytes, "0101");
    EXPECT_EQ(fcntl(copy.descriptor(), F_GETFD), FD_CLOEXEC);
  }
  EXPECT_FALSE(stdfs::exists(path.parent_path()));
}

TEST(temp_file, lies_in_memory_unless_that_would_break_dlopen) {
  const chosen_directory restored_afterwards("");
  unsetenv("TMPDIR");
  struct statfs shared {};
  struct statfs used {};
  const bool usable = statfs("/dev/shm", &shared) == 0 && (shared.f_flags & ST_NOEXEC) == 0;
  const temp_file copy = temp_file::from(corpus(), "digits").value();
  ASSERT_EQ(fstatfs(copy.descriptor(), &used), 0);
  EXPECT_EQ(used.f_flags & ST_NOEXEC, 0);
  EXPECT_TRUE(!usable || used.f_type == TMPFS_MAGIC);
}

TEST(temp_file, keeps_no_expanded_copy) {
  const std::size_t before = support::heap_bytes();
  EXPECT_EQ(stdfs::file_size(temp_file::from(embedded::texts_gzip(), "unread.txt")->path()),
            35000U);
  EXPECT_EQ(support::heap_bytes(), before);
}

TEST(temp_file, says_why_it_failed_and_leaves_nothing) {
  const support::scratch disk;
  const chosen_directory chosen(disk.root());
  EXPECT_EQ(outcome(temp_file::from(corpus(), "none")), "open none: file does not exist");
  EXPECT_EQ(outcome(temp_file::from(corpus(), "docs")), "read docs: is a directory");
  const auto full =
      support::with_limit(RLIMIT_FSIZE, 4, [] { return temp_file::from(corpus(), "digits"); });
  EXPECT_EQ(outcome(full), "write in " + disk.root().string() + ": File too large");
  EXPECT_EQ(disk.count(), 0);
}

TEST(temp_file, sqlite_opens_it_and_may_write_to_it) {
  const temp_file file = temp_file::from(embedded::libraries(), "planets.db").value();
  sqlite3* database = nullptr;
  ASSERT_EQ(sqlite3_open(file.path().c_str(), &database), SQLITE_OK);
  std::string names;
  const auto collect = [](void* all, int, char** row, char**) {
    static_cast<std::string*>(all)->append(row[0]).append(" ");
    return 0;
  };
  const char* const sql =
      "pragma journal_mode=wal; insert into planets values ('Mars'); select * from planets";
  EXPECT_EQ(sqlite3_exec(database, sql, collect, &names, nullptr), SQLITE_OK);
  EXPECT_EQ(names, "wal Earth Mars ");
  sqlite3_close(database);
}

TEST(temp_file, dlopen_tells_one_library_from_the_next) {
  std::vector<void*> loaded;
  for (const int number : {1, 2}) {
    const auto copy = temp_file::from(embedded::libraries(), std::to_string(number) + "/plugin.so");
    loaded.push_back(dlopen(copy.value().path().c_str(), RTLD_NOW));
    ASSERT_NE(loaded.back(), nullptr) << dlerror();
    EXPECT_EQ(reinterpret_cast<int (*)()>(dlsym(loaded.back(), "number"))(), number);
  }
  for (void* library : loaded) dlclose(library);
}

TEST(temp_file, what_a_killed_process_left_is_cleared_and_what_is_in_use_stays) {
  const support::scratch disk;
  const chosen_directory chosen(disk.root());
  const temp_file in_use = temp_file::from(corpus(), "digits").value();
  const auto die_with_one = [] {
    const auto copy = temp_file::from(corpus(), "digits");
    static_cast<void>(std::raise(SIGKILL));
  };
  EXPECT_EXIT(die_with_one(), testing::KilledBySignal(SIGKILL), "");
  ASSERT_EQ(disk.count(), 4);
  embedfs::detail::clear_abandoned_directories(disk.root());
  EXPECT_EQ(disk.count(), 2);
  EXPECT_TRUE(stdfs::exists(in_use.path()));
}

}  // namespace
