#include <embedfs/embed.hpp>
#include <iostream>

//embedfs:embed assets/a.txt
extern const std::string_view text;

//embedfs:embed assets/b.txt
extern const embedfs::bytes buffer;

//embedfs:embed assets
extern const embedfs::fs visible;

//embedfs:embed all:assets
extern const embedfs::fs everything;

//embedfs:embed assets/*.txt assets/sub/*.md
extern const embedfs::fs matched;

static void list(std::string_view title, embedfs::fs files) {
  int count = 0;
  std::cout << title << ":";
  for (const embedfs::entry& entry : files.walk().value()) {
    if (entry.is_dir()) continue;
    std::cout << ' ' << entry.name();
    ++count;
  }
  std::cout << " (" << count << " files)\n";
}

int main() {
  std::cout << text;
  buffer[0] = 't';
  std::cout << std::string(buffer.begin(), buffer.end());

  list("assets", visible);
  list("all:assets", everything);
  list("assets/*.txt assets/sub/*.md", matched);
}
