// Answers one request, from an fs or an overlay.
#ifndef EMBEDFS_HTTP_DETAIL_RESPONDER_HPP
#define EMBEDFS_HTTP_DETAIL_RESPONDER_HPP

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <system_error>
#include <type_traits>
#include <utility>

#include "../../fs.hpp"
#include "../request.hpp"
#include "../response.hpp"
#include "body_builder.hpp"
#include "conditional.hpp"
#include "content_type.hpp"
#include "listing.hpp"
#include "negotiate.hpp"
#include "range.hpp"
#include "settings.hpp"
#include "sniff.hpp"
#include "target.hpp"

namespace embedfs {
inline namespace v1 {
namespace http {
namespace detail {

template <class Files>
class responder {
 public:
  static response respond(const void* files, const settings& config, const request& asked,
                          std::string_view mount_point) {
    response answer;
    responder(*static_cast<const Files*>(files), config, asked, answer).run(mount_point);
    return answer;
  }

 private:
  using entry_type = typename decltype(std::declval<const Files&>().stat("."))::value_type;

  responder(const Files& files, const settings& config, const request& asked, response& answer)
      : files_(files), config_(config), asked_(asked), answer_(answer) {}

  void run(std::string_view mount_point) {
    answer_.options_ = config_.viewed_by_responses();
    const bool head = asked_.method() == "HEAD";
    if (head || asked_.method() == "GET") {
      route(target(asked_.target(), mount_point));
    } else {
      refuse(405, "405 method not allowed\n");
    }
    if (answer_.status_ != 304) answer_.content_length_ << answer_.body_.size();
    if (head) answer_.body_ = {};
  }

  void route(const target& wanted) {
    if (wanted.refusal() == 400) return refuse(400, "400 bad request\n");
    if (wanted.refusal() == 414) return refuse(414, "414 URI too long\n");
    if (wanted.refusal() != 0) return not_found();
    if (wanted.ends_in_index()) return redirect("", ".", "/", wanted);

    const auto found = files_.stat(wanted.path());
    if (!found) return lookup_failed(found.error());
    if (found->is_dir()) return send_directory(wanted);
    if (!wanted.ends_in_slash()) return send_file(*found, cache_control_for(*found));
    if (wanted.last_segment() == ".") return not_found();
    redirect("../", wanted.last_segment(), "", wanted);
  }

  void send_directory(const target& wanted) {
    const auto index = files_.stat(wanted.index_path());
    if (!index && index.error().code() != std::errc::no_such_file_or_directory) {
      return read_failed(index.error());  // a listing would show what the page is there to cover
    }
    const bool has_index = index && !index->is_dir();
    if (!has_index && !config_->listings) return missing();
    if (!wanted.ends_in_slash()) return redirect("", wanted.last_segment(), "/", wanted);
    if (has_index) return send_file(*index, cache_control_for(*index));

    const auto entries = files_.read_dir(wanted.path());
    if (!entries) return lookup_failed(entries.error());
    if (stopped_by_precondition()) return;
    answer_.content_type_ = html_type;
    answer_.body_ = body_builder::of(listing(*entries));
  }

  // Always relative, so it works under any prefix and cannot name another site.
  void redirect(std::string_view before, std::string_view name, std::string_view after,
                const target& wanted) {
    answer_.status_ = 301;
    std::string& location = answer_.location_.append(before);
    append_percent_escaped(location, name);
    location.append(after);
    if (!wanted.query().empty()) location.append("?").append(wanted.query());
  }

  // A file of an overlay's own may change under the same name, whatever the options say.
  [[nodiscard]] std::string_view cache_control_for(const entry_type& file) const {
    if constexpr (!std::is_same_v<entry_type, entry>) {
      if (!file.is_embedded()) return "no-cache";
    }
    return config_.cache_control(file.path());
  }

  void send_file(const entry_type& file, std::string_view cache_control) {
    // An overlay's entry reads its file once and keeps it, so the tag is that of the bytes sent.
    // Its hash is all zeros if that read failed.
    digest hash = file.sha256();
    if (hash == digest{}) {
      if (const auto bytes = file.read(); !bytes) return read_failed(bytes.error());
      hash = file.sha256();
    }
    // Most clients that ask for a range cannot decode a slice of a compressed stream. One that is
    // resuming such a stream says so with If-Range.
    const entity_tag plain_tag = make_tag(hash);
    const form sent = negotiate(file, !range_for(asked_, plain_tag.view()).empty());
    answer_.tag_ =
        sent.coding.empty() ? plain_tag : make_tag(hash, sent.coding, sent.encoded.size());
    answer_.cache_control_ = cache_control;
    if (stopped_by_precondition() || !fill(file, sent)) return;
    narrow_to(range_for(asked_, answer_.tag_.view()), hash);
  }

  form negotiate(const entry_type& file, bool prefer_plain) {
    const form chosen = choose_form(file, asked_[field::accept_encoding], prefer_plain);
    if (chosen.varies) {
      answer_.vary_ =
          answer_.vary_.empty() ? "Accept-Encoding" : "Accept, Sec-Fetch-Mode, Accept-Encoding";
    }
    return chosen;
  }

  bool stopped_by_precondition() {
    const int status = failed_precondition(asked_, answer_.tag_.view());
    if (status == 412) forget_file();
    if (status != 0) answer_.status_ = status;
    return status != 0;
  }

  // Sets the whole body. A COMPRESS set expands the file only to send it plain, or to sniff it.
  bool fill(const entry_type& file, const form& sent) {
    std::string_view type = type_by_name(file.name(), config_->content_types);
    if (sent.coding.empty() || type.empty()) {
      auto bytes = file.read();
      if (!bytes) {
        read_failed(bytes.error());
        return false;
      }
      answer_.body_ = body_builder::of(*std::move(bytes));
      if (type.empty()) type = sniff(answer_.body_.from(0));
    }
    if (!sent.coding.empty()) answer_.body_ = body_builder::of(sent.encoded);
    answer_.content_type_ = type;
    answer_.content_encoding_ = sent.coding;
    return true;
  }

  void narrow_to(std::string_view header, const digest& hash) {
    const std::size_t size = answer_.body_.size();
    const range_set ranges(header, size);
    switch (ranges.verdict()) {
      case range_verdict::whole:
        return;
      case range_verdict::malformed:
        return refuse(416, "invalid range\n");
      case range_verdict::unsatisfiable:
        answer_.content_range_ << "bytes */" << size;
        return refuse(416, "invalid range: failed to overlap\n");
      case range_verdict::partial:
        break;
    }
    if (ranges.count() == 1) {
      answer_.status_ = 206;
      answer_.content_range_ = content_range(*ranges.begin(), size);
      answer_.body_ = body_builder::slice(std::move(answer_.body_), *ranges.begin());
    } else if (answer_.content_encoding_.empty()) {  // else clients would decode the framing too
      const auto boundary = fingerprint(hash);       // no file holds its own hash
      answer_.status_ = 206;
      answer_.body_ =
          body_builder::multipart(answer_.body_, ranges, answer_.content_type_, boundary.view());
      answer_.multipart_type_ = std::make_shared<const std::string>(
          std::string("multipart/byteranges; boundary=").append(boundary.view()));
      answer_.content_type_ = *answer_.multipart_type_;
    }
  }

  void lookup_failed(const error& cause) {
    if (cause.code() == std::errc::no_such_file_or_directory) return missing();
    read_failed(cause);
  }

  // Only a disk, or a lack of memory, leads here.
  void read_failed(const error& cause) {
    const std::error_code code = cause.code();
    if (code == std::errc::permission_denied) {
      refuse(403, "403 forbidden\n");
    } else if (code == std::errc::no_such_file_or_directory || code == std::errc::not_a_directory ||
               code == std::errc::is_a_directory || code == std::errc::invalid_argument ||
               code == std::errc::filename_too_long ||
               code == std::errc::too_many_symbolic_link_levels) {
      refuse(404, not_found_text);
    } else {
      refuse(500, "500 internal server error\n");
    }
  }

  void missing() {
    if (config_->fallback.empty()) return not_found();
    answer_.vary_ = "Accept, Sec-Fetch-Mode";
    const auto page = files_.stat(config_->fallback);
    if (!page || !is_navigation(asked_)) return not_found();
    // Never immutable: a later binary may have a file at this path.
    send_file(*page, "no-cache");
  }

  void not_found() {
    refuse(404, not_found_text);
    if (config_->not_found_page.empty()) return;
    if (const auto page = files_.stat(config_->not_found_page))
      fill(*page, negotiate(*page, false));
  }

  void refuse(int status, std::string_view text) {
    forget_file();
    answer_.status_ = status;
    answer_.content_type_ = text_type;
    answer_.body_ = body_builder::of(text);
  }

  // An error must not be cached as if it were the file.
  void forget_file() {
    answer_.tag_ = {};
    answer_.content_encoding_ = {};
    answer_.cache_control_ = "no-cache";
  }

  static constexpr std::string_view not_found_text = "404 page not found\n";

  const Files& files_;
  const settings& config_;
  const request& asked_;
  response& answer_;
};

}  // namespace detail
}  // namespace http
}  // namespace v1
}  // namespace embedfs

#endif  // EMBEDFS_HTTP_DETAIL_RESPONDER_HPP
