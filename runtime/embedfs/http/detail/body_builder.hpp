// Makes bodies: of some bytes, of a range of them, or of several bodies in a row.
#ifndef EMBEDFS_HTTP_DETAIL_BODY_BUILDER_HPP
#define EMBEDFS_HTTP_DETAIL_BODY_BUILDER_HPP

#include <memory>
#include <string_view>
#include <utility>
#include <vector>

#include "../../detail/core/share.hpp"
#include "../response.hpp"
#include "range.hpp"

namespace embedfs {
inline namespace v1 {
namespace http {
namespace detail {

class body_builder {
 public:
  // With no owner, the bytes must last as long as the program.
  static body of(std::string_view bytes, std::shared_ptr<const void> owner = nullptr) noexcept {
    body made;
    made.only_ = bytes;
    made.owner_ = std::move(owner);
    return made;
  }
  // A string, or an overlay's handle.
  template <class Owner>
  static body of(Owner owner) {
    const auto kept = embedfs::detail::share<const Owner>(std::move(owner));
    return of(std::string_view(*kept), kept);
  }

  static body slice(body whole, byte_range range) noexcept {
    whole.only_ = whole.only_.substr(range.start, range.size);
    return whole;
  }

  static body join(std::vector<body> parts) {
    struct joined {
      std::vector<body> parts;
      std::vector<std::string_view> pieces;
    };
    const auto kept = embedfs::detail::share<joined>();
    kept->parts = std::move(parts);
    for (const body& part : kept->parts)
      kept->pieces.insert(kept->pieces.end(), part.begin(), part.end());

    body made;
    made.pieces_ = &kept->pieces;
    made.owner_ = kept;
    return made;
  }
};

}  // namespace detail
}  // namespace http
}  // namespace v1
}  // namespace embedfs

#endif  // EMBEDFS_HTTP_DETAIL_BODY_BUILDER_HPP
