// Expands the files of a COMPRESS set, each once. Only generated sources include this.
#ifndef EMBEDFS_DETAIL_GENERATED_EXPAND_HPP
#define EMBEDFS_DETAIL_GENERATED_EXPAND_HPP

#include <atomic>
#include <cstdint>
#include <mutex>
#include <new>
#include <system_error>

#include "../../entry.hpp"

namespace embedfs {
inline namespace v1 {
namespace detail {

// One per set, constant-initialised and never destroyed: views into what it expands stay valid
// through static destructors. Codec has `form` and `decode(stored, buffer, size)`.
template <class Codec>
class caching_expander : public expander {
 public:
  constexpr caching_expander() noexcept : expander{&expand_once, &expand_into} {}

 private:
  struct slot {
    std::atomic<const char*> bytes{nullptr};
    std::mutex expanding;  // one a file, so that different files expand side by side
  };

  static std::errc expand_into(image files, std::uint32_t entry, char* buffer) noexcept {
    return Codec::decode(files.encoded(entry, static_cast<std::size_t>(Codec::form)), buffer,
                         files.size(entry));
  }

  static std::errc expand_once(const expander& self, image files, std::uint32_t entry,
                               const char*& bytes) noexcept {
    slot* all = static_cast<const caching_expander&>(self).table(files.entry_count());
    if (all == nullptr) return std::errc::not_enough_memory;
    slot& mine = all[entry];
    bytes = mine.bytes.load(std::memory_order_acquire);
    if (bytes != nullptr) return {};

    const std::lock_guard<std::mutex> lock(mine.expanding);
    bytes = mine.bytes.load(std::memory_order_relaxed);
    if (bytes != nullptr) return {};
    const std::size_t size = files.size(entry);
    const std::align_val_t alignment{files.alignment()};
    auto* buffer = static_cast<char*>(::operator new(size + 1, alignment, std::nothrow));
    if (buffer == nullptr) return std::errc::not_enough_memory;
    const std::errc outcome = expand_into(files, entry, buffer);
    if (outcome != std::errc()) {
      ::operator delete(buffer, alignment);
      return outcome;
    }
    buffer[size] = '\0';
    mine.bytes.store(buffer, std::memory_order_release);
    bytes = buffer;
    return {};
  }

  slot* table(std::uint32_t count) const noexcept {
    slot* known = table_.load(std::memory_order_acquire);
    if (known != nullptr) return known;
    slot* made = new (std::nothrow) slot[count];
    if (made == nullptr || table_.compare_exchange_strong(known, made)) return made;
    delete[] made;
    return known;
  }

  mutable std::atomic<slot*> table_{nullptr};
};

}  // namespace detail
}  // namespace v1
}  // namespace embedfs

#endif  // EMBEDFS_DETAIL_GENERATED_EXPAND_HPP
