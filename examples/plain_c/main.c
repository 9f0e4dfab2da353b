/* Lists the embedded files, and prints one. Usage: plain_c [PATH] */
#include <stdio.h>

#include "assets.embed.h"

static int show(const embedfs_entry* entry, void* context) {
  (void)context;
  if (!entry->is_dir) printf("%s: %zu bytes\n", entry->path, entry->size);
  return 0;
}

int main(int argc, char** argv) {
  const char* path = argc > 1 ? argv[1] : "assets/greeting.txt";
  size_t size = 0;
  const char* text = embedded_assets_read(path, &size);
  if (text == NULL) {
    perror(path);
    return 1;
  }
  embedded_assets_walk(".", show, NULL);
  return fwrite(text, 1, size, stdout) != size;
}
