// The linker's --wrap sends the runtime's lookups through here.
#include "folding_disk.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <cctype>
#include <cstring>
#include <string>

namespace {

bool folding = false;

std::string as_stored(std::string name) {
  if (!folding) return name;
  for (char& c : name) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  const std::size_t long_s = name.find("ſ");
  return long_s == std::string::npos ? name : name.replace(long_s, std::strlen("ſ"), "s");
}

}  // namespace

support::folding_disk::folding_disk() { folding = true; }
support::folding_disk::~folding_disk() { folding = false; }

// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" {
int __real_fstatat64(int, const char*, struct stat64*, int);
int __real_openat64(int, const char*, int, mode_t);

int __wrap_fstatat64(int directory, const char* name, struct stat64* facts, int flags) {
  return __real_fstatat64(directory, as_stored(name).c_str(), facts, flags);
}
int __wrap_openat64(int directory, const char* name, int flags, mode_t mode) {
  return __real_openat64(directory, as_stored(name).c_str(), flags, mode);
}
int __wrap_openat(int directory, const char* name, int flags, mode_t mode) {
  return __wrap_openat64(directory, name, flags, mode);
}
}
// NOLINTEND(bugprone-reserved-identifier)
