/* What a set's C calls do. C99 that is also C++, so a generated source may be either. */
#ifndef EMBEDFS_DETAIL_GENERATED_C_API_H
#define EMBEDFS_DETAIL_GENERATED_C_API_H

#include <errno.h>

#include "../../c_api.h"
#include "../core/lookup.h"

#ifdef __cplusplus
namespace embedfs {
inline namespace v1 {
namespace detail {
#endif

/* For a COMPRESS or LIVE set, whose image may lack a file's plain bytes. Sets `*bytes` to them and
 * gives 0, or gives an errno value. */
/* NOLINTNEXTLINE(modernize-use-using) */
typedef int (*embedfs_expand)(const char* image, uint32_t entry, const char** bytes);

/* Always gives -1. */
EMBEDFS_INLINE int embedfs_c_fail(int cause) {
  errno = cause;
  return -1;
}

EMBEDFS_INLINE uint32_t embedfs_c_find(const char* image, const char* path) {
  const struct embedfs_key key = {{"", 0}, {path, path ? strlen(path) : 0}};
  return embedfs_find(image, &key);
}

EMBEDFS_INLINE void embedfs_c_describe(const char* image, uint32_t entry, embedfs_entry* facts) {
  const void* digest = embedfs_digest(image, entry);
  facts->path = embedfs_path(image, entry).data;
  facts->name = embedfs_name(image, entry).data;
  facts->size = embedfs_extent(image, embedfs_contents_at, entry).size;
  facts->is_dir = embedfs_is_dir(image, entry);
  facts->sha256 = EMBEDFS_CAST(const unsigned char*, digest);
}

/* `expand` is null for any other set. */
EMBEDFS_INLINE const char* embedfs_c_read(const char* image, embedfs_expand expand,
                                          const char* path, size_t* size) {
  const uint32_t entry = embedfs_c_find(image, path);
  struct embedfs_text bytes = {EMBEDFS_NULL, 0};
  int cause = ENOENT;
  if (entry != EMBEDFS_NO_ENTRY) {
    bytes = embedfs_extent(image, embedfs_contents_at, entry);
    if (bytes.data) {
      cause = 0;
    } else if (embedfs_is_dir(image, entry)) {
      cause = EISDIR;
    } else {
      cause = expand ? expand(image, entry, &bytes.data) : EIO;
    }
  }
  if (size) *size = cause == 0 ? bytes.size : 0;
  if (cause == 0) return bytes.data;
  embedfs_c_fail(cause);
  return EMBEDFS_NULL;
}

EMBEDFS_INLINE int embedfs_c_stat(const char* image, const char* path, embedfs_entry* facts) {
  const uint32_t entry = embedfs_c_find(image, path);
  if (entry == EMBEDFS_NO_ENTRY) return embedfs_c_fail(ENOENT);
  if (facts) embedfs_c_describe(image, entry, facts);
  return 0;
}

/* Visits `path` and all below it if `deep`, and otherwise the directory's own entries. */
EMBEDFS_INLINE int embedfs_c_visit(const char* image, const char* path, int deep,
                                   embedfs_visitor visit, void* context) {
  const uint32_t top = embedfs_c_find(image, path);
  uint32_t entry = deep ? top : top + 1;
  if (top == EMBEDFS_NO_ENTRY) return embedfs_c_fail(ENOENT);
  if (!deep && !embedfs_is_dir(image, top)) return embedfs_c_fail(ENOTDIR);
  while (entry < embedfs_end(image, top)) {
    embedfs_entry facts;
    embedfs_c_describe(image, entry, &facts);
    if (visit(&facts, context) != 0) break;
    entry = deep ? entry + 1 : embedfs_end(image, entry);
  }
  return 0;
}

#ifdef __cplusplus
}  // namespace detail
}  // namespace v1
}  // namespace embedfs
#endif

#endif /* EMBEDFS_DETAIL_GENERATED_C_API_H */
