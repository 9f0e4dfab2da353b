// file_server's behaviour, with no sockets.
#include <atomic>
#include <cstdlib>
#include <embedfs/overlay.hpp>
#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>
#include <thread>

#include "packed.embed.hpp"
#include "site.embed.hpp"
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

using embedfs::encoding;
using embedfs::http::file_server;
using embedfs::http::options;
using embedfs::http::request;
using embedfs::http::response;

constexpr std::string_view script = "/assets/app-1f2e.js";
constexpr std::string_view immutable = "public, max-age=31536000, immutable";

embedfs::entry script_in(embedfs::fs files) { return files.stat(script.substr(1)).value(); }
std::string_view site_file(std::string_view path) {
  return embedded::site().read_file(path).value();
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

void check_corpus(const file_server& server) {
  const auto corpus = nlohmann::json::parse(std::ifstream(EMBEDFS_CONFORMANCE_DIR "/http.json"));
  ASSERT_FALSE(corpus["cases"].empty());
  for (const nlohmann::json& each : corpus["cases"]) {
    SCOPED_TRACE(each["id"].get<std::string>());
    check_case(server, each);
  }
}

TEST(http_conformance, from_the_binary) { check_corpus(corpus_server()); }

TEST(http_conformance, from_an_overlay) {
  const embedfs::overlay files = embedfs::overlay::in_memory();
  for (const embedfs::entry& entry : embedded::corpus().walk().value()) {
    if (!entry.is_dir()) files.write_file(entry.path(), entry.read().value()).value();
  }
  check_corpus(file_server{files.sub("site").value()});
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
      server.respond(request("GET", "/x/../assets//%61pp-1f2e.js?v=1")).status(),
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

TEST(file_server, names_stay_text_in_listings_and_redirects) {
  const embedfs::overlay files = embedfs::overlay::in_memory();
  files.write_file("<b a='\"&>/x", "").value();
  files.write_file("javascript:go()/x", "").value();
  const file_server server{files};
  const std::string page = get(server, "/").body().str();
  EXPECT_EQ(page.substr(page.find("<pre>")),
            "<pre>\n<a href=\"%3Cb%20a%3D%27%22%26%3E/\">&lt;b a=&#39;&#34;&amp;&gt;/</a>\n"
            "<a href=\"javascript%3Ago%28%29/\">javascript:go()/</a>\n</pre>\n");
  EXPECT_EQ(get(server, "/javascript:go()").header("Location"), "javascript%3Ago%28%29/");
}

TEST(file_server, forms_of_target) {
  const std::pair<std::string, int> cases[] = {
      {"http://example.test/abc.txt", 200},
      {"HTTPS://example.test?q", 200},
      {"", 400},
      {"*", 400},
      {"abc.txt", 400},
      {"/docs?a\r\nX-Injected: 1", 400},
      {"/a b", 400},
      {"/" + std::string(8191, 'a'), 404},
      {"/" + std::string(8192, 'a'), 414},
  };
  for (const auto& [target, status] : cases) {
    EXPECT_EQ(get(corpus_server(), target).status(), status) << target.substr(0, 40);
  }
}

TEST(file_server, mount_point) {
  const file_server server = corpus_server();
  const auto under = [&](std::string_view target) {
    return server.respond(request("GET", target), "/my app/v1/");
  };
  EXPECT_EQ(under("/my%20app/v1/docs/api/ref.txt").body().str(), "ref\n");
  EXPECT_EQ(under("/my%20app/v1/").status(), 200);
  EXPECT_EQ(under("/my%20app/v1?x").header("Location"), "v1/?x");
  EXPECT_EQ(under("/my%20app/v1/docs").header("Location"), "docs/");
  EXPECT_EQ(under("/my%20app/v1abc.txt").status(), 404);
  EXPECT_EQ(under("/abc.txt").status(), 404);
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
  for (const char* target : {"/", "/folder/", "/folder", "/missing", "/folder/tiny.txt"}) {
    EXPECT_EQ(get(server, target).header("Cache-Control"), "no-cache") << target;
  }
}

TEST(caching, not_modified_keeps_only_what_a_cache_needs) {
  const file_server server{embedded::site()};
  const std::string tag = tag_of(get(server, script, {{"Accept-Encoding", "br"}}));
  string_pairs sent;
  get(server, script,
      {{"Accept-Encoding", "br"}, {"If-None-Match", "\"a,b\""}, {"if-none-match", tag}})
      .for_each_header([&](auto name, auto value) { sent.emplace_back(name, value); });
  const string_pairs expected = {
      {"ETag", tag}, {"Cache-Control", "no-cache"}, {"Vary", "Accept-Encoding"}};
  EXPECT_EQ(sent, expected);
}

TEST(caching, conditions_apply_to_listings_but_not_to_errors) {
  const file_server server = corpus_server();
  EXPECT_EQ(get(server, "/files/", {{"If-None-Match", "*"}}).status(), 304);
  EXPECT_EQ(get(server, "/files/", {{"If-Match", "\"x\""}}).status(), 412);
  EXPECT_EQ(get(server, "/missing", {{"If-Match", "\"x\""}}).status(), 404);
}

TEST(options, immutable_patterns) {
  const std::tuple<const char*, const char*, bool> cases[] = {
      {"assets", "/assets/deep/font.css", true},
      {"assets/**", "/assets/deep/font.css", true},
      {"assets/*.css", "/assets/deep/font.css", false},
      {"**/*-[0-9a-f]*.js", "/assets/app-1f2e.js", true},
      {"asset", "/assets/app-1f2e.js", false},
      {"assets", "/assets/../", false},
      {"assets", "/assets/missing.js", false},
  };
  for (const auto& [pattern, target, expected] : cases) {
    options chosen;
    chosen.immutable = {pattern};
    EXPECT_EQ(get(file_server{embedded::site(), chosen}, target).header("Cache-Control"),
              expected ? immutable : "no-cache")
        << pattern << " " << target;
  }
}

file_server single_page_app() {
  embedfs::http::options options;
  options.immutable = {"assets"};
  options.fallback = "index.html";
  options.not_found_page = "404.html";
  options.headers = {{"Content-Security-Policy", "default-src 'self'"}};
  options.listings = false;
  embedfs::http::file_server files{embedded::site(), options};
  return files;
}

TEST(options, errors_about_immutable_files_are_not_cached) {
  for (const string_pairs& headers :
       {string_pairs{{"Range", "bytes=99999-"}}, string_pairs{{"If-Match", "\"x\""}}}) {
    const response got = get(single_page_app(), script, headers);
    EXPECT_GE(got.status(), 412);
    EXPECT_EQ(got.header("Cache-Control"), "no-cache");
    EXPECT_EQ(got.header("ETag"), "");
  }
}

TEST(options, fallback_is_for_navigations_only) {
  const std::tuple<const char*, const char*, int> cases[] = {
      {"Accept", "text/html,application/xhtml+xml,*/*;q=0.8", 200},
      {"Sec-Fetch-Mode", "navigate", 200},
      {"Accept", "*/*", 404},
      {"Accept", "text/css,*/*;q=0.1", 404},
      {"Accept", "text/html;q=0", 404},
      {"Sec-Fetch-Mode", "no-cors", 404},
  };
  for (const auto& [name, value, status] : cases) {
    for (const char* target : {"/users/a.b", "/assets/gone.js", "/folder/", "/unnamed/x"}) {
      const response got = get(single_page_app(), target, {{name, value}});
      EXPECT_EQ(got.status(), status) << value << " " << target;
      EXPECT_EQ(got.body().str(), site_file(status == 200 ? "index.html" : "404.html"));
      EXPECT_EQ(got.header("Cache-Control"), "no-cache");
      EXPECT_EQ(got.header("Vary"), "Accept, Sec-Fetch-Mode, Accept-Encoding");
    }
  }
}

TEST(options, not_found_page_ignores_conditions_and_ranges) {
  const response got =
      get(single_page_app(), "/missing",
          {{"If-None-Match", "*"}, {"Range", "bytes=0-1"}, {"Accept-Encoding", "br"}});
  EXPECT_EQ(got.status(), 404);
  EXPECT_EQ(got.header("Content-Type"), "text/html; charset=utf-8");
  EXPECT_EQ(got.header("Content-Encoding"), "br");
  EXPECT_EQ(got.body().str(), embedded::site().stat("404.html")->encoded(encoding::br));
}

TEST(options, without_listings_a_directory_does_not_show_that_it_exists) {
  EXPECT_EQ(get(single_page_app(), "/folder").status(), 404);
  EXPECT_EQ(get(single_page_app(), "/folder/tiny.txt").status(), 200);
  EXPECT_EQ(get(single_page_app(), "/").status(), 200);
}

TEST(options, extra_headers_go_on_every_response) {
  for (const char* target : {"/", "/index.html", "/missing", "/%"}) {
    EXPECT_EQ(get(single_page_app(), target).header("Content-Security-Policy"),
              "default-src 'self'");
  }
}

TEST(options, own_cache_control_replaces_the_default_on_files) {
  options chosen;
  chosen.headers = {{"cache-control", "max-age=60"}};
  const file_server server{embedded::site(), chosen};
  std::string values;
  get(server, script).for_each_header([&](std::string_view name, std::string_view value) {
    if (name.substr(1, 4) == "ache") values += value;
  });
  EXPECT_EQ(values, "max-age=60");
  EXPECT_EQ(get(server, "/missing").header("Cache-Control"), "no-cache");
}

TEST(options, mistakes_are_refused_at_once) {
  const std::pair<options, std::string> cases[] = {
      {{{"/assets"}}, "immutable /assets: invalid pattern syntax; write it like assets/*.js"},
      {{{"a["}}, "immutable a[: invalid pattern syntax; write it like assets/*.js"},
      {{{}, "app.html"}, "fallback app.html: file does not exist"},
      {{{}, "/index.html"}, "fallback /index.html: leave out the leading slash"},
      {{{}, "", "folder"}, "not_found_page folder: is a directory"},
      {{{}, "", "", {{"A B", "c"}}}, "header A B: invalid name"},
      {{{}, "", "", {{"A", "b\r\nC: d"}}},
       "header A: the value is empty or holds a control character"},
      {{{}, "", "", {{"content-length", "1"}}},
       "header content-length: the server sets this one itself"},
      {{{}, "", "", {}, {{"js", "a/b"}}}, "content type js: an extension starts with a dot"},
  };
  for (const auto& [chosen, message] : cases) {
    try {
      const file_server server{embedded::site(), chosen};
      ADD_FAILURE() << "accepted: " << message;
    } catch (const embedfs::bad_result& failure) {
      EXPECT_EQ(failure.what(), "file_server: " + message);
    }
  }
}

TEST(encodings, follow_the_weights) {
  const string_pairs cases = {
      {"", ""},
      {"gzip", "gzip"},
      {"X-GZIP", "gzip"},
      {"deflate, zstd", "zstd"},
      {"gzip;q=0", ""},
      {"gzip ; Q=0.001", "gzip"},
      {"br;q=0.5, gzip;q=0.51", "gzip"},
      {"gzip;q=0.5, identity", ""},
      {"gzip, identity", "gzip"},
      {"gzip;q=0.5, *;q=0.9, br;q=0", "zstd"},
      {"*;q=0", ""},
      {"gzip;q=2, br;q=x", ""},
      {"gzipped", ""},
  };
  const file_server server{embedded::site()};
  for (const auto& [accepted, coding] : cases) {
    const response got = get(server, script, {{"Accept-Encoding", accepted}});
    EXPECT_EQ(got.header("Content-Encoding"), coding) << accepted;
    EXPECT_EQ(got.header("Vary"), "Accept-Encoding");
    EXPECT_EQ(got.header("Content-Type"), "text/javascript; charset=utf-8");
  }
}

TEST(encodings, each_has_its_own_bytes_and_tag_and_the_smallest_wins_a_tie) {
  const file_server server{embedded::site()};
  std::string earlier_tags = tag_of(get(server, script));
  std::size_t smallest = SIZE_MAX;
  for (const auto& [name, form] : {std::pair("gzip", encoding::gzip), std::pair("br", encoding::br),
                                   std::pair("zstd", encoding::zstd)}) {
    const response got =
        get(server, script, {{"Accept-Encoding", name}, {"If-None-Match", earlier_tags}});
    EXPECT_EQ(got.status(), 200);
    EXPECT_EQ(got.body().from(0).data(), script_in(embedded::site()).encoded(form).data());
    earlier_tags += ", " + tag_of(got);
    smallest = std::min(smallest, got.body().size());
  }
  EXPECT_EQ(get(server, script, {{"Accept-Encoding", "gzip, br, zstd"}}).body().size(), smallest);
}

TEST(encodings, a_file_with_one_form_does_not_vary) {
  const response got =
      get(file_server{embedded::site()}, "/folder/tiny.txt", {{"Accept-Encoding", "*"}});
  EXPECT_EQ(got.header("Vary"), "");
  EXPECT_EQ(got.header("Content-Encoding"), "");
}

TEST(encodings, ranges_are_of_the_plain_bytes_unless_resuming) {
  const file_server server{embedded::site()};
  string_pairs headers = {{"Accept-Encoding", "gzip"}};
  const response whole = get(server, script, headers);
  headers.emplace_back("Range", "bytes=0-3");
  EXPECT_EQ(get(server, script, headers).body().str(), "<!--");
  headers.emplace_back("If-Range", tag_of(get(server, script)));
  EXPECT_EQ(get(server, script, headers).body().str(), "<!--");
  headers[2].second = tag_of(whole);
  EXPECT_EQ(get(server, script, headers).body().str(), whole.body().str().substr(0, 4));
  headers[1].second = "bytes=0-1,3-4";
  EXPECT_EQ(get(server, script, headers).body().str(), whole.body().str());
}

TEST(encodings, compressed_set_is_expanded_only_for_a_client_that_needs_it) {
  // The real image, with a codec that counts its calls and fails them.
  static int expansions = 0;
  static constexpr embedfs::detail::expander failing{
      [](const embedfs::detail::expander&, embedfs::detail::image, std::uint32_t,
         const char*&) noexcept { return ++expansions, std::errc::not_enough_memory; },
      nullptr};
  const std::string_view stored = script_in(embedded::packed()).encoded(encoding::gzip);
  const char* header = stored.data();
  while (std::string_view(header, 8) != "\211embedfs") --header;
  const file_server server{embedfs::detail::access::mount(header, &failing)};

  expansions = 0;
  EXPECT_EQ(get(server, script, {{"Accept-Encoding", "gzip"}}).body().from(0).data(),
            stored.data());
  EXPECT_EQ(get(server, script, {{"If-None-Match", "*"}}).status(), 304);
  EXPECT_EQ(expansions, 0);
  EXPECT_EQ(get(server, script).status(), 500);
  EXPECT_EQ(expansions, 1);
}

TEST(encodings, compressed_set_answers_like_a_plain_one) {
  const file_server server{embedded::packed()};
  EXPECT_EQ(get(server, script, {{"Accept-Encoding", "br"}}).body().str(),
            site_file(script.substr(1)));
  const response sniffed = get(server, "/unnamed", {{"Accept-Encoding", "gzip"}});
  EXPECT_EQ(sniffed.header("Content-Type"), "text/html; charset=utf-8");
  EXPECT_EQ(sniffed.header("Content-Encoding"), "gzip");
}

TEST(serving_an_overlay, a_change_shows_at_once_and_spares_earlier_responses) {
  const embedfs::overlay files = embedfs::overlay::in_memory(embedded::site());
  const file_server server{files};
  const string_pairs gzip = {{"Accept-Encoding", "gzip"}};
  EXPECT_EQ(get(server, script, gzip).header("Content-Encoding"), "gzip");

  files.write_file(script.substr(1), "first").value();
  const response whole = get(server, script, gzip);
  const response parts = get(server, script, {{"Range", "bytes=0-0,-2"}});
  files.write_file(script.substr(1), "second").value();
  EXPECT_EQ(get(server, script, {{"If-None-Match", tag_of(whole)}}).body().str(), "second");
  EXPECT_EQ(whole.body().str(), "first");
  EXPECT_EQ(parts_of(parts), (string_pairs{{"bytes 0-0/5", "f"}, {"bytes 3-4/5", "st"}}));
}

TEST(serving_an_overlay, only_embedded_files_are_immutable) {
  const embedfs::overlay files = embedfs::overlay::in_memory(embedded::site());
  const file_server server{files, {{"assets"}}};
  EXPECT_EQ(get(server, script).header("Cache-Control"), immutable);
  files.write_file(script.substr(1), "edited").value();
  EXPECT_EQ(get(server, script).header("Cache-Control"), "no-cache");
}

TEST(file_server, an_index_page_that_cannot_be_looked_up_does_not_give_way_to_a_listing) {
  struct failing : embedfs::fs {
    embedfs::result<embedfs::entry> stat(std::string_view path) const {
      if (path == "index.html") return embedfs::error("open", path, std::errc::io_error);
      return fs::stat(path);
    }
  };
  EXPECT_EQ(get(file_server{failing{embedded::site()}}, "/").status(), 500);
}

class serving_a_directory : public testing::Test {
 protected:
  void SetUp() override {
    std::string name = testing::TempDir() + "embedfs-http-XXXXXX";
    ASSERT_NE(mkdtemp(name.data()), nullptr);
    top_ = name;
    std::filesystem::create_directory(top_ / "site");
  }
  void TearDown() override { std::filesystem::remove_all(top_); }
  [[nodiscard]] embedfs::overlay files() const {
    return embedfs::overlay::on_disk({}, top_ / "site").value();
  }

  std::filesystem::path top_;
};

TEST_F(serving_a_directory, tag_matches_the_bytes_while_the_file_changes) {
  const embedfs::overlay disk = files();
  const file_server server{disk};
  const std::string versions[] = {"one", "the other"};
  std::string tags[2];
  for (const int which : {0, 1}) {
    disk.write_file("a.txt", versions[which]).value();
    tags[which] = tag_of(get(server, "/a.txt"));
  }
  std::atomic<bool> done{false};
  std::thread writer([&] {
    for (int i = 0; i < 200; ++i) disk.write_file("a.txt", versions[i % 2]).value();
    done = true;
  });
  do {
    const response got = get(server, "/a.txt");
    const int which = tag_of(got) == tags[0] ? 0 : 1;
    EXPECT_EQ(tag_of(got), tags[which]);
    EXPECT_EQ(got.body().str(), versions[which]);
  } while (!done);
  writer.join();
}

TEST_F(serving_a_directory, nothing_outside_it_or_secret_is_reached) {
  std::ofstream(top_ / "outside.txt") << "private";
  std::ofstream(top_ / "site/.env") << "private";
  std::ofstream(top_ / "site/a.txt") << "public";
  std::filesystem::create_symlink("../outside.txt", top_ / "site/link.txt");
  std::filesystem::create_symlink("loop", top_ / "site/loop");
  const file_server server{files()};
  EXPECT_EQ(get(server, "/a.txt").body().str(), "public");
  const std::string targets[] = {
      "/../outside.txt", "/..%2foutside.txt", "/link.txt", "/.env",
      "/loop",           "/a.txt%00.js",      "/a.txt/x",  "/" + std::string(5000, 'n')};
  for (const std::string& target : targets) {
    EXPECT_EQ(get(server, target).status(), 404) << target.substr(0, 40);
  }
}

}  // namespace
