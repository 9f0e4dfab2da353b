/* Finds a path in an image's hash index. Like image.h, it is C99 that is also C++. */
#ifndef EMBEDFS_DETAIL_CORE_LOOKUP_H
#define EMBEDFS_DETAIL_CORE_LOOKUP_H

#include "image.h"

#ifdef __cplusplus
namespace embedfs {
inline namespace v1 {
namespace detail {
#endif

/* A path in two pieces, such as "docs/" and "api/v1.md", so that a lookup in a sub-filesystem needs
 * no buffer to join them in. The prefix is empty for a lookup from the root. */
struct embedfs_key {
  struct embedfs_text prefix;
  struct embedfs_text rest;
};

/* The `count` bytes from `at` on, as a little-endian number. */
EMBEDFS_STEP uint64_t embedfs_gather(const struct embedfs_key* key, size_t at, size_t count) {
  uint64_t word = 0;
  while (count-- > 0) {
    const size_t i = at + count;
    const char byte =
        i < key->prefix.size ? key->prefix.data[i] : key->rest.data[i - key->prefix.size];
    word = word << 8 | EMBEDFS_CAST(unsigned char, byte);
  }
  return word;
}

/* The same for eight bytes, in one load unless they span both pieces. */
EMBEDFS_STEP uint64_t embedfs_word(const struct embedfs_key* key, size_t at) {
  if (at >= key->prefix.size) return embedfs_load64(key->rest.data + (at - key->prefix.size));
  if (at + 8 <= key->prefix.size) return embedfs_load64(key->prefix.data + at);
  return embedfs_gather(key, at, 8);
}

/* The generator's path_hash() computes the same number. */
EMBEDFS_STEP uint64_t embedfs_path_hash(const struct embedfs_key* key) {
  const uint64_t multiplier = 0x9e3779b97f4a7c15U;
  const size_t size = key->prefix.size + key->rest.size;
  uint64_t hash = size;
  for (size_t at = 0; at + 8 < size; at += 8) {
    hash = (hash ^ embedfs_word(key, at)) * multiplier;
    hash ^= hash >> 32;
  }
  hash ^= size < 8 ? embedfs_gather(key, 0, size) : embedfs_word(key, size - 8);
  hash *= multiplier;
  return (hash ^ hash >> 32) * multiplier;
}

/* Compares by words, which beats a call to memcmp at the length of a path. */
EMBEDFS_STEP int embedfs_same_path(const struct embedfs_key* key, struct embedfs_text stored) {
  const size_t size = key->prefix.size + key->rest.size;
  const struct embedfs_key other = {{"", 0}, {stored.data, stored.size}};
  uint64_t difference = 0;
  if (size != stored.size) return 0;
  if (size < 8) return embedfs_gather(key, 0, size) == embedfs_gather(&other, 0, size);
  difference = embedfs_word(key, size - 8) ^ embedfs_load64(stored.data + size - 8);
  for (size_t at = 0; at + 8 < size; at += 8) {
    difference |= embedfs_word(key, at) ^ embedfs_load64(stored.data + at);
  }
  return difference == 0;
}

/* The entry's number, or EMBEDFS_NO_ENTRY. */
EMBEDFS_STEP uint32_t embedfs_find(const char* image, const struct embedfs_key* key) {
  const uint64_t hash = embedfs_path_hash(key);
  const uint32_t tag = EMBEDFS_CAST(uint32_t, hash) >> 20;
  const uint32_t first = EMBEDFS_CAST(uint32_t, (hash >> 32) * embedfs_entry_count(image) >> 31);
  const char* index = embedfs_table(image, embedfs_index_at);
  /* The index ends in an empty slot, so a search never wraps. */
  for (size_t i = first;; ++i) {
    const uint32_t slot = embedfs_load32(index + i * 4);
    const uint32_t entry = (slot & 0xfffff) - 1;
    if (slot == 0) return EMBEDFS_NO_ENTRY;
    if (slot >> 20 == tag && embedfs_same_path(key, embedfs_path(image, entry))) return entry;
  }
}

#ifdef __cplusplus
}  // namespace detail
}  // namespace v1
}  // namespace embedfs
#endif

#endif /* EMBEDFS_DETAIL_CORE_LOOKUP_H */
