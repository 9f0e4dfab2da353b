#include <algorithm>

#include "load.hpp"
#include "table.hpp"

std::string_view load(const char* path) {
  const std::string_view wanted = path;
  const table_row* end = table + table_size;
  const table_row* found = std::partition_point(
      table + 0, end, [wanted](const table_row& row) { return row.path < wanted; });
  if (found == end || found->path != wanted) return {};
  return {reinterpret_cast<const char*>(found->bytes), found->size};
}
