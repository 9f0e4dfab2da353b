/* The types of the C calls that C_API generates. */
#ifndef EMBEDFS_C_API_H
#define EMBEDFS_C_API_H

#include <stddef.h>

/* The strings stay valid until the program ends. */
typedef struct embedfs_entry { /* NOLINT(modernize-use-using) */
  const char* path;
  const char* name;
  size_t size;
  int is_dir;
  const unsigned char* sha256; /* 32 bytes, of the plain contents; zeros for a directory */
} embedfs_entry;

/* Returns 0 to go on, or anything else to stop. */
typedef int (*embedfs_visitor)(const embedfs_entry* entry, void* context); /* NOLINT */

#endif /* EMBEDFS_C_API_H */
