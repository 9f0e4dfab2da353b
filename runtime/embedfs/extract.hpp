// embedfs::extract(): writes an fs out to a directory. docs/extras.md is the reference.
#ifndef EMBEDFS_EXTRACT_HPP
#define EMBEDFS_EXTRACT_HPP

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "detail/disk/disk.hpp"
#include "detail/disk/plain_reader.hpp"
#include "fs.hpp"

namespace embedfs {
inline namespace v1 {

struct extract_options {
  // Replace a file or link that differs. A directory is never replaced.
  bool overwrite = false;
  // Write only what is missing, and leave whatever has a file's name already. Not with `overwrite`.
  bool keep_existing = false;
  // Patterns as for glob(). A file that matches, or is below a match, gets the execute bit.
  std::vector<std::string> executable{};
};

// Counts of files.
struct extract_report {
  std::size_t written = 0;
  std::size_t unchanged = 0;  // with keep_existing, every file that was there
};

namespace detail {

// Surveys the whole directory before it writes, so that a conflict anywhere changes nothing.
class extraction {
 public:
  extraction(const std::filesystem::path& directory, const extract_options& options)
      : directory_(directory), options_(options) {}

  result<extract_report> run(const walk_range<entry>& files) {
    result<void> outcome = check_options();
    if (outcome) outcome = visit(files, false);
    if (outcome) outcome = visit(files, true);
    if (!outcome) return outcome.error();
    return report_;
  }

 private:
  enum class step : unsigned char { leave, make_executable, write };

  result<void> check_options() const {
    if (options_.overwrite && options_.keep_existing) {
      return error("extract", to_text(directory_), std::errc::invalid_argument,
                   "overwrite and keep_existing cannot both be set");
    }
    for (const std::string& pattern : options_.executable) {
      if (!valid_path(pattern) || !valid_pattern(pattern)) {
        return error("extract", pattern, std::errc::invalid_argument, "syntax error in pattern");
      }
    }
    return {};
  }

  result<void> visit(const walk_range<entry>& files, bool writing) {
    std::vector<folder_ptr> above;  // by depth; null for a directory that is still to be made
    auto planned = plan_.cbegin();
    for (auto at = files.begin(); at != files.end(); ++at) {
      above.resize(at.depth());
      result<void> outcome;
      if (at->is_dir()) {
        outcome = descend(above, *at, writing);
      } else if (above.empty()) {
        outcome = failed(std::errc::not_a_directory);
      } else {
        outcome =
            writing ? carry_out(*above.back(), *at, *planned++) : survey(above.back().get(), *at);
      }
      if (!outcome) return outcome.error().about("extract", shown(*at));
    }
    return {};
  }

  result<void> descend(std::vector<folder_ptr>& above, const entry& directory, bool create) const {
    result<folder_ptr> inside = folder_ptr();
    if (above.empty()) {
      inside = open_disk(directory_, create);
    } else if (above.back()) {
      inside = above.back()->enter(std::string(directory.name()), create);
    }
    if (!inside && (create || !is_missing(inside))) return inside.error();
    if (create) (*inside)->clear_partial_files();
    above.push_back(inside.value_or(nullptr));
    return {};
  }

  result<void> survey(folder* holder, const entry& file) {
    const result<step> needed = holder != nullptr ? step_for(*holder, file) : step::write;
    if (!needed) return needed.error();
    plan_.push_back(*needed);
    return {};
  }

  result<step> step_for(folder& holder, const entry& file) {
    const result<status> old = holder.look(std::string(file.name()));
    if (!old) return old.error();
    if (old->type == kind::none) return step::write;
    if (options_.keep_existing) return step::leave;
    if (old->type == kind::directory) return failed(std::errc::is_a_directory);
    if (old->type == kind::file && old->size == file.size()) {
      const result<bool> same = has_same_bytes(holder, file);
      if (!same) return same.error();
      if (*same) return is_executable(file) ? step::make_executable : step::leave;
    }
    if (!options_.overwrite) return failed(std::errc::file_exists);
    return step::write;
  }

  result<bool> has_same_bytes(folder& holder, const entry& file) {
    const result<file_ptr> opened = holder.open(std::string(file.name()));
    const result<blob_ptr> theirs =
        opened ? (*opened)->read_all(alignof(std::max_align_t)) : opened.error();
    const result<std::string_view> ours = theirs ? reader_.read(file) : theirs.error();
    if (!ours) return ours.error();
    return (*theirs)->view() == *ours;
  }

  result<void> carry_out(folder& holder, const entry& file, step needed) {
    if (needed == step::write) {
      result<void> outcome = write(holder, file);
      if (outcome) ++report_.written;
      if (outcome || outcome.error().code() != std::errc::file_exists) return outcome;
      // Another run of the program may have got there first, with the same bytes.
      needed = step_for(holder, file).value_or(step::write);
      if (needed == step::write) return outcome;
    }
    ++report_.unchanged;
    if (needed == step::leave) return {};
    return holder.make_executable(std::string(file.name()));
  }

  result<void> write(folder& holder, const entry& file) {
    const result<std::string_view> bytes = reader_.read(file);
    if (!bytes) return bytes.error();
    write_rules rules;
    rules.replace = options_.overwrite;
    rules.executable = is_executable(file);
    // Where a lock cannot show that we are at work, as across NFS, another run may take our partial
    // file for a dead run's.
    for (int tries = 1;; ++tries) {
      result<void> outcome = holder.write(std::string(file.name()), *bytes, rules);
      if (!is_missing(outcome) || tries == most_tries) return outcome;
    }
  }

  [[nodiscard]] bool is_executable(const entry& file) const noexcept {
    for (const std::string& pattern : options_.executable) {
      for (std::string_view path = file.path(); path != "."; path = parent_path(path)) {
        if (pattern == "." || match_path(pattern, path).whole) return true;
      }
    }
    return false;
  }

  [[nodiscard]] std::string shown(const entry& at) const {
    std::string text = to_text(directory_);
    if (at.path() == ".") return text;
    if (text.back() != '/') text += '/';
    return text.append(at.path());
  }

  const std::filesystem::path& directory_;
  const extract_options& options_;
  std::vector<step> plan_;  // one for each file, in walk order
  plain_reader reader_;
  extract_report report_;
};

}  // namespace detail

// Makes `directory` if need be. A file that is already right is left alone, and one that differs
// is an error before anything is written. Follows no link below `directory`, and a file gets its
// name only once it is whole.
inline result<extract_report> extract(const fs& files, const std::filesystem::path& directory,
                                      const extract_options& options = {}) {
  const result<walk_range> everything = files.walk();
  if (!everything) return everything.error();
  return detail::extraction(directory, options).run(*everything);
}
}  // namespace v1
}  // namespace embedfs

#endif  // EMBEDFS_EXTRACT_HPP
