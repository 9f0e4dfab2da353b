// Usage: extract DIRECTORY
#include <embedfs/extract.hpp>

#include "assets.embed.hpp"

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  embedfs::extract(embedded::assets(), argv[1]).value();
}
