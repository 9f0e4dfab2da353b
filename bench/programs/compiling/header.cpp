#include "assets.embed.hpp"
