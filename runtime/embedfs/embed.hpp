// Include this in a source that holds //embedfs:embed directives. docs/directives.md has the rules.
#ifndef EMBEDFS_EMBED_HPP
#define EMBEDFS_EMBED_HPP

#include <string_view>

#include "bytes.hpp"
#include "fs.hpp"

// The build writes this for each target with directives. It makes the target's sources refer to the
// target's own definitions, so that a linker cannot take another library's in their place.
#if __has_include(<embedfs.directives.hpp>)
#include <embedfs.directives.hpp>
#endif

#endif  // EMBEDFS_EMBED_HPP
