// embedfs::extract(): writes an fs out to a directory. docs/extras.md is the reference.
#ifndef EMBEDFS_EXTRACT_HPP
#define EMBEDFS_EXTRACT_HPP

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "detail/disk/disk.hpp"
#include "fs.hpp"

namespace embedfs {
inline namespace v1 {

struct extract_options {
  // Replace a file or link that differs. A directory is never replaced.
  bool overwrite = false;
};

// Counts of files.
struct extract_report {
  std::size_t written = 0;
  std::size_t unchanged = 0;
};

namespace detail {

// Surveys the whole directory before it writes, so that a conflict anywhere changes nothing.
class extraction {
 public:
  extraction(const std::filesystem::path& directory, extract_options options)
      : directory_(directory), options_(options) {}

  result<extract_report> run(const walk_range<entry>& files) {
    result<void> outcome = visit(files, false);
    if (outcome) outcome = visit(files, true);
    if (!outcome) return outcome.error();
    return report_;
  }

 private:
  enum class step : unsigned char { keep, create, replace };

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
        outcome = writing ? write(*above.back(), *at, *planned++) : survey(above.back().get(), *at);
      }
      if (!outcome) return error("extract", shown(*at), outcome.error().code());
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
    above.push_back(inside.value_or(nullptr));
    return {};
  }

  result<void> survey(folder* holder, const entry& file) {
    const result<status> old =
        holder != nullptr ? holder->look(std::string(file.name())) : status{};
    if (!old) return old.error();
    if (old->type == kind::directory) return failed(std::errc::is_a_directory);
    step needed = old->type == kind::none ? step::create : step::replace;
    if (old->type == kind::file && old->size == file.size()) {
      const result<blob_ptr> theirs =
          holder->read(std::string(file.name()), alignof(std::max_align_t));
      if (!theirs) return theirs.error();
      const result<std::string_view> ours = bytes_of(file);
      if (!ours) return ours.error();
      if ((*theirs)->view() == *ours) needed = step::keep;
    }
    if (needed == step::replace && !options_.overwrite) return failed(std::errc::file_exists);
    plan_.push_back(needed);
    return {};
  }

  result<void> write(folder& holder, const entry& file, step needed) {
    if (needed == step::keep) return count(report_.unchanged);
    const result<std::string_view> bytes = bytes_of(file);
    if (!bytes) return bytes.error();
    const std::string name(file.name());
    result<void> outcome = holder.write(name, *bytes, {options_.overwrite, false});
    if (outcome) return count(report_.written);
    if (outcome.error().code() != std::errc::file_exists) return outcome;
    // Another run of the program may have got there first, with the same bytes.
    const result<blob_ptr> theirs = holder.read(name, alignof(std::max_align_t));
    if (!theirs || (*theirs)->view() != *bytes) return outcome;
    return count(report_.unchanged);
  }

  static result<void> count(std::size_t& files) noexcept {
    ++files;
    return {};
  }

  // Valid until the next call. read() would keep a compressed file expanded for good.
  result<std::string_view> bytes_of(const entry& file) {
    if (file.encoded(encoding::gzip).empty() && file.encoded(encoding::zstd).empty())
      return file.read();
    if (!scratch_ || scratch_->view().size() < file.size()) {
      scratch_.reset();
      scratch_ = blob::make(file.size(), alignof(std::max_align_t));
      if (!scratch_) return failed(std::errc::not_enough_memory);
    }
    const result<std::size_t> size = file.read_into(scratch_->data(), file.size());
    if (!size) return size.error();
    return scratch_->view().substr(0, *size);
  }

  [[nodiscard]] std::string shown(const entry& at) const {
    std::string text = to_text(directory_);
    if (at.path() == ".") return text;
    if (text.back() != '/') text += '/';
    return text.append(at.path());
  }

  const std::filesystem::path& directory_;
  extract_options options_;
  std::vector<step> plan_;  // one for each file, in walk order
  std::shared_ptr<blob> scratch_;
  extract_report report_;
};

}  // namespace detail

// Makes `directory` if need be. A file that is already right is left alone, and one that differs
// is an error before anything is written. Follows no link below `directory`, and a file gets its
// name only once it is whole.
inline result<extract_report> extract(const fs& files, const std::filesystem::path& directory,
                                      extract_options options = {}) {
  const result<walk_range> everything = files.walk();
  if (!everything) return everything.error();
  return detail::extraction(directory, options).run(*everything);
}
}  // namespace v1
}  // namespace embedfs

#endif  // EMBEDFS_EXTRACT_HPP
