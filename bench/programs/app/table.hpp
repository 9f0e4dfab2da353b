// The index that one writes beside #embed or a byte array. It includes nothing, to compile fast.
#ifndef BENCH_APP_TABLE_HPP
#define BENCH_APP_TABLE_HPP

struct table_row {
  const char* path;
  const unsigned char* bytes;
  unsigned long size;
};

extern const table_row table[];  // sorted by path
extern const unsigned long table_size;

#endif  // BENCH_APP_TABLE_HPP
