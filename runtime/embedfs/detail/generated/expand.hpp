// Expands the files of a COMPRESS set, each once. Only generated sources include this.
#ifndef EMBEDFS_DETAIL_GENERATED_EXPAND_HPP
#define EMBEDFS_DETAIL_GENERATED_EXPAND_HPP

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <system_error>

#include "../../entry.hpp"
#include "threads.hpp"

namespace embedfs {
inline namespace v1 {
namespace detail {

// One per set, constant-initialised and never destroyed: views into what it expands stay valid
// through static destructors. Codec has `form`, `decode(stored, buffer, size)` and `release()`.
//
// Memory comes from malloc, because `new (std::nothrow)` links the unwinder into firmware.
template <class Codec>
class EMBEDFS_LOCAL caching_expander : public expander {
 public:
  constexpr caching_expander() noexcept : expander{&expand_once, &expand_into} {}

  // For when a plugin is unloaded; see unload.hpp.
  void release() noexcept {
    free_table(table_.exchange(nullptr));
    Codec::release();
  }

 private:
  struct slot {
    std::atomic<const char*> bytes{nullptr};
    void* memory = nullptr;    // `bytes` lies in it, aligned
    expansion_lock expanding;  // one a file, so that different files expand side by side
  };
  struct table {
    std::uint32_t count;
    slot* each;
  };

  static std::errc expand_into(image files, std::uint32_t entry, char* buffer) noexcept {
    return Codec::decode(files.encoded(entry, static_cast<std::size_t>(Codec::form)), buffer,
                         files.size(entry));
  }

  static std::errc expand_once(const expander& self, image files, std::uint32_t entry,
                               const char*& bytes) noexcept {
    const table* all = static_cast<const caching_expander&>(self).table_for(files.entry_count());
    if (all == nullptr) return std::errc::not_enough_memory;
    slot& mine = all->each[entry];
    bytes = mine.bytes.load(std::memory_order_acquire);
    if (bytes != nullptr) return {};

    mine.expanding.lock();
    const std::errc outcome = mine.bytes.load() != nullptr ? std::errc() : fill(mine, files, entry);
    mine.expanding.unlock();
    bytes = mine.bytes.load();
    return outcome;
  }

  static std::errc fill(slot& mine, image files, std::uint32_t entry) noexcept {
    const std::size_t size = files.size(entry);
    std::size_t room = size + files.alignment();
    void* const memory = std::malloc(room);
    if (memory == nullptr) return std::errc::not_enough_memory;
    void* start = memory;
    auto* const buffer = static_cast<char*>(std::align(files.alignment(), size + 1, start, room));
    const std::errc outcome = expand_into(files, entry, buffer);
    if (outcome != std::errc()) {
      std::free(memory);
      return outcome;
    }
    buffer[size] = '\0';
    mine.memory = memory;
    mine.bytes.store(buffer, std::memory_order_release);
    return {};
  }

  const table* table_for(std::uint32_t count) const noexcept {
    table* known = table_.load(std::memory_order_acquire);
    if (known != nullptr) return known;
    table* const made = make_table(count);
    if (made == nullptr) return nullptr;
    known = set_if_null(table_, made);
    if (known != made) free_table(made);
    return known;
  }

  // One block: the table, then its slots.
  static table* make_table(std::uint32_t count) noexcept {
    static_assert(sizeof(table) % alignof(slot) == 0);
    auto* const made = static_cast<table*>(std::malloc(sizeof(table) + count * sizeof(slot)));
    if (made == nullptr) return nullptr;
    *made = {count, reinterpret_cast<slot*>(made + 1)};
    std::uninitialized_default_construct_n(made->each, count);
    return made;
  }

  static void free_table(table* all) noexcept {
    if (all == nullptr) return;
    for (std::uint32_t entry = 0; entry < all->count; ++entry) std::free(all->each[entry].memory);
    std::destroy_n(all->each, all->count);
    std::free(all);
  }

  mutable std::atomic<table*> table_{nullptr};
};

}  // namespace detail
}  // namespace v1
}  // namespace embedfs

#endif  // EMBEDFS_DETAIL_GENERATED_EXPAND_HPP
