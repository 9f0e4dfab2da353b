// Prints files as Project.contents() reads them: a line each of path, tab and bytes in hex. Text
// survives Wine's and Node's standard output.
#ifndef EMBEDFS_TESTS_DUMP_HPP
#define EMBEDFS_TESTS_DUMP_HPP

#include <cstdio>
#include <embedfs/fs.hpp>

inline void dump(const char* path, std::string_view bytes) {
  std::string line = std::string(path) + '\t';
  for (const char byte : bytes) {
    line += "0123456789abcdef"[static_cast<unsigned char>(byte) / 16];
    line += "0123456789abcdef"[static_cast<unsigned char>(byte) % 16];
  }
  std::puts(line.c_str());
}

inline void dump(embedfs::fs files) {
  for (const embedfs::entry& each : files.walk().value()) {
    if (!each.is_dir()) dump(each.path().data(), files.read_file(each.path()).value());
  }
}

#endif  // EMBEDFS_TESTS_DUMP_HPP
