#include "assets.checked.hpp"

std::string_view page() { return embedded::assets<"assets/folder0/file0.txt">(); }
