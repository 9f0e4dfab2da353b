// The command line of a test server: words such as port=8080.
#ifndef EMBEDFS_TESTS_HTTP_ARGUMENTS_HPP
#define EMBEDFS_TESTS_HTTP_ARGUMENTS_HPP

#include <embedfs/http.hpp>
#include <embedfs/overlay.hpp>
#include <map>
#include <string>

#include "site.embed.hpp"

class arguments {
 public:
  arguments(int argc, char** argv) {
    for (int i = 1; i < argc; ++i) {
      const std::string word = argv[i];
      given_[word.substr(0, word.find('='))] = word.substr(word.find('=') + 1);
    }
  }

  [[nodiscard]] std::string text(const std::string& name, const std::string& fallback = "") const {
    return given_.count(name) != 0 ? given_.at(name) : fallback;
  }

  template <class Number>
  void read(const std::string& name, Number& value) const {
    if (given_.count(name) != 0) value = static_cast<Number>(std::stol(given_.at(name)));
  }

  [[nodiscard]] embedfs::http::file_server files() const {
    embedfs::http::options options;
    if (given_.count("listings") != 0) options.listings = text("listings") == "True";
    options.not_found_page = text("not_found_page");
    const std::string directory = text("live");
    if (directory.empty()) return embedfs::http::file_server{embedded::site, options};
    embedfs::http::file_server files{embedfs::overlay::live(embedded::site(), directory).value(),
                                     options};
    return files;
  }

 private:
  std::map<std::string, std::string> given_;
};

#endif  // EMBEDFS_TESTS_HTTP_ARGUMENTS_HPP
