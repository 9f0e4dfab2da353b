// Random changes to an overlay, against a map of what should exist.
#include <gtest/gtest.h>

#include <algorithm>
#include <embedfs/overlay.hpp>
#include <map>
#include <random>

#include "corpus.embed.hpp"
#include "support.hpp"

namespace {

using support::strings;

// Keyed by a path's names, so that its order is a walk's.
class model {
 public:
  explicit model(embedfs::fs base) {
    for (const auto& entry : base.walk().value()) {
      strings names;
      for (const auto& name : std::filesystem::path(entry.path())) names.push_back(name.string());
      if (entry.path() != ".") shown_[names] = entry.read().value_or(directory);
    }
  }

  std::errc write(const strings& path, const std::string& bytes) {
    for (strings above = path; above.pop_back(), !above.empty();) {
      if (shown_.count(above) != 0 && shown_[above] != directory) return std::errc::not_a_directory;
    }
    if (shown_.count(path) != 0 && shown_[path] == directory) return std::errc::is_a_directory;
    for (strings above = path; !above.empty(); above.pop_back()) shown_[above] = directory;
    shown_[path] = bytes;
    return {};
  }

  std::errc remove(const strings& path) {
    const auto found = shown_.find(path);
    if (found == shown_.end()) return std::errc::no_such_file_or_directory;
    const auto next = std::next(found);
    if (next != shown_.end() && next->first.size() > path.size())
      return std::errc::directory_not_empty;
    shown_.erase(found);
    return {};
  }

  [[nodiscard]] strings state() const {
    strings lines{". " + std::string(directory)};
    for (const auto& [path, bytes] : shown_) lines.push_back(join(path) + " " + bytes);
    return lines;
  }

  [[nodiscard]] strings some_path(std::mt19937& random) const {
    const char* names[] = {"a", "a b", "a.b", "x", "y", "z"};
    strings path;
    if (!shown_.empty())
      path = std::next(shown_.begin(), static_cast<long>(random() % shown_.size()))->first;
    if (path.empty() || random() % 3 == 0) {
      path.resize(1 + random() % 2 * (1 + random() % 2));
      for (std::string& name : path) name = names[random() % std::size(names)];
    }
    return path;
  }

  static std::string join(const strings& names) {
    std::string path;
    for (const std::string& name : names) path += (path.empty() ? "" : "/") + name;
    return path;
  }

  static constexpr const char* directory = "(directory)";

 private:
  std::map<strings, std::string> shown_;
};

strings state_of(const embedfs::overlay& files) {
  strings lines;
  for (const auto& entry : files.walk().value()) {
    const std::string path(entry.path());
    lines.push_back(path + " " + (entry.is_dir() ? model::directory : support::text(files, path)));
  }
  return lines;
}

embedfs::fs base() { return embedded::corpus().sub("order").value(); }

// `reopen` gives the overlay to look at after each change.
template <class Reopen>
void follow_the_model(unsigned seed, Reopen reopen, bool embedded_only = false) {
  std::mt19937 random(seed);
  model expected(base());
  for (int step = 0; step < 60; ++step) {
    const strings path = expected.some_path(random);
    const bool writing = random() % 5 < 2;
    const std::string bytes = "step " + std::to_string(step);
    SCOPED_TRACE("seed " + std::to_string(seed) + ", " + bytes + ", " + model::join(path));
    const auto done = writing ? reopen().write_file(model::join(path), bytes)
                              : reopen().remove(model::join(path));
    const bool refused = writing && embedded_only && !base().read_file(model::join(path));
    const std::errc wanted = refused   ? std::errc::permission_denied
                             : writing ? expected.write(path, bytes)
                                       : expected.remove(path);
    ASSERT_EQ(done ? 0 : done.error().code().value(), static_cast<int>(wanted));
    ASSERT_EQ(state_of(reopen()), expected.state());
  }
}

TEST(overlay_model, in_memory) {
  for (unsigned seed = 0; seed < 20; ++seed) {
    const auto files = embedfs::overlay::in_memory(base());
    follow_the_model(
        seed, [&]() -> auto& { return files; });
  }
}

TEST(overlay_model, on_disk_across_restarts) {
  for (unsigned seed = 100; seed < 106; ++seed) {
    const support::scratch disk;
    follow_the_model(seed, [&] { return embedfs::overlay::on_disk(base(), disk / "new").value(); });
  }
}

TEST(overlay_model, live_with_some_files_only_in_the_binary) {
  for (unsigned seed = 200; seed < 206; ++seed) {
    const support::scratch disk;
    for (const char* path : {"a/x", "a.b", "B"}) disk.put(path, base().read_file(path).value());
    const auto files = embedfs::overlay::live(base(), disk.root()).value();
    follow_the_model(
        seed, [&]() -> auto& { return files; }, true);
  }
}

}  // namespace
