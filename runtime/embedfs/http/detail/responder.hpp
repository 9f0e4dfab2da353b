// Decides what a request's target stands for, in an fs or an overlay.
#ifndef EMBEDFS_HTTP_DETAIL_RESPONDER_HPP
#define EMBEDFS_HTTP_DETAIL_RESPONDER_HPP

#include <string>
#include <string_view>
#include <system_error>
#include <utility>

#include "../request.hpp"
#include "../response.hpp"
#include "buffer_cache.hpp"
#include "listing.hpp"
#include "negotiate.hpp"
#include "open_file.hpp"
#include "response_builder.hpp"
#include "settings.hpp"
#include "target.hpp"

namespace embedfs {
inline namespace v1 {
namespace http {
namespace detail {

template <class Files>
class responder {
 public:
  responder(const Files& files, const settings& config, buffer_cache& cache, const request& asked,
            response& answer)
      : files_(files), config_(config), cache_(cache), asked_(asked), out_(config, asked, answer) {}

  void run(std::string_view mount_point) {
    if (asked_.method() != "GET" && asked_.method() != "HEAD") {
      return out_.refuse(405, "405 method not allowed\n");
    }
    target wanted(asked_.target(), mount_point);
    if (wanted.refusal() == 400) return out_.refuse(400, "400 bad request\n");
    if (wanted.refusal() == 414) return out_.refuse(414, "414 URI too long\n");
    if (wanted.refusal() != 0) return not_found();
    if (!wanted.is_canonical()) return redirect(wanted.canonical_location(), wanted);
    if (wanted.ends_in_index()) {
      // A service worker may cache this page, and a browser will not navigate to a cached response
      // that came by a redirect.
      out_.vary_by("Sec-Fetch-Mode");
      const std::string_view mode = asked_[field::sec_fetch_mode];
      if (mode.empty() || mode == "navigate") return redirect("./", wanted);
    }
    route(wanted);
  }

 private:
  using file_type = open_file<Files>;

  // The first of these wins: a file, a directory's index page, the page of a clean URL, a listing,
  // and the fallback.
  void route(target& wanted) {
    result<file_type> file = open(wanted.path());
    if (!is_absent(file)) return send_at_name(file, wanted);
    const bool is_directory = file.error().code() == std::errc::is_a_directory;
    if (is_directory) {
      result<file_type> index = open(wanted.index_path());
      if (!is_absent(index)) return send_index(index, wanted);
    }
    if (config_->clean_urls && wanted.path() != ".") {
      result<file_type> page = open(wanted.page_path());
      if (!is_absent(page)) return send_at_name(page, wanted);
    }
    if (is_directory && lists_directories()) return send_listing(wanted);
    missing();
  }

  result<file_type> open(std::string_view path) const {
    return file_type::open(files_, path, cache_);
  }

  // Any other failure ends the search. A listing, say, would show what an index page that cannot be
  // read is there to cover.
  static bool is_absent(const result<file_type>& file) {
    return !file && (file.error().code() == std::errc::no_such_file_or_directory ||
                     file.error().code() == std::errc::is_a_directory);
  }

  // Asked at each request, because an overlay or a LIVE set may become a site at any time.
  [[nodiscard]] bool lists_directories() const {
    if (!config_->fallback.empty()) return false;
    return config_->listings ? *config_->listings : is_absent(open("index.html"));
  }

  void send_at_name(result<file_type>& file, const target& wanted) {
    if (!file) return out_.refuse(file.error());
    if (!wanted.ends_in_slash()) return send(*file);
    if (wanted.path() == ".") return not_found();  // a sub() whose root is a file
    redirect("../" + percent_escaped(wanted.name()), wanted);
  }

  void send_index(result<file_type>& index, const target& wanted) {
    if (!index) return out_.refuse(index.error());
    if (!wanted.ends_in_slash()) return add_slash(wanted);
    send(*index);
  }

  void send_listing(const target& wanted) {
    if (!wanted.ends_in_slash()) return add_slash(wanted);
    const auto entries = files_.read_dir(wanted.path());
    if (!entries) return out_.refuse(entries.error());
    out_.send_listing(listing(*entries));
  }

  // A file of an overlay's own may change under the same name, whatever the options say.
  void send(file_type& file) {
    out_.send_file(file, file.is_embedded() ? config_.cache_control(file.path()) : "no-cache");
  }

  void add_slash(const target& wanted) { redirect(percent_escaped(wanted.name()) + "/", wanted); }

  // `location` is always relative, so it works under any prefix and cannot name another site.
  void redirect(std::string location, const target& wanted) {
    if (!wanted.query().empty()) location.append("?").append(wanted.query());
    out_.redirect(std::move(location));
  }

  void missing() {
    if (config_->fallback.empty()) return not_found();
    out_.vary_by("Accept, Sec-Fetch-Mode");
    if (!is_navigation(asked_)) return not_found();
    result<file_type> page = open(config_->fallback);
    if (!page) return not_found();
    // Never immutable: a later binary may have a file at this path.
    out_.send_file(*page, "no-cache");
  }

  void not_found() {
    if (!config_->not_found_page.empty()) {
      result<file_type> page = open(config_->not_found_page);
      if (page) return out_.send_not_found_page(*page);
    }
    out_.refuse_as_not_found();
  }

  const Files& files_;
  const settings& config_;
  buffer_cache& cache_;
  const request& asked_;
  response_builder out_;
};

}  // namespace detail
}  // namespace http
}  // namespace v1
}  // namespace embedfs

#endif  // EMBEDFS_HTTP_DETAIL_RESPONDER_HPP
