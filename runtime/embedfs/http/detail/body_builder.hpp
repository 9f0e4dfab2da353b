// Makes bodies: of some bytes, of a range of them, of several bodies in a row, or streamed.
#ifndef EMBEDFS_HTTP_DETAIL_BODY_BUILDER_HPP
#define EMBEDFS_HTTP_DETAIL_BODY_BUILDER_HPP

#include <cstddef>
#include <functional>
#include <memory>
#include <string_view>
#include <utility>
#include <vector>

#include "../../detail/core/share.hpp"
#include "../../result.hpp"
#include "../response.hpp"
#include "range.hpp"

namespace embedfs {
inline namespace v1 {
namespace http {
namespace detail {

class body_builder {
 public:
  // Gives some of the bytes that start at an offset, in one piece.
  using reader = std::function<result<body>(std::size_t offset)>;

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

  // A body whose bytes are read as they are sent, so that it holds none of them.
  static body streamed(std::size_t size, reader read) {
    body made;
    made.unread_ = size;
    made.owner_ = embedfs::detail::share<const reader>(std::move(read));
    return made;
  }

  // body::from() for any body, streamed or not. The piece keeps its own bytes alive.
  static result<body> piece_from(const body& whole, std::size_t offset) {
    if (whole.unread_ == 0) return of(whole.from(offset), whole.owner_);
    return (*static_cast<const reader*>(whole.owner_.get()))(offset);
  }

  // Reads all of a streamed body now.
  static result<body> loaded(body whole) {
    if (whole.unread_ == 0) return whole;
    std::vector<body> pieces;
    for (std::size_t offset = 0; offset < whole.size(); offset += pieces.back().size()) {
      result<body> piece = piece_from(whole, offset);
      if (!piece) return piece;
      pieces.push_back(*std::move(piece));
    }
    return join(std::move(pieces));
  }

  // Streamed if any part is.
  static body join(std::vector<body> parts) {
    std::size_t size = 0;
    bool any_streamed = false;
    for (const body& part : parts) {
      size += part.size();
      any_streamed = any_streamed || part.unread_ != 0;
    }
    if (!any_streamed) return join_pieces(std::move(parts));
    return streamed(size, [parts = std::move(parts)](std::size_t offset) {
      auto part = parts.begin();
      for (; offset >= part->size(); ++part) offset -= part->size();
      return piece_from(*part, offset);
    });
  }

 private:
  static body join_pieces(std::vector<body> parts) {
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
