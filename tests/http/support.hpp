// What the HTTP tests share.
#ifndef EMBEDFS_TESTS_HTTP_SUPPORT_HPP
#define EMBEDFS_TESTS_HTTP_SUPPORT_HPP

#include <gtest/gtest.h>

#include <embedfs/http.hpp>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "corpus.embed.hpp"
#include "site.embed.hpp"

using embedfs::encoding;
using embedfs::http::file_server;
using embedfs::http::options;
using embedfs::http::request;
using embedfs::http::response;
using string_pairs = std::vector<std::pair<std::string, std::string>>;

inline constexpr std::string_view script = "/assets/app-1f2e.js";
inline constexpr std::string_view immutable = "public, max-age=31536000, immutable";

inline embedfs::entry script_in(embedfs::fs files) { return files.stat(script.substr(1)).value(); }
inline std::string_view site_file(std::string_view path) {
  return embedded::site().read_file(path).value();
}

inline embedfs::http::response get(const embedfs::http::file_server& server,
                                   std::string_view target, const string_pairs& headers = {},
                                   std::string_view method = "GET") {
  embedfs::http::request request(method, target);
  for (const auto& [name, value] : headers) request.add_header(name, value);
  return server.respond(request);
}

inline std::string tag_of(const embedfs::http::response& response) {
  return std::string(response.header("ETag"));
}

inline embedfs::fs corpus_files() { return embedded::corpus().sub("site").value(); }
inline file_server corpus_server() { return file_server{corpus_files()}; }

// The Content-Range and the bytes of each part of a multipart response.
inline string_pairs parts_of(const embedfs::http::response& response) {
  const std::string type(response.header("Content-Type"));
  const std::string delimiter = "\r\n--" + type.substr(type.find("boundary=") + 9);
  const std::string text = "\r\n" + response.body().str();
  string_pairs parts;
  std::size_t at = 0;
  for (std::size_t next; (next = text.find(delimiter, at + 1)) != std::string::npos; at = next) {
    const std::size_t range = text.find("Content-Range: ", at) + 15;
    const std::size_t bytes = text.find("\r\n\r\n", at) + 4;
    parts.emplace_back(text.substr(range, text.find('\r', range) - range),
                       text.substr(bytes, next - bytes));
  }
  EXPECT_EQ(text.substr(0, delimiter.size()), delimiter);
  EXPECT_EQ(text.substr(at), delimiter + "--\r\n");
  return parts;
}

#endif  // EMBEDFS_TESTS_HTTP_SUPPORT_HPP
