// file_server's responses, with no sockets: the conformance corpus, lifetimes and caching.
#include <cstdlib>
#include <embedfs/overlay.hpp>
#include <fstream>
#include <nlohmann/json.hpp>
#include <optional>

#include "support.hpp"

namespace {
thread_local std::size_t allocations = 0;

void* counted(void* memory) noexcept {
  ++allocations;
  return memory;
}
}  // namespace

// NOLINTBEGIN(misc-new-delete-overloads)
void* operator new(std::size_t size) { return counted(std::malloc(size)); }
void* operator new(std::size_t size, const std::nothrow_t&) noexcept { return operator new(size); }
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t) noexcept { std::free(memory); }
// NOLINTEND(misc-new-delete-overloads)

namespace {

string_pairs headers_of(const response& got) {
  string_pairs sent;
  got.for_each_header([&](auto name, auto value) { sent.emplace_back(name, value); });
  return sent;
}

void check_case(const file_server& server, const nlohmann::json& each) {
  const std::string target = each["target"];
  string_pairs headers;
  for (const auto& line : each["headers"].items()) {
    std::string value = line.value();
    if (const std::size_t at = value.find("$ETAG"); at != std::string::npos) {
      value.replace(at, 5, tag_of(get(server, target)));
    }
    headers.emplace_back(line.key(), value);
  }
  const response got = get(server, target, headers, each["method"].get<std::string>());
  const nlohmann::json& expected = each.contains("embedfs") ? each["embedfs"] : each["go"];

  EXPECT_EQ(got.status(), expected["status"].get<int>());
  const nlohmann::json lines = expected.value("headers", nlohmann::json::object());
  for (const auto& line : lines.items()) {
    const std::string_view value = got.header(line.key());
    EXPECT_EQ(value.substr(0, value.find("; boundary=")), line.value().get<std::string>());
  }
  if (expected.contains("parts")) {
    EXPECT_EQ(parts_of(got), expected["parts"].get<string_pairs>());
  }
  if (expected.contains("body")) {
    EXPECT_EQ(got.body().str(), expected["body"].get<std::string>());
    for (const char* name : {"Content-Type", "Content-Range", "Accept-Ranges", "Location"}) {
      EXPECT_EQ(!got.header(name).empty(), lines.contains(name)) << name;
    }
  }
}

template <class Files>
void check_corpus(const Files& files) {
  const auto corpus = nlohmann::json::parse(std::ifstream(EMBEDFS_CONFORMANCE_DIR "/http.json"));
  ASSERT_FALSE(corpus["cases"].empty());
  for (const nlohmann::json& each : corpus["cases"]) {
    SCOPED_TRACE(each["id"].get<std::string>());
    const nlohmann::json given = each.value("options", nlohmann::json::object());
    options chosen;
    if (given.contains("listings")) chosen.listings = given["listings"].get<bool>();
    check_case(file_server{files, chosen}, each);
  }
}

TEST(http_conformance, from_the_binary) { check_corpus(corpus_files()); }

TEST(http_conformance, from_an_overlay) {
  const embedfs::overlay files = embedfs::overlay::in_memory();
  for (const embedfs::entry& entry : embedded::corpus().walk().value()) {
    if (!entry.is_dir()) files.write_file(entry.path(), entry.read().value()).value();
  }
  check_corpus(files.sub("site").value());
}

TEST(file_server, body_is_a_view_into_the_binary) {
  const response got = get(file_server{embedded::site()}, script);
  EXPECT_EQ(got.body().from(0).data(), site_file(script.substr(1)).data());
  EXPECT_EQ(got.body().end() - got.body().begin(), 1);
}

TEST(file_server, plain_get_does_not_allocate) {
  options chosen;
  chosen.immutable = {"assets/*.css"};
  chosen.headers = {{"X-Frame-Options", "DENY"}};
  const file_server server{embedded::site(), chosen};
  const std::string tag = tag_of(get(server, script));
  const std::size_t before = allocations;
  const int statuses[] = {
      server.respond(request("GET", "/")).status(),
      server.respond(request("GET", "/unnamed")).status(),
      server.respond(request("GET", "/assets/app-1f2e.js?v=1")).status(),
      server.respond(request("GET", script).add_header("Accept-Encoding", "gzip, br")).status(),
      server.respond(request("GET", script).add_header("Range", "bytes=1-2")).status(),
      server.respond(request("GET", script).add_header("If-None-Match", tag)).status(),
  };
  EXPECT_EQ(allocations, before);
  EXPECT_EQ(testing::PrintToString(statuses), "{ 200, 200, 200, 200, 206, 304 }");
  EXPECT_GT(allocations, before) << "the counter does not work";
}

TEST(file_server, response_outlives_its_server_and_request) {
  options chosen;
  chosen.headers = {{"X-Note", "long enough to be on the heap"}};
  chosen.content_types = {{".js", "application/x-long-enough-for-the-heap"}};
  const response got = get(file_server{embedded::site(), chosen}, std::string(script));
  chosen = {};
  EXPECT_EQ(got.header("x-note"), "long enough to be on the heap");
  EXPECT_EQ(got.header("Content-Type"), "application/x-long-enough-for-the-heap");
}

TEST(file_server, request_keeps_temporary_text) {
  const std::string query(40, 'q');
  std::optional<request> first(request(std::string("GET"), std::string(script) + "?" + query));
  first->add_header(std::string("Range"), "bytes=0-3" + std::string(40, ','));
  first->add_header("Accept-Encoding", std::string("br"));
  const request copy = *first;
  first.reset();
  EXPECT_EQ(file_server{embedded::site()}.respond(copy).body().str(), "<!--");
}

TEST(file_server, head_has_the_headers_of_get) {
  const file_server server{embedded::site()};
  for (const char* range : {"", "bytes=1-2", "bytes=1-2,-5", "bytes=99999-"}) {
    const response full = get(server, script, {{"Range", range}});
    const response head = get(server, script, {{"Range", range}}, "HEAD");
    EXPECT_EQ(headers_of(head), headers_of(full)) << range;
    EXPECT_EQ(head.header("Content-Length"), std::to_string(full.body().size())) << range;
    EXPECT_TRUE(head.body().empty()) << range;
  }
}

TEST(file_server, types_of_todays_sites) {
  const embedfs::overlay files = embedfs::overlay::in_memory();
  const string_pairs cases = {
      {"a.woff2", "font/woff2"},
      {"a.AVIF", "image/avif"},
      {"a.webmanifest", "application/manifest+json"},
      {"a.js.map", "application/json"},
      {"a.mp4", "video/mp4"},
      {"a.webm", "video/webm"},
      {"a.longer-than-any-extension", "text/plain; charset=utf-8"},
      {"js", "text/plain; charset=utf-8"},
  };
  for (const auto& [name, type] : cases) {
    files.write_file(name, "text").value();
    EXPECT_EQ(get(file_server{files}, "/" + name).header("Content-Type"), type) << name;
  }
}

TEST(file_server, hundreds_of_ranges_get_the_whole_file) {
  const file_server server{embedded::site()};
  std::string header = "bytes=0-0";
  for (int count = 1; count < 500; ++count) {
    EXPECT_EQ(get(server, script, {{"Range", header}}).status(), count <= 64 ? 206 : 200) << count;
    header += "," + std::to_string(count) + "-" + std::to_string(count);
  }
}

TEST(caching, tag_is_the_content_hash_and_everything_is_revalidated) {
  const file_server server{embedded::site()};
  EXPECT_EQ(tag_of(get(server, script)),
            '"' + script_in(embedded::site()).sha256().hex().substr(0, 32) + '"');
  for (const char* target : {"/", "/index.html", "/missing", "/folder/tiny.txt"}) {
    EXPECT_EQ(get(server, target).header("Cache-Control"), "no-cache") << target;
  }
}

TEST(caching, not_modified_keeps_only_what_a_cache_needs) {
  const file_server server{embedded::site()};
  const std::string tag = tag_of(get(server, script, {{"Accept-Encoding", "br"}}));
  const string_pairs sent = headers_of(
      get(server, script,
          {{"Accept-Encoding", "br"}, {"If-None-Match", "\"a,b\""}, {"if-none-match", tag}}));
  const string_pairs expected = {
      {"ETag", tag}, {"Cache-Control", "no-cache"}, {"Vary", "Accept-Encoding"}};
  EXPECT_EQ(sent, expected);
}

TEST(caching, conditions_apply_to_listings_but_not_to_errors) {
  const file_server server{embedded::corpus()};
  EXPECT_EQ(get(server, "/", {{"If-None-Match", "*"}}).status(), 304);
  EXPECT_EQ(get(server, "/", {{"If-Match", "\"x\""}}).status(), 412);
  EXPECT_EQ(get(server, "/missing", {{"If-Match", "\"x\""}}).status(), 404);
}

}  // namespace
