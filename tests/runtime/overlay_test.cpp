// embedfs::overlay, story by story.
#include <gtest/gtest.h>
#include <sys/stat.h>

#include <embedfs/overlay.hpp>

#include "corpus.embed.hpp"
#include "folding_disk.hpp"
#include "limits.hpp"
#include "names.embed.hpp"
#include "support.hpp"
#include "texts_gzip.embed.hpp"

namespace {

namespace stdfs = std::filesystem;
using embedfs::overlay;
using support::outcome;
using support::paths;
using support::strings;
using support::text;

static_assert(std::is_convertible_v<const overlay::contents&, std::string_view>);
static_assert(!std::is_convertible_v<overlay::contents, std::string_view>, "it would dangle");

// docs holds api/v1.md, api/v2.md, intro.md and zebra.txt.
class overlay_on_disk : public testing::Test {
 protected:
  const support::scratch disk;
  const embedfs::fs docs = embedded::corpus().sub("docs").value();
  const overlay files = overlay::on_disk(docs, disk / "layer").value();
};

TEST_F(overlay_on_disk, shows_an_edit_at_once_and_the_default_after_a_deletion) {
  EXPECT_EQ(text(files, "intro.md"), "# Intro\n");
  EXPECT_EQ(disk.count(), 0) << "reading makes no directory";
  disk.put("layer/intro.md", "mine");
  disk.put("layer/api/v1.5.md", "new");
  EXPECT_EQ(text(files, "intro.md"), "mine");
  EXPECT_EQ(paths(files.glob("**/v*")), (strings{"api/v1.5.md", "api/v1.md", "api/v2.md"}));
  stdfs::remove_all(disk / "layer");
  EXPECT_EQ(text(files, "intro.md"), "# Intro\n");
}

TEST_F(overlay_on_disk, live_drops_what_is_deleted_and_keeps_what_was_never_there) {
  for (const char* path : {"layer/intro.md", "layer/api/v1.md", "layer/api/v2.md"})
    disk.put(path, "source");
  const overlay live = overlay::live(docs, disk / "layer").value();
  stdfs::rename(disk / "layer/intro.md", disk / "layer/start.md");
  stdfs::remove_all(disk / "layer/api");
  EXPECT_EQ(paths(live.walk()), (strings{".", "zebra.txt"}));
  EXPECT_EQ(text(live, "intro.md"), "open intro.md: file does not exist");

  stdfs::remove_all(disk / "layer");
  disk.put("layer/intro.md", "made again");
  EXPECT_EQ(text(live, "intro.md"), "made again");
  EXPECT_EQ(live.revert("intro.md").error().code(), std::errc::operation_not_supported);
  live.remove("intro.md").value();
  EXPECT_EQ(disk.count("layer"), 0) << "no mark is left among the sources";
}

TEST_F(overlay_on_disk, live_shows_no_file_that_is_not_embedded) {
  const strings before{"main.cpp", "api/v1.md.map", "private/key"};
  const strings after{"new.md", "api/v3.md", "empty/new.md", "zebra.txt/inside"};
  for (const std::string& path : before) disk.put(path, "private");
  disk.put("shared/intro", "linked");
  disk.link("intro.md", "shared/intro");  // embedded, so the build followed it
  const overlay live = overlay::live(docs, disk.root()).value();
  for (const std::string& path : after) disk.put(path, "private");
  disk.link("alias", "intro.md");

  EXPECT_EQ(paths(live.walk()), paths(docs.walk()));
  EXPECT_EQ(text(live, "intro.md"), "linked");
  for (const strings& others : {before, after}) {
    for (const std::string& path : others) {
      EXPECT_FALSE(live.exists(path) || live.write_file(path, "x") || live.remove(path)) << path;
      static_cast<void>(live.revert(path));
      EXPECT_EQ(disk.get(path), "private") << path;
    }
  }
  stdfs::remove_all(disk / "api");
  disk.put("api", "a file in place of a directory");
  EXPECT_EQ(text(live, "api"), "read api: is a directory");
}

TEST_F(overlay_on_disk, live_refuses_a_directory_with_none_of_the_files) {
  disk.put("api/other.md", "");
  disk.put("docs/intro.md", "one level too deep");
  for (const embedfs::fs& base : {docs, *docs.sub("typo"), embedfs::fs()}) {
    EXPECT_EQ(outcome(overlay::live(base, disk.root())),
              "open " + disk.root().string() + ": directory holds none of the embedded files");
  }
}

TEST_F(overlay_on_disk, refuses_a_directory_that_cannot_serve) {
  disk.put("file", "");
  const std::string root = disk.root().string();
  EXPECT_EQ(outcome(overlay::live(docs, disk / "typo")),
            "open " + root + "/typo: file does not exist");
  EXPECT_EQ(outcome(overlay::on_disk(docs, disk / "file")),
            "open " + root + "/file: not a directory");
  EXPECT_EQ(outcome(overlay::on_disk(docs, "")), "open : invalid argument");
}

TEST_F(overlay_on_disk, revert_undoes_a_write_and_a_removal) {
  for (const overlay& each : {files, overlay::in_memory(docs)}) {
    each.write_file("intro.md", "mine").value();
    for (const char* path : {"zebra.txt", "api/v1.md", "api/v2.md", "api"})
      each.remove(path).value();
    each.write_file("extra", "mine").value();
    EXPECT_EQ(paths(each.walk()), (strings{".", "extra", "intro.md"}));
    for (const char* path : {"intro.md", "zebra.txt", "api", "extra", "never/there"})
      each.revert(path).value();
    EXPECT_EQ(paths(each.walk()), paths(docs.walk()));
    EXPECT_EQ(text(each, "intro.md"), "# Intro\n");
  }
  EXPECT_EQ(disk.count("layer"), 0);
}

TEST_F(overlay_on_disk, what_was_read_stays_and_its_digest_matches) {
  disk.put("layer/intro.md", "stale");
  const overlay::entry entry = files.stat("intro.md").value();
  disk.put("layer/intro.md", "abc");
  const overlay::contents held =
      overlay::on_disk(docs, disk / "layer")->read_file("intro.md").value();
  const embedfs::digest digest = entry.sha256();
  disk.put("layer/intro.md", "changed in place");

  EXPECT_EQ(digest.hex(), "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
  EXPECT_EQ(entry.read()->view(), "abc");
  EXPECT_EQ(entry.size(), 3U);
  EXPECT_EQ(held.view(), "abc");
  EXPECT_EQ(held.sha256(), digest);
  std::string buffer(3, '\0');
  EXPECT_EQ(outcome(entry.read_into(buffer.data(), 2)), "read intro.md: short buffer");
  EXPECT_EQ(entry.read_into(buffer.data(), 3).value(), 3U);
  EXPECT_EQ(buffer, "abc");
}

TEST_F(overlay_on_disk, keeps_the_sets_alignment_and_passes_encodings_through) {
  const embedfs::fs base = embedded::texts_gzip();
  for (const overlay& each :
       {overlay::on_disk(base, disk.root()).value(), overlay::in_memory(base)}) {
    const overlay::entry shipped = each.stat("read.txt").value();
    EXPECT_TRUE(shipped.is_embedded());
    EXPECT_EQ(shipped.encoded(embedfs::encoding::gzip),
              base.stat("read.txt")->encoded(embedfs::encoding::gzip));
    EXPECT_EQ(shipped.read()->sha256(), base.stat("read.txt")->sha256());
    each.write_file("read.txt", "mine").value();
    EXPECT_TRUE(each.stat("read.txt")->encoded(embedfs::encoding::gzip).empty());
    EXPECT_TRUE(support::is_aligned_and_ended(each.read_file("read.txt")->view(), 4096));
  }
}

TEST_F(overlay_on_disk, no_path_leads_outside) {
  disk.put("secret", "secret");
  disk.put("layer/dir/file", "");
  const std::string absolute = (disk / "secret").string();
  for (const std::string& path :
       {absolute, std::string("../secret"), std::string("dir/../../secret"),
        std::string("dir/file\0x", 10), std::string("..\\secret"),
        std::string(".embedfs-removed-intro.md"), std::string()}) {
    EXPECT_FALSE(files.exists(path)) << path;
    EXPECT_EQ(files.write_file(path, "x").error().code(), std::errc::invalid_argument) << path;
    EXPECT_FALSE(files.remove(path)) << path;
    static_cast<void>(files.revert(path));
  }
  EXPECT_EQ(disk.get("secret"), "secret");
  EXPECT_EQ(disk.count(), 4);
}

TEST_F(overlay_on_disk, a_link_that_is_not_followed_is_an_error_and_stays) {
  disk.put("layer-2/secret", "secret");
  disk.put("layer/.env", "secret");
  const std::pair<std::string, std::string> cases[] = {
      {"../layer-2/secret", "link leads out of the overlay's directory"},
      {disk / "layer-2", "link leads out of the overlay's directory"},
      {"nowhere", "link leads nowhere"},
      {"intro.md", "link loops"},
      {".", "link loops"},
      {".env", "link leads to something that the overlay hides"}};
  for (const auto& [target, reason] : cases) {
    disk.link("layer/intro.md", target);
    EXPECT_EQ(text(files, "intro.md"), "open intro.md: " + reason);
    EXPECT_EQ(text(files, "intro.md/secret"), "open intro.md/secret: " + reason);
    EXPECT_EQ(outcome(files.walk()), "read intro.md: " + reason);
    EXPECT_EQ(outcome(files.write_file("intro.md", "x")), "write intro.md: " + reason);
    EXPECT_EQ(outcome(files.remove("intro.md")), "remove intro.md: " + reason);
    EXPECT_EQ(stdfs::read_symlink(disk / "layer/intro.md"), target);

    stdfs::rename(disk / "layer/intro.md", disk / "layer/stray");
    EXPECT_EQ(paths(files.read_dir(".")), paths(docs.read_dir("."))) << "it overrides nothing";
    stdfs::remove(disk / "layer/stray");
  }
  EXPECT_EQ(disk.get("layer-2/secret"), "secret");
  EXPECT_EQ(disk.count("layer-2"), 1);
}

TEST_F(overlay_on_disk, follows_the_links_of_a_kubernetes_volume) {
  disk.link("layer/intro.md", "..data/intro.md");
  disk.link("layer/api", "..data/api");
  for (const std::string version : {"..1", "..2"}) {
    disk.put("layer/" + version + "/intro.md", version);
    disk.put("layer/" + version + "/api/v1.md", version);
    disk.link("layer/..next", version);
    stdfs::rename(disk / "layer/..next", disk / "layer/..data");
    EXPECT_EQ(text(files, "intro.md"), version);
    EXPECT_EQ(text(files, "api/v1.md"), version);
    EXPECT_EQ(paths(files.walk()), paths(docs.walk()));
  }
  files.write_file("intro.md", "through the link").value();
  EXPECT_EQ(disk.get("layer/..2/intro.md"), "through the link");
  EXPECT_TRUE(stdfs::is_symlink(disk / "layer/intro.md"));
}

TEST_F(overlay_on_disk, another_spelling_does_not_reach_a_hidden_name) {
  for (const char* path : {"id_rsa", ".ssh/config", "é.txt"}) disk.put(path, "text");
  const overlay all = overlay::on_disk({}, disk.root(), {true}).value();
  const support::folding_disk as_on_apfs;
  ASSERT_EQ(embedfs::detail::open_disk(disk.root(), false).value()->look("id_rſa")->size, 4U);
  for (const std::string path : {"id_rſa", ".ſsh/config"}) {
    EXPECT_EQ(text(all, path), "open " + path + ": file does not exist");
    EXPECT_EQ(outcome(all.write_file(path, "x")), "write " + path + ": permission denied");
  }
  EXPECT_EQ(text(all, "é.txt"), "text");
}

TEST_F(overlay_on_disk, case_matters_even_where_the_disk_ignores_it) {
  for (const char* path : {"admin/report.json", "admin/123"}) disk.put(path, "text");
  const overlay own = overlay::on_disk({}, disk.root()).value();
  const support::folding_disk as_on_apfs;
  for (const std::string path : {"ADMIN/report.json", "Admin/123", "admin/Report.json"}) {
    EXPECT_EQ(text(own, path), "open " + path + ": file does not exist");
    EXPECT_EQ(outcome(own.write_file(path, "x")), "write " + path + ": permission denied");
    EXPECT_EQ(outcome(own.remove(path)), "remove " + path + ": file does not exist");
  }
  EXPECT_EQ(text(own, "admin/report.json"), "text");
  EXPECT_EQ(text(own, "admin/123"), "text");
}

TEST_F(overlay_on_disk, a_held_file_is_read_in_parts_and_outlasts_its_name) {
  const std::size_t size = std::size_t{300} << 20;
  disk.put("layer/intro.md", "start");
  stdfs::resize_file(disk / "layer/intro.md", size);
  const std::size_t before = support::heap_bytes();
  const overlay::entry held = files.hold("intro.md").value();
  const embedfs::digest version = held.version().value();
  EXPECT_EQ(files.hold("intro.md")->version().value(), version);
  files.revert("intro.md").value();

  std::string part(4, '?');
  EXPECT_EQ(held.read_at(part.data(), 4, 1).value(), 4U);
  EXPECT_EQ(part, "tart");
  EXPECT_EQ(held.read_at(part.data(), 4, size - 1).value(), 1U);
  EXPECT_EQ(held.read_at(part.data(), 4, UINT64_MAX).value(), 0U);
  EXPECT_EQ(held.size(), size);
  EXPECT_EQ(held.version().value(), version);
  EXPECT_LT(support::heap_bytes() - before, 10000U);
}

TEST_F(overlay_on_disk, a_large_file_that_is_edited_in_place_gets_another_version) {
  disk.put("layer/large", std::string(100000, 'a'));
  stdfs::last_write_time(disk / "layer/large", stdfs::file_time_type());
  const overlay::entry held = files.hold("large").value();
  disk.put("layer/large", std::string(100000, 'b'));
  EXPECT_NE(files.hold("large")->version().value(), held.version().value());
  char byte = 0;
  EXPECT_EQ(outcome(held.read_at(&byte, 1, 0)), "read large: file changed while it was being read");
  EXPECT_EQ(outcome(held.read()), "read large: file changed while it was being read");
}

TEST_F(overlay_on_disk, the_version_of_any_other_file_is_its_hash) {
  for (const overlay& each : {files, overlay::in_memory(docs)}) {
    each.write_file("small", "# Intro\n").value();
    for (const char* path : {"small", "intro.md"}) {
      const overlay::entry held = each.hold(path).value();
      each.write_file(path, "replaced").value();
      EXPECT_EQ(held.version().value(), docs.stat("intro.md")->sha256());
      std::string part(9, '?');
      part.resize(held.read_at(part.data(), part.size(), 2).value());
      EXPECT_EQ(part, "Intro\n");
    }
    EXPECT_EQ(outcome(each.hold("api")->read_at(nullptr, 0, 0)), "read api: is a directory");
    EXPECT_EQ(outcome(each.hold("none")), "open none: file does not exist");
  }
}

TEST_F(overlay_on_disk, a_link_put_in_after_the_lookup_is_not_followed) {
  disk.put("outside/file", "secret");
  disk.put("layer/dir/file", "public");
  const overlay::entry entry = files.stat("dir/file").value();
  stdfs::remove_all(disk / "layer/dir");
  disk.link("layer/dir", "../outside");
  EXPECT_FALSE(entry.read());
  EXPECT_EQ(entry.sha256(), embedfs::digest{});
}

TEST_F(overlay_on_disk, follows_links_inside_but_no_loop) {
  const overlay bare = overlay::on_disk({}, disk.root()).value();
  disk.put("a/file", "text");
  disk.link("a/to_b", "../b");
  disk.link("b/to_a", disk / "a");
  disk.link("b/root", "..");
  disk.link("self", "self");
  disk.link("dangling", "nowhere");
  ASSERT_EQ(mkfifo((disk / "fifo").c_str(), 0600), 0);
  EXPECT_EQ(paths(bare.walk()),
            (strings{".", "a", "a/file", "a/to_b", "b", "b/to_a", "b/to_a/file"}));
  EXPECT_EQ(text(bare, "b/to_a/file"), "text");
  bare.write_file("b/to_a/new/file", "through").value();
  EXPECT_EQ(disk.get("a/new/file"), "through");
  bare.remove("b/to_a").value();
  EXPECT_EQ(disk.get("a/file"), "text") << "only the link goes";
}

TEST_F(overlay_on_disk, hides_what_the_build_would_leave_out) {
  const strings never{".env",        ".env.local", "keys/id_rsa", ".git/config",
                      ".ssh/config", "ID_RSA",     "out/app",     "bad\nname"};
  for (const std::string& path : never) disk.put(path, "private");
  for (const char* path : {".swap", "_draft/page", "out/CMakeCache.txt"}) disk.put(path, "");
  disk.link("alias", ".env");
  disk.link("history", ".git");
  const overlay usual = overlay::on_disk({}, disk.root()).value();
  const overlay all = overlay::on_disk({}, disk.root(), {true}).value();
  EXPECT_EQ(paths(usual.walk()), (strings{".", "keys"}));
  EXPECT_EQ(paths(all.walk()), (strings{".", ".swap", "_draft", "_draft/page", "keys"}));
  for (const std::string& path : never) {
    EXPECT_FALSE(all.exists(path) || all.write_file(path, "x") || all.remove(path)) << path;
    static_cast<void>(all.revert(path));
    EXPECT_EQ(disk.get(path), "private") << path;
  }
  EXPECT_EQ(outcome(usual.write_file(".swap", "x")), "write .swap: permission denied");
  EXPECT_EQ(usual.remove("keys").error().code(), std::errc::directory_not_empty);
}

TEST_F(overlay_on_disk, shows_a_dot_name_that_is_embedded) {
  const overlay dotted =
      overlay::on_disk(embedded::names().sub("tree").value(), disk.root()).value();
  disk.put(".a/new", "seen");
  disk.put(".a/.new", "unseen");
  EXPECT_EQ(paths(dotted.glob(".a/*new")), strings{".a/new"});
}

TEST_F(overlay_on_disk, a_failed_write_keeps_the_old_file_and_leaves_nothing) {
  files.write_file("intro.md", "old").value();
  const auto done = support::with_limit(
      RLIMIT_FSIZE, 100, [&] { return files.write_file("intro.md", std::string(1000, 'x')); });
  EXPECT_EQ(done.error().code(), std::errc::file_too_large);
  EXPECT_EQ(text(files, "intro.md"), "old");
  EXPECT_EQ(disk.count("layer"), 1);
}

TEST_F(overlay_on_disk, a_write_keeps_the_files_permissions) {
  disk.put("layer/token", "old");
  stdfs::permissions(disk / "layer/token", stdfs::perms{0600});
  files.write_file("token", "new").value();
  EXPECT_EQ(files.stat("token")->mode(), 0600U);
  EXPECT_GT(files.stat("token")->mod_time(), 0);
}

TEST_F(overlay_on_disk, a_write_keeps_the_files_owner) {
  disk.put("layer/token", "old");
  // Only root can give a file away. Anyone else can choose among their groups.
  gid_t groups[256] = {getegid()};
  const int count = std::max(getgroups(256, groups), 1);
  const auto owner = geteuid() == 0 ? std::pair<uid_t, gid_t>(1234, 5678)
                                    : std::pair(geteuid(), groups[count - 1]);
  ASSERT_EQ(chown((disk / "layer/token").c_str(), owner.first, owner.second), 0);
  files.write_file("token", "new").value();
  struct stat facts {};
  ASSERT_EQ(stat((disk / "layer/token").c_str(), &facts), 0);
  EXPECT_EQ(std::pair(facts.st_uid, facts.st_gid), owner);
}

TEST_F(overlay_on_disk, a_disk_that_fails_is_an_error_and_not_the_default) {
  disk.put("layer/intro.md", "mine");
  const auto bytes =
      support::with_limit(RLIMIT_NOFILE, 0, [&] { return files.read_file("intro.md"); });
  EXPECT_EQ(bytes.error().code(), std::errc::too_many_files_open);
}

TEST_F(overlay_on_disk, a_directory_that_cannot_be_read_is_an_error_and_not_empty) {
  disk.put("layer/api/locked/file", "");
  for (const char* path : {"", "layer", "layer/api"})
    stdfs::permissions(disk / path, stdfs::perms{0755});
  const auto before = files.glob("**/file");
  stdfs::permissions(disk / "layer/api/locked", stdfs::perms::none);
  {
    const support::unprivileged as_anyone;
    const std::string refusal = "read api/locked: permission denied";
    EXPECT_EQ(outcome(files.walk()), refusal);
    EXPECT_EQ(outcome(files.glob("**/*.md")), refusal);
    EXPECT_EQ(outcome(files.glob("api/locked/*")), refusal);
    EXPECT_EQ(outcome(files.read_dir("api/locked")), refusal);
    EXPECT_EQ(outcome(files.open("api/locked")), refusal);
    EXPECT_EQ(outcome(files.glob("api/locked/file")), "open api/locked/file: permission denied");
    EXPECT_EQ(paths(files.glob("*/v1.md")), strings{"api/v1.md"}) << "it need not go in";
    EXPECT_EQ(paths(before), strings{"api/locked/file"}) << "a range does not go back to the disk";
  }
  stdfs::permissions(disk / "layer/api/locked", stdfs::perms::owner_all);
}

TEST_F(overlay_on_disk, a_sub_overlay_writes_to_the_same_layer) {
  const overlay api = files.sub("api").value();
  api.write_file("v3.md", "v3").value();
  EXPECT_EQ(text(files, "api/v3.md"), "v3");
  EXPECT_EQ(outcome(api.write_file("../intro.md", "x")), "write ../intro.md: invalid argument");
  EXPECT_EQ(outcome(api.write_file("v3.md/x", "x")), "write v3.md/x: not a directory");
  std::string deep;
  for (int level = 0; level < 255; ++level) deep += "d/";
  EXPECT_EQ(api.write_file(deep + "x", "").error().code(), std::errc::filename_too_long);
}

TEST_F(overlay_on_disk, long_editing_leaks_no_memory_and_no_descriptors) {
  const auto descriptors = [] { return std::distance(stdfs::directory_iterator("/dev/fd"), {}); };
  for (const overlay& each : {files, overlay::in_memory(docs)}) {
    const auto edit = [&](int round) {
      const std::string name = "api/" + std::to_string(round);
      each.write_file(name, name).value();
      disk.put("layer/intro.md", name);
      for (const auto& entry : each.walk().value()) static_cast<void>(entry.sha256());
      each.remove(name).value();
    };
    edit(0);
    const auto before = std::pair(descriptors(), support::heap_bytes());
    for (int round = 1; round < 300; ++round) edit(round);
    EXPECT_EQ(std::pair(descriptors(), support::heap_bytes()), before);
  }
}

}  // namespace
