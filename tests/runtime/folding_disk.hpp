// Makes the disk look names up as APFS does, for the few letters that the tests use.
#ifndef EMBEDFS_TESTS_RUNTIME_FOLDING_DISK_HPP
#define EMBEDFS_TESTS_RUNTIME_FOLDING_DISK_HPP

namespace support {

// While this lasts, upper case and the long s (U+017F) find a file that is named in lower case.
class folding_disk {
 public:
  folding_disk();
  folding_disk(const folding_disk&) = delete;
  ~folding_disk();
};

}  // namespace support

#endif  // EMBEDFS_TESTS_RUNTIME_FOLDING_DISK_HPP
