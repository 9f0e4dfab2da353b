// Bytes that are not in the binary as they are sent: an expanded file, or a block of one on disk.
#ifndef EMBEDFS_HTTP_DETAIL_BUFFER_CACHE_HPP
#define EMBEDFS_HTTP_DETAIL_BUFFER_CACHE_HPP

#include <cstddef>
#include <iterator>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <new>
#include <optional>
#include <string>
#include <system_error>
#include <utility>

#include "../../detail/core/share.hpp"
#include "../../result.hpp"
#include "body_builder.hpp"

namespace embedfs {
inline namespace v1 {
namespace http {
namespace detail {

// Responses under way share one buffer for each key, however large, so more clients need no more
// memory. Any thread may call it.
class buffer_cache : public std::enable_shared_from_this<buffer_cache> {
 public:
  // Whether a buffer stays once no response needs it. Only the most recently used do, up to
  // `capacity` bytes.
  enum class keep : bool { no, yes };
  static constexpr std::size_t capacity = std::size_t{32} * 1024 * 1024;

  // If the buffer is new, `fill(char*)` writes `size` bytes to it, and returns a result.
  template <class Fill>
  result<body> get(const std::string& key, std::size_t size, keep wish, Fill fill) {
    const std::shared_ptr<buffer> found = use(key, size, wish);
    const std::lock_guard<std::mutex> lock(found->filling);
    if (found->bytes == nullptr) {
      std::unique_ptr<char[]> bytes(new (std::nothrow) char[size]);
      if (bytes == nullptr) return error("read", key, std::errc::not_enough_memory);
      if (const auto filled = fill(bytes.get()); !filled) return filled.error();
      found->bytes = std::move(bytes);
    }
    return body_builder::of({found->bytes.get(), found->size}, found);
  }

 private:
  struct buffer;
  using recency_list = std::list<std::shared_ptr<buffer>>;

  struct buffer {
    explicit buffer(std::size_t wanted) noexcept : size(wanted) {}

    std::size_t size;
    std::mutex filling;  // one each, so that different buffers fill side by side
    std::unique_ptr<char[]> bytes;
    std::optional<recency_list::iterator> place;  // in kept_
  };

  std::shared_ptr<buffer> use(const std::string& key, std::size_t size, keep wish) {
    const std::lock_guard<std::mutex> lock(mutex_);
    if (by_key_.size() >= next_pruning_) prune();
    std::weak_ptr<buffer>& known = by_key_.emplace(key, std::weak_ptr<buffer>()).first->second;
    std::shared_ptr<buffer> found = known.lock();
    if (found == nullptr) known = found = embedfs::detail::share<buffer>(size);
    if (found->place) {
      kept_.splice(kept_.begin(), kept_, *found->place);
    } else if (wish == keep::yes && size <= capacity) {
      found->place = kept_.insert(kept_.begin(), found);
      for (kept_bytes_ += size; kept_bytes_ > capacity; kept_.pop_back()) {
        kept_bytes_ -= kept_.back()->size;
        kept_.back()->place.reset();
      }
    }
    return found;
  }

  // Forgets the keys of buffers that are gone, each time that the keys have doubled.
  void prune() {
    for (auto at = by_key_.begin(); at != by_key_.end();) {
      at = at->second.expired() ? by_key_.erase(at) : std::next(at);
    }
    next_pruning_ = 2 * by_key_.size() + 16;
  }

  std::mutex mutex_;
  std::map<std::string, std::weak_ptr<buffer>> by_key_;
  std::size_t next_pruning_ = 0;
  recency_list kept_;  // the most recently used first
  std::size_t kept_bytes_ = 0;
};

}  // namespace detail
}  // namespace http
}  // namespace v1
}  // namespace embedfs

#endif  // EMBEDFS_HTTP_DETAIL_BUFFER_CACHE_HPP
