// What each option does, and the mistakes that are refused.
#include <tuple>

#include "support.hpp"

namespace {

TEST(options, immutable_patterns) {
  const std::tuple<const char*, const char*, bool> cases[] = {
      {"assets", "/assets/deep/font.css", true},
      {"assets/**", "/assets/deep/font.css", true},
      {"assets/*.css", "/assets/deep/font.css", false},
      {"**/*-[0-9a-f]*.js", "/assets/app-1f2e.js", true},
      {"asset", "/assets/app-1f2e.js", false},
      {"assets", "/", false},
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
  options.clean_urls = true;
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

}  // namespace
