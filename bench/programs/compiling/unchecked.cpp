#include "assets.embed.hpp"

std::string_view page() { return *embedded::assets().read_file("assets/folder0/file0.txt"); }
