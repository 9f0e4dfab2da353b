// Makes bodies: whole, one range, or multipart/byteranges (RFC 9110, 14.6).
#ifndef EMBEDFS_HTTP_DETAIL_BODY_BUILDER_HPP
#define EMBEDFS_HTTP_DETAIL_BODY_BUILDER_HPP

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "../response.hpp"
#include "range.hpp"

namespace embedfs {
inline namespace v1 {
namespace http {
namespace detail {

inline range_text content_range(byte_range range, std::size_t size) noexcept {
  return range_text() << "bytes " << range.start << "-" << range.start + range.size - 1 << "/"
                      << size;
}

class body_builder {
 public:
  // Bytes that last as long as the program.
  static body of(std::string_view bytes) noexcept {
    body made;
    made.only_ = bytes;
    return made;
  }
  // A string, or an overlay's handle.
  template <class Owner>
  static body of(Owner owner) {
    auto kept = std::make_shared<const Owner>(std::move(owner));
    body made = of(std::string_view(*kept));
    made.owner_ = std::move(kept);
    return made;
  }

  static body slice(body whole, byte_range range) noexcept {
    whole.only_ = whole.only_.substr(range.start, range.size);
    return whole;
  }

  static body multipart(const body& whole, const range_set& ranges, std::string_view type,
                        std::string_view boundary) {
    struct parts {
      body whole;
      std::vector<std::string> frames;
      std::vector<std::string_view> pieces;
    };
    const auto kept = std::make_shared<parts>();
    kept->whole = whole;
    kept->frames.reserve(ranges.count() + 1);  // so that no frame moves once it is viewed
    const auto next_frame = [&]() -> std::string& {
      return kept->frames.emplace_back(kept->frames.empty() ? "--" : "\r\n--").append(boundary);
    };
    for (const byte_range range : ranges) {
      std::string& frame = next_frame();
      frame.append("\r\nContent-Range: ").append(content_range(range, whole.size()).view());
      frame.append("\r\nContent-Type: ").append(type).append("\r\n\r\n");
      kept->pieces.emplace_back(frame);
      kept->pieces.push_back(whole.only_.substr(range.start, range.size));
    }
    kept->pieces.emplace_back(next_frame().append("--\r\n"));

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
