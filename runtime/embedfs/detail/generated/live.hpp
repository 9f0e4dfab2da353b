// The snapshots of a LIVE set. Only generated sources include this.
//
// A snapshot has tables of its own, but no contents. Each of its files names a holder: an entry
// with the same SHA-256, in the binary or in a one-file image that was read for some snapshot.
//
//   snapshot 2   a.txt ---------------> a.txt as edited, read for snapshot 1
//                b.png ---------------> b.png in the binary
//
// So an edit costs its own bytes and the tables, and a compressed file is expanded only once.
#ifndef EMBEDFS_DETAIL_GENERATED_LIVE_HPP
#define EMBEDFS_DETAIL_GENERATED_LIVE_HPP

#include "../core/config.hpp"

#ifdef EMBEDFS_BARE_METAL
#error "LIVE needs an operating system, as it reads files from the build directory"
#endif

#include <atomic>
#include <chrono>
#include <cstdint>
#include <forward_list>
#include <mutex>
#include <optional>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "../../fs.hpp"
#include "live_data.hpp"
#include "threads.hpp"

namespace embedfs {
inline namespace v1 {
namespace detail {

// Stands in for caching_expander in a set with no COMPRESS, whose files are all stored plain.
struct no_expander : expander {
  constexpr no_expander() noexcept : expander{nullptr, nullptr} {}
  void release() noexcept {}
};

inline std::errc read_entry(const entry& file, const char*& bytes) noexcept {
  const result<std::string_view> text = file.read();
  if (!text) return static_cast<std::errc>(text.error().code().value());
  bytes = text->data();
  return {};
}

// `Expander` is the kind that the set's files need.
template <class Expander>
class EMBEDFS_LOCAL snapshots {
 public:
  snapshots(fs embedded, const char* folder, std::uint32_t key)
      : embedded_(embedded), data_(folder, key, access::alignment(embedded)) {
    for (std::uint32_t index = 0; index < tables_of(embedded).entry_count(); ++index) {
      remember(embedded, index);
    }
  }
  snapshots(const snapshots&) = delete;
  snapshots& operator=(const snapshots&) = delete;
  ~snapshots() {
    for (contents& each : contents_) each.codec.release();
  }

  const fs& newest() {
    const live_data::version now = data_.current_version();
    const std::lock_guard<std::mutex> guard(mutex_);
    if (now != version_ || (retry_at_ && clock::now() >= *retry_at_)) refresh();
    return *newest_;
  }

  // `tables` is the header of one of the snapshots.
  entry holder_of(image tables, std::uint32_t index) {
    const std::lock_guard<std::mutex> guard(mutex_);
    return holders_.find(digest_of(tables, index))->second;
  }

 private:
  using clock = std::chrono::steady_clock;

  struct snapshot {
    loaded_image tables;
    std::vector<entry> holders;
    expander codec;
    fs files;
  };
  struct contents {
    loaded_image stored;
    Expander codec;
  };

  static image tables_of(const fs& files) noexcept { return image(access::header(files)); }
  static std::string_view digest_of(image tables, std::uint32_t index) noexcept {
    return {tables.digest(index), digest::size()};
  }

  static std::errc read_holder(const expander& self, image /*tables*/, std::uint32_t index,
                               const char*& bytes) noexcept {
    return read_entry(self.holders[index], bytes);
  }

  static bool have_same_files(image a, image b) noexcept {
    if (a.entry_count() != b.entry_count()) return false;
    for (std::uint32_t i = 0; i < a.entry_count(); ++i) {
      if (a.path(i) != b.path(i) || digest_of(a, i) != digest_of(b, i)) return false;
    }
    return true;
  }

  // All directories have one digest, so the binary's root is the holder of each.
  const entry& remember(const fs& files, std::uint32_t index) {
    const std::string_view sha256 = digest_of(tables_of(files), index);
    return holders_.emplace(sha256, access::at(files, index)).first->second;
  }

  void refresh() {
    const fs* found = nullptr;
    do {  // if the index is replaced meanwhile, its contents may go: then read the new one
      version_ = data_.current_version();
      found = read_snapshot();
    } while (found == nullptr && data_.current_version() != version_);
    newest_ = found != nullptr ? found : &embedded_;
    retry_at_.reset();
    // The cause may pass, as when the program has run out of descriptors.
    if (found == nullptr) retry_at_ = clock::now() + std::chrono::seconds(1);
  }

  // Null if any of it is missing or damaged.
  const fs* read_snapshot() {
    snapshot made{data_.read_index(), {}, {&read_holder, nullptr}, {}};
    const image tables = made.tables.files;
    if (!made.tables.memory) return nullptr;
    for (const fs* known : {newest_, &embedded_}) {
      if (have_same_files(tables, tables_of(*known))) return known;
    }
    made.holders.reserve(tables.entry_count());
    for (std::uint32_t index = 0; index < tables.entry_count(); ++index) {
      const entry* const holder = find_or_read(tables, index);
      if (holder == nullptr || holder->size() != tables.size(index)) return nullptr;
      made.holders.push_back(*holder);
    }
    snapshot& kept = snapshots_.emplace_front(std::move(made));
    kept.codec.holders = kept.holders.data();
    kept.files = access::mount(tables.address(), &kept.codec);
    return &kept.files;
  }

  const entry* find_or_read(image tables, std::uint32_t index) {
    const auto known = holders_.find(digest_of(tables, index));
    if (known != holders_.end()) return &known->second;
    loaded_image stored =
        data_.read_contents(access::at(access::mount(tables.address()), index).sha256());
    if (!stored.memory || stored.files.entry_count() != 2) return nullptr;
    if (digest_of(stored.files, 1) != digest_of(tables, index)) return nullptr;
    contents& kept = contents_.emplace_front();
    kept.stored = std::move(stored);
    return &remember(access::mount(kept.stored.files.address(), &kept.codec), 1);
  }

  const fs embedded_;
  const live_data data_;
  std::mutex mutex_;
  live_data::version version_ = live_data::version::min();
  std::optional<clock::time_point> retry_at_;
  const fs* newest_ = &embedded_;
  std::unordered_map<std::string_view, entry> holders_;  // by SHA-256
  std::forward_list<snapshot> snapshots_;
  std::forward_list<contents> contents_;
};

// One per set, constant-initialised and never destroyed: so the accessor works before main(), and
// its views stay valid through static destructors.
template <class Expander>
class EMBEDFS_LOCAL live_set {
 public:
  constexpr live_set(fs (*embedded)() noexcept, const char* folder, std::uint32_t key) noexcept
      : embedded_(embedded), folder_(folder), key_(key) {}

  const fs& newest() noexcept { return state().newest(); }

  // For the C calls, which know a snapshot only by its tables.
  std::errc read(const char* tables, std::uint32_t index, const char*& bytes) noexcept {
    return read_entry(state().holder_of(image(tables), index), bytes);
  }

  void release() noexcept { delete state_.exchange(nullptr); }

 private:
  snapshots<Expander>& state() {
    snapshots<Expander>* known = state_.load(std::memory_order_acquire);
    if (known != nullptr) return *known;
    auto* const made = new snapshots<Expander>(embedded_(), folder_, key_);
    known = set_if_null(state_, made);
    if (known != made) delete made;
    return *known;
  }

  fs (*embedded_)() noexcept;
  const char* folder_;
  std::uint32_t key_;
  std::atomic<snapshots<Expander>*> state_{nullptr};
};

}  // namespace detail
}  // namespace v1
}  // namespace embedfs

#endif  // EMBEDFS_DETAIL_GENERATED_LIVE_HPP
