/* Reads the image that the generator wrote. docs/image-format.md is the specification.
 *
 * Entries are numbered in walk order, and each knows where its subtree ends:
 *
 *   0 "."  end 5      A directory's first child is the next entry, and an entry's next sibling is
 *   1 a    end 4      its end. So listing, walking and skipping need no stack and no search.
 *   2 a/x  end 3
 *   3 a/y  end 4      A hash index over whole paths answers lookups; see lookup.h.
 *   4 a.b  end 5
 *
 * This is C99 that is also C++, so that both languages read an image with the same code. `image` is
 * always the address of a tree's header. */
#ifndef EMBEDFS_DETAIL_CORE_IMAGE_H
#define EMBEDFS_DETAIL_CORE_IMAGE_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "config.h"

#ifdef __cplusplus
namespace embedfs {
inline namespace v1 {
namespace detail {
#endif

#define EMBEDFS_NO_ENTRY 0xffffffffU

/* Where the header has its fields. */
enum {
  embedfs_count_at = 16,
  embedfs_alignment_at = 20,
  embedfs_nodes_at = 24,
  embedfs_index_at = 28,
  embedfs_contents_at = 32,
  embedfs_digests_at = 36,
  embedfs_encodings_at = 40
};

struct embedfs_text {
  const char* data;
  size_t size;
};

/* Images are little-endian on every target. */
EMBEDFS_STEP uint32_t embedfs_load32(const char* at) {
  uint32_t value;
  memcpy(&value, at, sizeof value);
#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
  value = __builtin_bswap32(value);
#endif
  return value;
}

EMBEDFS_STEP uint64_t embedfs_load64(const char* at) {
  uint64_t value;
  memcpy(&value, at, sizeof value);
#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
  value = __builtin_bswap64(value);
#endif
  return value;
}

/* The table whose offset is in the header's field at `field`. */
EMBEDFS_STEP const char* embedfs_table(const char* image, size_t field) {
  return image + embedfs_load32(image + field);
}

EMBEDFS_STEP uint32_t embedfs_entry_count(const char* image) {
  return embedfs_load32(image + embedfs_count_at);
}

EMBEDFS_STEP const char* embedfs_node(const char* image, size_t entry) {
  return embedfs_table(image, embedfs_nodes_at) + entry * 12;
}

/* A NUL follows it. */
EMBEDFS_STEP struct embedfs_text embedfs_path(const char* image, uint32_t entry) {
  const char* node = embedfs_node(image, entry);
  const uint32_t start = embedfs_load32(node);
  const struct embedfs_text path = {embedfs_table(image, embedfs_nodes_at) + start,
                                    embedfs_load32(node + 12) - start - 1};
  return path;
}

EMBEDFS_STEP uint32_t embedfs_parent(const char* image, uint32_t entry) {
  return embedfs_load32(embedfs_node(image, entry) + 4);
}

EMBEDFS_STEP uint32_t embedfs_end(const char* image, uint32_t entry) {
  return embedfs_load32(embedfs_node(image, entry) + 8);
}

/* The last element of the path. */
EMBEDFS_INLINE struct embedfs_text embedfs_name(const char* image, uint32_t entry) {
  const uint32_t parent = embedfs_parent(image, entry);
  const size_t above = parent == 0 ? 0 : embedfs_path(image, parent).size + 1;
  const struct embedfs_text path = embedfs_path(image, entry);
  const struct embedfs_text name = {path.data + above, path.size - above};
  return name;
}

/* Only the root can be an empty directory. */
EMBEDFS_INLINE int embedfs_is_dir(const char* image, uint32_t entry) {
  return entry == 0 || embedfs_end(image, entry) != entry + 1;
}

/* 32 bytes. */
EMBEDFS_INLINE const char* embedfs_digest(const char* image, size_t entry) {
  return embedfs_table(image, embedfs_digests_at) + entry * 32;
}

/* The entry's record in the table of extents at `field`. `data` is null where that form is not
 * stored, as for a directory. In the table of plain contents, `size` is right even then. */
EMBEDFS_STEP struct embedfs_text embedfs_extent(const char* image, size_t field, size_t entry) {
  const char* record = embedfs_table(image, field) + entry * 8;
  const uint32_t start = embedfs_load32(record);
  const struct embedfs_text bytes = {start == 0 ? EMBEDFS_NULL : image + start,
                                     embedfs_load32(record + 4)};
  return bytes;
}

#ifdef __cplusplus
}  // namespace detail
}  // namespace v1
}  // namespace embedfs
#endif

#endif /* EMBEDFS_DETAIL_CORE_IMAGE_H */
