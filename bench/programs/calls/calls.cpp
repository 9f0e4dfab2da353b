// Every call of embedfs::fs, and the lookups beside a std::unordered_map. calls.go is its twin.
// Each set's paths, shuffled, are in <set>.paths in the current directory.
#include <algorithm>
#include <embedfs/path.hpp>
#include <filesystem>
#include <string_view>
#include <unordered_map>

#include "../timed.hpp"
#include "large.embed.hpp"
#include "medium.checked.hpp"
#include "small.embed.hpp"

namespace {

using path = const std::string&;

constexpr std::string_view folder = "assets/folder0";

struct set {
  std::string name;
  embedfs::fs files;
  path_list paths = read_lines(name + ".paths");
  path_list missing = read_lines(name + ".missing");
  std::unordered_map<std::string_view, std::string_view> map{};
};

void time_embedfs(const set& of) {
  const embedfs::fs files = of.files;
  const auto name = [&of](const char* call) { return of.name + "/" + call + "/embedfs"; };
  const auto read_file = [files](path p) { return used(files.read_file(p).value_or("")); };
  timed(name("read_file"), of.paths, read_file);
  timed(name("missing"), of.missing, read_file);
  timed(name("exists"), of.paths, [files](path p) { return files.exists(p); });
  timed(name("stat"), of.paths, [files](path p) { return files.stat(p)->size(); });
  timed(name("open"), of.paths, [files](path p) {
    char buffer[4];
    auto file = files.open(p).value();
    const auto position = static_cast<std::size_t>(*file.seek(2));
    const std::size_t count = *file.read(buffer, 4) + *file.read_at(buffer, 4, 1);
    benchmark::DoNotOptimize(buffer);
    return position + count;
  });
  timed(name("sub"), of.paths, [files](path p) {
    constexpr std::string_view top = "assets";
    return used(*files.sub(top)->read_file(std::string_view(p).substr(top.size() + 1)));
  });
  timed(name("read_dir"), of.paths,
        [files](path) { return name_lengths(*files.read_dir(folder)); });
  timed(name("walk"), of.paths, [files](path) { return name_lengths(*files.walk()); });
  timed(name("glob"), of.paths,
        [files](path) { return name_lengths(*files.glob("assets/*/*7.txt")); });
}

// Calls that Go's embed.FS has no twin for.
void time_conveniences(const set& of) {
  const embedfs::fs files = of.files;
  const auto name = [&of](const char* call) { return of.name + "/" + call; };
  timed(name("read_bytes/embedfs"), of.paths,
        [files](path p) { return files.read_bytes(p)->size(); });
  const std::filesystem::path first = of.paths.front();
  timed(name("path/embedfs"), of.paths,
        [files, first](path) { return used(*files.read_file(first)); });
  timed(name("transform/embedfs"), of.paths,
        [files](path p) { return *files.stat(p).and_then(&embedfs::entry::read).transform(used); });
  timed(name("equal/embedfs"), of.paths, [files](path) {
    embedfs::fs other = files;
    benchmark::DoNotOptimize(other);
    return other == files;
  });
  timed(name("clean/embedfs"), of.paths, [](path p) { return used(embedfs::clean(p)); });
  timed(name("clean/std::filesystem"), of.paths,
        [](path p) { return used(std::filesystem::path(p).lexically_normal().native()); });
  timed(name("join/embedfs"), of.paths, [](path p) { return used(embedfs::join(p, "../x")); });
  timed(name("join/std::filesystem"), of.paths, [](path p) {
    return used((std::filesystem::path(p) / "../x").lexically_normal().native());
  });
  timed(name("max_element/embedfs"), of.paths, [all = *files.walk()](path) {
    const auto by_size = [](const auto& a, const auto& b) { return a.size() < b.size(); };
    return std::max_element(all.begin(), all.end(), by_size)->size();
  });
}

void time_map(set& of) {
  auto& map = of.map;
  for (const auto& entry : of.files.walk().value()) {
    if (!entry.is_dir()) map.emplace(entry.path(), *entry.read());
  }
  const auto name = [&of](const char* call) { return of.name + "/" + call + "/unordered_map"; };
  const auto find = [&map](path p) {
    const auto found = map.find(p);
    return used(found != map.end() ? found->second : "");
  };
  timed(name("read_file"), of.paths, find);
  timed(name("missing"), of.missing, find);
  timed(name("exists"), of.paths, [&map](path p) { return map.contains(p); });
  timed(name("stat"), of.paths, [&map](path p) { return map.find(p)->second.size(); });
}

}  // namespace

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  set sets[] = {
      {"small", embedded::small()}, {"medium", embedded::medium()}, {"large", embedded::large()}};
  for (set& each : sets) {
    time_embedfs(each);
    time_map(each);
  }
  time_conveniences(sets[0]);
  const path_list& paths = sets[1].paths;
  timed("medium/checked/embedfs", paths,
        [](path) { return used(embedded::medium<"assets/folder0/file0.txt">()); });
  timed("medium/checked/empty loop", paths, [](path) { return used("twelve bytes"); });
  benchmark::RunSpecifiedBenchmarks();
}
