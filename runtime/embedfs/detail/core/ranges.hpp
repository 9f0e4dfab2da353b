// Listing, walking and globbing, for any file system. All they ask of its Entry is name(), path(),
// a default value that stands for no entry, and the private steps that `steps` reaches.
#ifndef EMBEDFS_DETAIL_CORE_RANGES_HPP
#define EMBEDFS_DETAIL_CORE_RANGES_HPP

#include <cstddef>
#include <string>  // also declares the iterator tags, at far less cost than <iterator>
#include <string_view>
#include <utility>

#include "../../result.hpp"
#include "config.hpp"
#include "has_ranges.hpp"
#include "match.hpp"

namespace embedfs {
inline namespace v1 {
namespace detail {

struct steps {
  template <class Entry>
  static bool exists(const Entry& entry) noexcept {
    return entry.exists();
  }
  template <class Entry>
  static Entry first_child(const Entry& entry) {
    return entry.first_child();
  }
  template <class Entry>
  static Entry next_sibling(const Entry& entry) {
    return entry.next_sibling();
  }
  template <class Entry>
  static Entry parent(const Entry& entry) {
    return entry.parent();
  }
};

// What our iterators have in common. Derived supplies advance().
template <class Derived, class Entry>
class entry_iterator {
 public:
  using value_type = Entry;
  // By value, since an entry lives nowhere but in its iterator: a reference from
  // `*std::max_element(...)` would dangle. It is const so that `for (auto& each : range)` compiles.
  using reference = const Entry;
  using pointer = const Entry*;
  using difference_type = std::ptrdiff_t;
  using iterator_category = std::forward_iterator_tag;

  reference operator*() const noexcept { return current_; }
  pointer operator->() const noexcept { return &current_; }
  [[nodiscard]] bool at_end() const noexcept { return !steps::exists(current_); }
  Derived& operator++() {
    auto& self = static_cast<Derived&>(*this);
    self.advance();
    return self;
  }
  Derived operator++(int) {
    Derived before = static_cast<Derived&>(*this);
    ++*this;
    return before;
  }
  friend bool operator==(const Derived& a, const Derived& b) noexcept {
    const bool live = !a.at_end();
    return live == !b.at_end() && (!live || a->path() == b->path());
  }
  friend bool operator!=(const Derived& a, const Derived& b) noexcept { return !(a == b); }

 protected:
  Entry current_;
};

template <class Entry>
class dir_iterator : public entry_iterator<dir_iterator<Entry>, Entry> {
 public:
  dir_iterator() = default;
  dir_iterator(Entry first, std::size_t most) : left_(most) { this->current_ = std::move(first); }

 private:
  friend entry_iterator<dir_iterator, Entry>;
  void advance() { this->current_ = --left_ == 0 ? Entry() : steps::next_sibling(this->current_); }

  std::size_t left_ = 0;
};

template <class Entry>
class walk_iterator : public entry_iterator<walk_iterator<Entry>, Entry> {
 public:
  walk_iterator() = default;
  explicit walk_iterator(Entry root) { this->current_ = std::move(root); }

  // Go's fs.SkipDir: the next step leaves out this directory's contents or, at a file, the rest
  // of the directory that holds it.
  void skip_dir() noexcept { skip_ = true; }
  // How many levels below the walk's root the current entry is.
  [[nodiscard]] std::size_t depth() const noexcept { return depth_; }

 private:
  friend entry_iterator<walk_iterator, Entry>;
  void advance() {
    Entry& at = this->current_;
    const bool skip = std::exchange(skip_, false);
    if (at.is_dir() && !skip && move_to(steps::first_child(at))) {
      ++depth_;
      return;
    }
    for (bool leave = skip && !at.is_dir(); depth_ > 0; --depth_, leave = false) {
      if (!leave && move_to(steps::next_sibling(at))) return;
      at = steps::parent(at);
    }
    at = Entry();
  }
  bool move_to(Entry next) {
    if (!steps::exists(next)) return false;
    this->current_ = std::move(next);
    return true;
  }

  std::size_t depth_ = 0;
  bool skip_ = false;
};

// A walk from the pattern's literal start that enters only directories which could hold a match.
template <class Entry>
class glob_iterator : public entry_iterator<glob_iterator<Entry>, Entry> {
 public:
  glob_iterator() = default;
  glob_iterator(const Entry& start, std::string_view pattern)
      : pattern_(pattern.data(), pattern.size()) {
    if (pattern.empty()) {
      this->current_ = start;
    } else {
      walk_ = walk_iterator<Entry>(start);
      start_size_ = start.path() == "." ? 0 : start.path().size() + 1;
      advance();
    }
  }

 private:
  friend entry_iterator<glob_iterator, Entry>;
  void advance() {
    while (!walk_.at_end() && !(++walk_).at_end()) {
      std::string_view path = walk_->path();
      path.remove_prefix(start_size_);
      const path_match match = match_path(pattern_, path);
      if (!match.deeper && walk_->is_dir()) walk_.skip_dir();
      if (match.whole) break;
    }
    this->current_ = *walk_;
  }

  walk_iterator<Entry> walk_;
  std::string pattern_;  // a copy, so that the iterator may outlive its range
  std::size_t start_size_ = 0;
};

template <class Iterator>
class entry_range {
 public:
  using iterator = Iterator;
  using const_iterator = Iterator;
  using value_type = typename Iterator::value_type;

  entry_range() = default;
  explicit entry_range(Iterator first) : first_(std::move(first)) {}

  [[nodiscard]] Iterator begin() const { return first_; }
  [[nodiscard]] Iterator end() const { return {}; }
  [[nodiscard]] bool empty() const noexcept { return first_.at_end(); }

 private:
  Iterator first_;
};

template <class Entry>
using dir_range = entry_range<dir_iterator<Entry>>;
template <class Entry>
using walk_range = entry_range<walk_iterator<Entry>>;
template <class Entry>
using glob_range = entry_range<glob_iterator<Entry>>;

template <class Entry>
result<dir_range<Entry>> read_dir(const result<Entry>& found) {
  if (!found) return found.error();
  if (!found->is_dir()) return error("read", found->path(), std::errc::not_a_directory);
  return dir_range<Entry>({steps::first_child(*found), static_cast<std::size_t>(-1)});
}

template <class Entry>
result<walk_range<Entry>> walk(const result<Entry>& root) {
  if (!root) return root.error();
  return walk_range<Entry>(walk_iterator<Entry>(*root));
}

template <class Entry, class FileSystem>
result<glob_range<Entry>> glob(const FileSystem& files, std::string_view pattern) {
  if (!valid_pattern(pattern)) {
    return error(nullptr, pattern, std::errc::invalid_argument, "syntax error in pattern");
  }
  if (!valid_path(pattern)) return glob_range<Entry>();
  std::string_view start = ".";
  std::string_view wild = pattern;
  for (std::string_view rest = pattern; !rest.empty(); wild = rest) {
    const std::string_view element = take_element(rest);
    if (!is_literal(element)) break;
    start = {pattern.data(), pattern.size() - wild.size() + element.size()};
  }
  const result<Entry> found = files.stat(start);
  if (found) return glob_range<Entry>({*found, wild});
  if (found.error().code() != std::errc::no_such_file_or_directory) return found.error();
  return glob_range<Entry>();
}

}  // namespace detail
}  // namespace v1
}  // namespace embedfs

#ifdef EMBEDFS_HAS_RANGES
template <class Iterator>
inline constexpr bool std::ranges::enable_borrowed_range<embedfs::detail::entry_range<Iterator>> =
    true;
#endif

#endif  // EMBEDFS_DETAIL_CORE_RANGES_HPP
