#include <iostream>

#include "assets.checked.hpp"

int main() { std::cout << embedded::assets<"assets/a.txt">(); }
