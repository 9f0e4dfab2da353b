#include "assets.embed.hpp"
#include "load.hpp"

std::string_view load(const char* path) { return embedded::assets().read_file(path).value_or(""); }
