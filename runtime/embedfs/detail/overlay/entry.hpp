// What an overlay's calls give: overlay::entry and overlay::contents.
#ifndef EMBEDFS_DETAIL_OVERLAY_ENTRY_HPP
#define EMBEDFS_DETAIL_OVERLAY_ENTRY_HPP

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "layer.hpp"
#include "snapshot.hpp"

namespace embedfs {
inline namespace v1 {

class overlay;

namespace detail {

class overlay_entry;

// A file's bytes: aligned, followed by a NUL, and unchanged for as long as a copy of this exists.
class overlay_contents {
 public:
  overlay_contents() noexcept = default;

  [[nodiscard]] std::string_view view() const noexcept { return view_; }
  operator std::string_view() const& noexcept { return view_; }
  // The view would outlive its bytes. Keep the handle, or say view() if it is used at once.
  operator std::string_view() const&& = delete;

  [[nodiscard]] const char* data() const noexcept { return view_.data(); }
  [[nodiscard]] std::size_t size() const noexcept { return view_.size(); }
  [[nodiscard]] bool empty() const noexcept { return view_.empty(); }
  [[nodiscard]] const char* begin() const noexcept { return data(); }
  [[nodiscard]] const char* end() const noexcept { return data() + size(); }

  [[nodiscard]] byte_view bytes() const& noexcept { return byte_view(view_); }
  [[nodiscard]] byte_view bytes() const&& = delete;  // it would outlive them

  // Of these very bytes. A file of the layer's is hashed at the first call.
  [[nodiscard]] digest sha256() const {
    if (owner_) return owner_->sha256();
    return embedded_ ? embedded_->sha256() : detail::sha256(view_);
  }

 private:
  friend overlay_entry;

  explicit overlay_contents(blob_ptr owner) noexcept
      : view_(owner->view()), owner_(std::move(owner)) {}
  overlay_contents(std::string_view view, const entry& embedded) noexcept
      : view_(view), embedded_(embedded) {}

  // NOLINTNEXTLINE(readability-redundant-string-init): unlike a null view, a NUL follows it
  std::string_view view_ = "";
  blob_ptr owner_;
  std::optional<entry> embedded_;
};

// A snapshot, with the accessors of embedfs::entry. It and its copies read their file at most once
// and then keep it, so read(), sha256() and, from then on, size() agree whatever happens on disk.
// Views of its name and path last as long as it does.
class overlay_entry {
 public:
  // No entry: it may only be assigned to.
  overlay_entry() noexcept = default;

  [[nodiscard]] std::string_view name() const noexcept { return last_element(facts().path); }
  [[nodiscard]] std::string_view path() const noexcept { return relative(facts().path); }
  [[nodiscard]] std::size_t size() const {
    return is_embedded() ? facts().embedded->size() : node_->file.size();
  }
  [[nodiscard]] bool is_dir() const noexcept { return facts().is_dir(); }
  [[nodiscard]] unsigned mode() const noexcept {
    return is_embedded() ? facts().embedded->mode() : facts().own.mode;
  }
  // Seconds since 1970 for a file on disk, and otherwise zero.
  [[nodiscard]] std::int64_t mod_time() const noexcept { return facts().own.mod_time; }
  // Whether this comes from the binary alone.
  [[nodiscard]] bool is_embedded() const noexcept { return facts().own.type == kind::none; }

  // Of what read() gives. All zeros where that fails, as for a directory.
  [[nodiscard]] digest sha256() const {
    if (is_embedded()) return facts().embedded->sha256();
    const result<overlay_contents> bytes = read();
    return bytes ? bytes->sha256() : digest{};
  }

  result<overlay_contents> read() const { return read_in(nullptr); }

  result<std::size_t> read_into(void* buffer, std::size_t capacity) const {
    if (is_embedded()) {
      const result<std::size_t> done = facts().embedded->read_into(buffer, capacity);
      if (done) return *done;
      return capacity < size() ? short_buffer(path()) : failure(done.error());
    }
    const result<overlay_contents> bytes = read();
    if (!bytes) return bytes.error();
    if (capacity < bytes->size()) return short_buffer(path());
    return bytes->view().copy(static_cast<char*>(buffer), capacity);
  }

  // Copies from `offset`, and reads no other part of a large file on disk. Fewer than `count` bytes
  // means the end. The entry holds the file from then on, as if it came from overlay::hold().
  result<std::size_t> read_at(void* buffer, std::size_t count, std::uint64_t offset) const {
    auto* const out = static_cast<char*>(buffer);
    if (is_dir() || is_embedded()) {
      const result<overlay_contents> whole = read();
      if (!whole) return whole.error();
      return copy_from(whole->view(), out, count, offset);
    }
    result<std::size_t> done = node_->file.read_at(out, count, offset);
    return done ? done : failure(done.error());
  }

  // Differs whenever the bytes do. It is sha256(), except for a large file on disk, where it comes
  // from the file's identity, size and times. It holds the file as read_at() does.
  result<digest> version() const {
    if (is_dir() || is_embedded()) return sha256();
    result<digest> value = node_->file.version();
    return value ? value : failure(value.error());
  }

  [[nodiscard]] bool is_compressed() const noexcept {
    return is_embedded() && facts().embedded->is_compressed();
  }

  // Empty for a file of the layer's.
  [[nodiscard]] std::string_view encoded(encoding form) const noexcept {
    return is_embedded() ? facts().embedded->encoded(form) : std::string_view();
  }

 private:
  friend overlay;
  friend steps;

  using listing = std::shared_ptr<const std::vector<item>>;

  // The directories of one range, each listed once. The call that makes the range fills this in,
  // while it can still report a failure, so that iterators only read it.
  struct survey {
    std::unordered_map<const item*, listing> listings;
    std::size_t entries = 0;
    result<void> outcome;
  };

  struct node {
    node(std::shared_ptr<const layer> merged, item_ptr found, std::size_t above) noexcept
        : source(std::move(merged)),
          facts(std::move(found)),
          hidden(above),
          file(*source, *facts) {}

    std::shared_ptr<const layer> source;
    item_ptr facts;
    std::size_t hidden;  // how much of the path lies above a sub-filesystem's root

    // Set while listing or walking. Nothing points down to a node, so there are no cycles.
    std::shared_ptr<node> parent;
    listing siblings;
    std::shared_ptr<survey> listed;

    snapshot file;
  };

  explicit overlay_entry(std::shared_ptr<node> shared) noexcept : node_(std::move(shared)) {}
  overlay_entry(std::shared_ptr<const layer> source, item_ptr facts, std::size_t hidden)
      : node_(share<node>(std::move(source), std::move(facts), hidden)) {}

  [[nodiscard]] const item& facts() const noexcept { return *node_->facts; }
  [[nodiscard]] std::string_view relative(std::string_view whole) const noexcept {
    return whole.size() < node_->hidden ? "." : whole.substr(node_->hidden);
  }
  [[nodiscard]] error failure(const error& cause) const noexcept {
    return cause.about("read", path());
  }

  result<overlay_entry> held_in(folder* holder) const {
    const result<void> held = is_dir() || is_embedded() ? result<void>() : node_->file.hold(holder);
    if (!held) return held.error().about("open", path());
    return *this;
  }

  result<overlay_contents> read_in(folder* holder) const {
    if (is_dir()) return error("read", path(), std::errc::is_a_directory);
    if (is_embedded()) {
      const result<std::string_view> view = facts().embedded->read();
      if (!view) return failure(view.error());
      return overlay_contents(*view, *facts().embedded);
    }
    result<blob_ptr> bytes = node_->file.read_all(holder);
    if (!bytes) return failure(bytes.error());
    return overlay_contents(std::move(*bytes));
  }

  // Null once the survey has failed.
  [[nodiscard]] listing children() const {
    survey& known = *node_->listed;
    if (!known.outcome) return nullptr;
    const auto found = known.listings.find(&facts());
    if (found != known.listings.end()) return found->second;
    result<std::vector<item>> items = node_->source->list(node_->facts);
    if (items && (known.entries += items->size()) > most_entries) {
      items = failed(std::errc::value_too_large);  // links can multiply a tree beyond any memory
    }
    if (!items) {
      const error& cause = items.error();
      known.outcome = cause.about("read", cause.path().empty() ? path() : relative(cause.path()));
      return nullptr;
    }
    const listing made = share<const std::vector<item>>(std::move(*items));
    return known.listings.emplace(&facts(), made).first->second;
  }

  static overlay_entry child(const std::shared_ptr<node>& parent, const listing& siblings,
                             std::size_t index) {
    if (!siblings || index >= siblings->size()) return {};
    overlay_entry made(parent->source, item_ptr(siblings, &(*siblings)[index]), parent->hidden);
    made.node_->parent = parent;
    made.node_->siblings = siblings;
    made.node_->listed = parent->listed;
    return made;
  }

  [[nodiscard]] bool exists() const noexcept { return node_ != nullptr; }
  [[nodiscard]] overlay_entry parent() const noexcept { return overlay_entry(node_->parent); }
  [[nodiscard]] overlay_entry first_child() const { return child(node_, children(), 0); }
  [[nodiscard]] overlay_entry next_sibling() const {
    const auto index = static_cast<std::size_t>(node_->facts.get() - node_->siblings->data());
    return child(node_->parent, node_->siblings, index + 1);
  }

  std::shared_ptr<node> node_;
};

}  // namespace detail
}  // namespace v1
}  // namespace embedfs

#endif  // EMBEDFS_DETAIL_OVERLAY_ENTRY_HPP
