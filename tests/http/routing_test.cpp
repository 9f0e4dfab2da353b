// Which file, listing or redirect a target gets.
#include <embedfs/overlay.hpp>
#include <initializer_list>

#include "support.hpp"

namespace {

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
      {"http://example.test/abc.txt", 400},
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

TEST(file_server, an_index_page_that_cannot_be_looked_up_does_not_give_way_to_a_listing) {
  struct failing : embedfs::fs {
    embedfs::result<embedfs::entry> stat(std::string_view path) const {
      if (path == "index.html") return embedfs::error("open", path, std::errc::io_error);
      return fs::stat(path);
    }
  };
  EXPECT_EQ(get(file_server{failing{embedded::site()}}, "/").status(), 500);
}

file_server server_of(std::initializer_list<const char*> paths, const options& chosen = {}) {
  const embedfs::overlay files = embedfs::overlay::in_memory();
  for (const char* path : paths) files.write_file(path, path).value();
  return file_server{files, chosen};
}

// The file's path, "listing", "-> location", or else the status.
std::string outcome(const response& got) {
  if (got.status() == 301) return "-> " + std::string(got.header("Location"));
  if (got.status() != 200) return std::to_string(got.status());
  return tag_of(got).empty() ? "listing" : got.body().str();
}

void expect_outcomes(const file_server& server, const string_pairs& cases,
                     const string_pairs& headers = {}) {
  for (const auto& [target, expected] : cases) {
    EXPECT_EQ(outcome(get(server, target, headers)), expected) << target;
  }
}

const string_pairs navigation = {{"Sec-Fetch-Mode", "navigate"}};

TEST(spellings, only_the_canonical_one_is_served) {
  expect_outcomes(server_of({"admin/a.json", "@é"}),
                  {
                      {"/admin/a.json", "admin/a.json"},
                      {"//admin/a.json?q", "-> ../../admin/a.json?q"},
                      {"/./admin/a.json", "-> ../../admin/a.json"},
                      {"/x/../admin/a.json", "-> ../../../admin/a.json"},
                      {"/%2Fadmin/a.json", "-> ../admin/a.json"},
                      {"/admin%2fa.json", "-> ./admin/a.json"},
                      {"/%61dmin/a%2Ejson", "-> ../admin/a.json"},
                      {"/admin//", "-> ../../admin/"},
                      {"/.", "-> ./"},
                      {"//other.test", "-> ../other.test"},
                      {"/@é", "@é"},
                      {"/%40%c3%A9", "@é"},
                  });
}

TEST(spellings, a_redirect_stays_under_the_mount_point) {
  const file_server server = server_of({"a"});
  EXPECT_EQ(outcome(server.respond(request("GET", "/%61pp/a"), "/app")), "-> ../app/a");
  EXPECT_EQ(outcome(server.respond(request("GET", "/app/../a"), "/app")), "-> ../../app/a");
  EXPECT_EQ(outcome(server.respond(request("GET", "/app//"), "/app")), "-> ../../app/");
}

TEST(clean_urls, are_off_by_default) {
  expect_outcomes(server_of({"about.html"}), {{"/about", "404"}});
}

TEST(clean_urls, come_after_files_and_index_pages_and_before_the_fallback) {
  options chosen;
  chosen.clean_urls = true;
  chosen.fallback = "index.html";
  const file_server server =
      server_of({"index.html", "about.html", "blog.html", "blog/first.html", "both", "both.html",
                 "docs.html", "docs/index.html", "folder.html/a", "v1.2.html"},
                chosen);
  expect_outcomes(server,
                  {
                      {"/about?q", "about.html"},
                      {"/about.html", "about.html"},
                      {"/about/?q", "-> ../about?q"},
                      {"/blog", "blog.html"},
                      {"/blog/", "-> ../blog"},
                      {"/blog/first", "blog/first.html"},
                      {"/both", "both"},
                      {"/docs", "-> docs/"},
                      {"/v1.2", "v1.2.html"},
                      {"/folder", "index.html"},
                      {"/missing", "index.html"},
                  },
                  navigation);
}

TEST(listings, a_bare_tree_has_them_and_a_site_does_not) {
  expect_outcomes(server_of({"a/b", "c/index.html"}),
                  {{"/", "listing"}, {"/a", "-> a/"}, {"/a/", "listing"}});
  expect_outcomes(server_of({"a/b", "index.html"}), {{"/a", "404"}, {"/a/", "404"}});
}

TEST(listings, the_option_decides_for_either) {
  options chosen;
  chosen.listings = true;
  expect_outcomes(server_of({"a/b", "index.html"}, chosen), {{"/a/", "listing"}});
  chosen.listings = false;
  expect_outcomes(server_of({"a/b"}, chosen), {{"/", "404"}, {"/a", "404"}, {"/a/", "404"}});
}

TEST(listings, never_win_over_the_fallback) {
  options chosen;
  chosen.listings = true;
  chosen.fallback = "app.html";
  const file_server server = server_of({"a/b", "app.html"}, chosen);
  expect_outcomes(server, {{"/a", "app.html"}, {"/a/", "app.html"}}, navigation);
  expect_outcomes(server, {{"/a/", "404"}});
}

TEST(index_page, is_redirected_only_for_what_may_be_a_navigation) {
  const file_server server = server_of({"index.html"});
  const string_pairs fetch = {{"Sec-Fetch-Mode", "cors"}};
  expect_outcomes(server, {{"/index.html", "-> ./"}});
  expect_outcomes(server, {{"/index.html", "-> ./"}}, navigation);
  expect_outcomes(server, {{"/index.html", "index.html"}, {"/a/index.html", "404"}}, fetch);
  EXPECT_EQ(get(server, "/index.html").header("Vary"), "Sec-Fetch-Mode");
  EXPECT_EQ(get(server, "/index.html", fetch).header("Vary"), "Sec-Fetch-Mode");
}

embedfs::fs newest;
embedfs::fs newest_files() noexcept { return newest; }

TEST(accessor, a_sets_own_is_taken) {
  EXPECT_EQ(get(file_server{embedded::site}, "/folder/tiny.txt").body().str(), "x");
}

TEST(accessor, each_request_gets_the_files_that_it_gives_then) {
  newest = embedded::site();
  const file_server server{newest_files};
  const response earlier = get(server, "/");
  expect_outcomes(server,
                  {{"/folder/tiny.txt", "x"}, {"/folder/", "404"}, {"/private.txt", "404"}});

  newest = embedded::corpus();  // no site
  expect_outcomes(
      server,
      {{"/folder/tiny.txt", "404"}, {"/site/files/", "listing"}, {"/site/app.js", "run()\n"}});

  newest = embedded::corpus().sub("site").value();
  expect_outcomes(server, {{"/files/", "404"}});
  EXPECT_EQ(get(server, "/", {{"If-None-Match", tag_of(earlier)}}).status(), 200);
  EXPECT_EQ(earlier.body().str(), site_file("index.html"));
}

TEST(accessor, pages_that_the_options_name_may_go) {
  options chosen;
  chosen.fallback = "index.html";
  chosen.not_found_page = "404.html";
  newest = embedded::site();
  const file_server server{newest_files, chosen};
  newest = embedded::corpus();
  EXPECT_EQ(get(server, "/missing", navigation).body().str(), "404 page not found\n");
}

}  // namespace
