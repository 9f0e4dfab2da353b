// Makes each kind of response: a file or ranges of it, a listing, a redirect, an error.
#ifndef EMBEDFS_HTTP_DETAIL_RESPONSE_BUILDER_HPP
#define EMBEDFS_HTTP_DETAIL_RESPONSE_BUILDER_HPP

#include <algorithm>
#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#include "../../detail/core/share.hpp"
#include "../request.hpp"
#include "../response.hpp"
#include "body_builder.hpp"
#include "conditional.hpp"
#include "content_type.hpp"
#include "negotiate.hpp"
#include "range.hpp"
#include "settings.hpp"
#include "sniff.hpp"

namespace embedfs {
inline namespace v1 {
namespace http {
namespace detail {

inline range_text content_range(byte_range range, std::size_t size) noexcept {
  return range_text() << "bytes " << range.start << "-" << range.start + range.size - 1 << "/"
                      << size;
}

// File is an open_file. Its bytes are read last, and only those that are sent: none for HEAD.
class response_builder {
 public:
  response_builder(const settings& config, const request& asked, response& answer)
      : config_(config), asked_(asked), answer_(answer) {
    answer_.options_ = config_.viewed_by_responses();
  }

  // Names the request's headers that decided which file, if any, is sent.
  void vary_by(std::string_view names) {
    answer_.vary_ = {};
    answer_.vary_ << names;
  }

  void redirect(std::string location) {
    answer_.status_ = 301;
    answer_.location_ = std::move(location);
    set_body({});
  }

  void send_listing(std::string page) {
    if (stopped_by_precondition()) return;
    answer_.content_type_ = html_type;
    set_body(body_builder::of(std::move(page)));
  }

  template <class File>
  void send_file(File& file, std::string_view cache_control) {
    // Most clients that ask for a range cannot decode a slice of a compressed stream. One that is
    // resuming such a stream says so with If-Range.
    const digest version = file.version();
    const entity_tag plain_tag = make_tag(version);
    const form sent = negotiate(file, !range_for(asked_, plain_tag.view()).empty());
    answer_.tag_ =
        sent.coding.empty() ? plain_tag : make_tag(version, sent.coding, sent.encoded.size());
    answer_.cache_control_ = cache_control;
    if (stopped_by_precondition() || !describe(file, sent)) return;
    send_ranges(file, sent, range_for(asked_, answer_.tag_.view()));
  }

  // Conditions and ranges do not apply to an error.
  template <class File>
  void send_not_found_page(File& page) {
    answer_.status_ = 404;
    const form sent = has_plain_error() ? form() : negotiate(page, false);
    if (describe(page, sent)) send_ranges(page, sent, {});
  }

  void refuse(int status, std::string_view text) {
    forget_file();
    answer_.status_ = status;
    answer_.content_type_ = text_type;
    set_body(body_builder::of(text));
  }

  void refuse_as_not_found() { refuse(404, "404 page not found\n"); }

  // Only a disk, or a lack of memory, leads here.
  void refuse(const error& cause) {
    const std::error_code code = cause.code();
    if (code == std::errc::permission_denied) {
      refuse(403, "403 forbidden\n");
    } else if (code == std::errc::no_such_file_or_directory || code == std::errc::not_a_directory ||
               code == std::errc::is_a_directory || code == std::errc::invalid_argument ||
               code == std::errc::filename_too_long ||
               code == std::errc::too_many_symbolic_link_levels) {
      refuse_as_not_found();
    } else {
      refuse(500, "500 internal server error\n");
    }
  }

 private:
  template <class File>
  form negotiate(const File& file, bool prefer_plain) {
    const form chosen = choose_form(file, asked_[field::accept_encoding], prefer_plain);
    if (chosen.varies) {
      answer_.vary_ << (answer_.vary_.view().empty() ? "" : ", ") << "Accept-Encoding";
    }
    return chosen;
  }

  bool stopped_by_precondition() {
    const int status = failed_precondition(asked_, answer_.tag_.view());
    if (status == 0) return false;
    answer_.status_ = status;
    if (status == 412) {
      forget_file();
      set_body({});
    }
    return true;
  }

  // Sets the type and the encoding. False if the file had to be sniffed, and could not be read.
  template <class File>
  bool describe(File& file, const form& sent) {
    answer_.content_encoding_ = sent.coding;
    answer_.content_type_ = type_by_name(file.name(), config_->content_types);
    if (!answer_.content_type_.empty()) return true;
    const result<body> start =
        file.read({0, (std::min)(file.size(), sniffed_bytes)}).and_then(body_builder::loaded);
    if (!start) {
      refuse(start.error());
      return false;
    }
    answer_.content_type_ = sniff(start->from(0));
    return true;
  }

  template <class File>
  void send_ranges(File& file, const form& sent, std::string_view header) {
    const std::size_t size = sent.coding.empty() ? file.size() : sent.encoded.size();
    const range_set ranges(header, size);
    if (ranges.verdict() == range_verdict::malformed) return refuse(416, "invalid range\n");
    if (ranges.verdict() == range_verdict::unsatisfiable) {
      refuse(416, "invalid range: failed to overlap\n");
      answer_.content_range_ << "bytes */" << size;
      return;
    }
    byte_range range{0, size};
    if (ranges.verdict() == range_verdict::partial && ranges.count() == 1) {
      range = *ranges.begin();
      answer_.status_ = 206;
      answer_.content_range_ = content_range(range, size);
    } else if (ranges.verdict() == range_verdict::partial && sent.coding.empty()) {
      return send_multipart(file, ranges);  // never encoded: clients would decode the framing too
    }
    if (!sent.coding.empty())
      return set_body(body_builder::of(sent.encoded.substr(range.start, range.size)));
    result<body> bytes = read(file, range);
    if (!bytes) return refuse(bytes.error());
    set_body(*std::move(bytes), range.size);
  }

  // multipart/byteranges (RFC 9110, 14.6).
  template <class File>
  void send_multipart(File& file, const range_set& ranges) {
    const std::string boundary(fingerprint(file.version()).view());  // no file holds its own hash
    std::vector<body> parts;
    std::size_t length = 0;
    const auto add_frame = [&](const std::string& rest) {
      parts.push_back(body_builder::of((parts.empty() ? "--" : "\r\n--") + boundary + rest));
      length += parts.back().size();
    };
    for (const byte_range range : ranges) {
      std::string fields = "\r\nContent-Range: ";
      fields.append(content_range(range, file.size()).view());
      add_frame(
          fields.append("\r\nContent-Type: ").append(answer_.content_type_).append("\r\n\r\n"));
      result<body> bytes = read(file, range);
      if (!bytes) return refuse(bytes.error());
      parts.push_back(*std::move(bytes));
      length += range.size;
    }
    add_frame("--\r\n");
    answer_.status_ = 206;
    answer_.multipart_type_ =
        embedfs::detail::share<const std::string>("multipart/byteranges; boundary=" + boundary);
    answer_.content_type_ = *answer_.multipart_type_;
    set_body(body_builder::join(std::move(parts)), length);
  }

  template <class File>
  result<body> read(File& file, byte_range range) const {
    if (!wants_body()) return body();
    if (asked_.needs().streaming && !has_plain_error()) return file.read(range);
    return file.read(range).and_then(body_builder::loaded);
  }

  [[nodiscard]] bool has_plain_error() const noexcept {
    return answer_.status_ >= 400 && asked_.needs().plain_errors;
  }
  [[nodiscard]] bool wants_body() const noexcept {
    return asked_.method() != "HEAD" || has_plain_error();
  }

  void set_body(body bytes) {
    const std::size_t length = bytes.size();
    set_body(std::move(bytes), length);
  }
  // `length` is that of a GET.
  void set_body(body bytes, std::size_t length) {
    answer_.content_length_ << length;
    if (wants_body()) answer_.body_ = std::move(bytes);
  }

  // An error must not be cached as if it were the file.
  void forget_file() {
    answer_.tag_ = {};
    answer_.content_encoding_ = {};
    answer_.content_range_ = {};
    answer_.cache_control_ = "no-cache";
  }

  const settings& config_;
  const request& asked_;
  response& answer_;
};

}  // namespace detail
}  // namespace http
}  // namespace v1
}  // namespace embedfs

#endif  // EMBEDFS_HTTP_DETAIL_RESPONSE_BUILDER_HPP
