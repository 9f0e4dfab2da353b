// Holds every C++ snippet of docs/runtime.md and docs/extras.md. The tests build it with each
// compiler and standard, and without exceptions. Give it an empty directory to work in.
#include <algorithm>
#include <embedfs/extract.hpp>
#include <embedfs/overlay.hpp>
#include <embedfs/path.hpp>
#include <embedfs/stream.hpp>
#include <embedfs/temp_file.hpp>
#include <iostream>
#include <vector>

#include "assets.embed.hpp"

namespace {

void read_files() {
  const embedfs::fs files = embedded::assets();
  const std::string_view page = files.read_file("index.html").value();

  const auto icon = files.read_file("favicon.ico");
  if (!icon) std::cout << icon.error().message() << '\n';  // open favicon.ico: file does not exist

  for (const embedfs::entry& image : files.glob("**/*.svg").value()) {
    std::cout << image.path() << ' ' << image.size() << '\n';
  }

  const auto tree = files.walk().value();
  for (auto at = tree.begin(); at != tree.end(); ++at) {
    if (at->name() == "drafts") at.skip_dir();
    if (!at->is_dir()) std::cout << at->path() << '\n';
  }

  const embedfs::entry entry = files.stat("index.html").value();
  std::vector<char> buffer(entry.size());
  entry.read_into(buffer.data(), buffer.size()).value();

  std::cout << page << std::string_view(buffer.data(), buffer.size());
}

void use_paths_and_ranges() {
  const embedfs::fs files = embedded::assets();
  const std::string path = embedfs::join("config", "../img/logo.svg");  // img/logo.svg
  const embedfs::byte_view logo = files.read_bytes(path).value();
  std::cout << logo.size() << ' ' << files.exists(std::filesystem::path("img") / "logo.svg")
            << files.exists(u8"index.html") << '\n';

  const auto all = files.glob("i*").value();
  const auto by_size = [](const auto& a, const auto& b) { return a.size() < b.size(); };
  const embedfs::entry largest = *std::max_element(all.begin(), all.end(), by_size);

  const std::size_t size = files.stat("index.html").transform(&embedfs::entry::size).value_or(0U);
  std::cout << largest.path() << ' ' << size << '\n';
}

void use_a_temp_file() {
  const auto copy = embedfs::temp_file::from(embedded::assets(), "config/settings.txt").value();
  char line[80];
  while (std::fgets(line, sizeof line, copy.stream()) != nullptr) std::cout << line;
}

template <class FileSystem>
void use_open_files(const FileSystem& files) {
  auto file = files.open("img/logo.svg").value();
  char name[3];
  file.seek(1).value();
  file.read(name, sizeof name).value();
  std::cout << std::string_view(name, sizeof name) << ' '
            << files.open(".")->read_dir(1)->begin()->name() << ' '
            << files.sub("img")->read_dir(".")->begin()->path() << ' '
            << files.walk()->begin()->path() << ' ' << files.glob("i*")->begin()->path() << '\n';
}

void use_a_stream() {
  embedfs::istream in(embedded::assets(), "config/settings.txt");
  std::string key;
  int value = 0;
  while (in >> key >> value) std::cout << key << " = " << value << '\n';
}

void override_defaults(const std::filesystem::path& user_directory) {
  const auto files = embedfs::overlay::on_disk(embedded::assets(), user_directory).value();
  files.write_file("config/settings.txt", "volume 11\n").value();

  const embedfs::overlay::contents settings = files.read_file("config/settings.txt").value();
  files.revert("config/settings.txt").value();  // back to the embedded file
  std::cout << settings.view();                 // still "volume 11\n"

  files.write_file("config/settings.txt", "volume 12\n" + std::string(100000, '\n')).value();
  const embedfs::overlay::entry held = files.hold("config/settings.txt").value();
  char digits[2];
  const std::size_t count = held.read_at(digits, sizeof digits, 7).value();
  std::cout << std::string_view(digits, count) << '\n';
  files.write_file("config/settings.txt", "replaced while it is held").value();
  std::cout << held.read().value().size() << '\n';

  files.write_file("img/世界.svg", "first").value();
  files.write_file("img/世界.svg", "second").value();
  files.remove("img/logo.svg").value();
  for (const auto& entry : files.read_dir("img").value()) {
    std::cout << entry.path() << ' ' << entry.read().value().view() << '\n';
  }
  use_open_files(embedfs::overlay::in_memory(embedded::assets()));
}

void unpack(const std::filesystem::path& directory) {
  const auto done = embedfs::extract(embedded::assets(), directory);
  if (done) {
    std::cout << done->written << " written, " << done->unchanged << " unchanged\n";
  } else {
    std::cout << done.error().message() << '\n';
  }
}

void unpack_defaults(const std::filesystem::path& directory) {
  embedfs::extract_options options;
  options.keep_existing = true;
  options.executable = {"bin", "**/*.sh"};
  const auto report = embedfs::extract(embedded::assets(), directory, options).value();
  std::cout << report.written << " missing\n";
}

void edit_live(const std::filesystem::path& sources) {
  const auto files = embedfs::overlay::live(embedded::assets(), sources).value();

  std::filesystem::remove(sources / "index.html");
  files.write_file("drafts/plan.txt", "Today.\n").value();
  std::cout << files.read_file("index.html").error().message() << '\n';
}

}  // namespace

int main(int count, char** arguments) {
  if (count < 2)
    return static_cast<int>(embedded::assets().read_file("/index.html").value().size());
  std::filesystem::current_path(arguments[1]);
  read_files();
  use_open_files(embedded::assets());
  use_a_stream();
  use_paths_and_ranges();
  use_a_temp_file();
  override_defaults("user/new");
  unpack("copy");
  unpack("copy");
  edit_live("copy");
  unpack("copy");
  unpack_defaults("copy");
}
