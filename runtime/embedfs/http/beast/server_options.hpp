// embedfs::http::server_options: what serve() allows its clients.
#ifndef EMBEDFS_HTTP_BEAST_SERVER_OPTIONS_HPP
#define EMBEDFS_HTTP_BEAST_SERVER_OPTIONS_HPP

#include <chrono>
#include <cstddef>
#include <cstdint>

namespace embedfs {
inline namespace v1 {
namespace http {

struct server_options {
  // 0 means one for each core.
  unsigned threads = 1;
  // Further clients wait in the system's queue until there is room.
  std::size_t max_connections = 10000;
  // Of the request line and headers together. More is answered with 414 or 431.
  std::uint32_t max_header_bytes = 16 * 1024;
  // For a request to begin.
  std::chrono::milliseconds idle_timeout = std::chrono::seconds(60);
  // From a request's first byte to the end of its headers, however steadily they trickle.
  std::chrono::milliseconds header_timeout = std::chrono::seconds(10);
  // For a client to take any more of a response. A download that moves may last for ever.
  std::chrono::milliseconds stall_timeout = std::chrono::seconds(60);
  // For responses under way to finish after stop().
  std::chrono::milliseconds stop_timeout = std::chrono::seconds(5);
};

}  // namespace http
}  // namespace v1
}  // namespace embedfs

#endif  // EMBEDFS_HTTP_BEAST_SERVER_OPTIONS_HPP
