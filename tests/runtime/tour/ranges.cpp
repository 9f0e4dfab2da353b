// What C++20's ranges and spans must accept. The tests only compile it.
#include <algorithm>
#include <embedfs/http.hpp>
#include <embedfs/overlay.hpp>
#include <version>

#ifdef __cpp_lib_ranges
#include <ranges>
#include <span>

static_assert(std::is_convertible_v<embedfs::bytes, std::span<unsigned char>>);
static_assert(std::is_convertible_v<embedfs::byte_view, std::span<const unsigned char>>);
static_assert(std::is_convertible_v<embedfs::byte_view, std::span<const std::byte>>);
static_assert(std::is_constructible_v<std::span<const std::byte>, embedfs::byte_view>);
static_assert(!std::is_convertible_v<embedfs::byte_view, std::span<std::byte>>);
static_assert(!std::is_convertible_v<embedfs::byte_view, std::span<const std::byte, 4>>);
static_assert(std::ranges::forward_range<embedfs::walk_range>);
static_assert(std::ranges::contiguous_range<embedfs::overlay::contents>);
static_assert(!std::ranges::borrowed_range<embedfs::overlay::contents>, "it owns its bytes");
static_assert(std::ranges::contiguous_range<embedfs::http::body>);

template <class FileSystem>
std::size_t search(const FileSystem& files) {
  const auto is_dir = [](const auto& entry) { return entry.is_dir(); };
  // An iterator may outlive its range.
  std::size_t size = std::ranges::find_if(files.walk().value(), is_dir)->size() +
                     std::ranges::find_if(files.glob("*").value(), is_dir)->size() +
                     std::ranges::find_if(files.read_dir(".").value(), is_dir)->size();
  size += std::ranges::max_element(files.walk().value(), {}, [](const auto& entry) {
            return entry.size();
          })->size();
#ifndef __clang__  // before version 16 it cannot compile libstdc++'s views
  for (const auto& entry :
       files.walk().value() | std::views::filter(is_dir) | std::views::take(2)) {
    size += entry.size();
  }
#endif
  return size;
}

template std::size_t search(const embedfs::fs&);
template std::size_t search(const embedfs::overlay&);
#endif
