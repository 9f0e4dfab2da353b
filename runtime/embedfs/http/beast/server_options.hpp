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
  // A further client takes the place of idle ones, or else waits in the system's queue.
  std::size_t max_connections = 10000;
  // Of the request line and headers together. More is answered with 414 or 431.
  std::uint32_t max_header_bytes = 16 * 1024;
  // For a request to begin.
  std::chrono::milliseconds idle_timeout = std::chrono::seconds(60);
  // From a request's first byte to the end of its headers, however steadily they trickle.
  std::chrono::milliseconds header_timeout = std::chrono::seconds(10);
  // For a client to send any more of a body, or take any more of a response.
  std::chrono::milliseconds stall_timeout = std::chrono::seconds(60);
  // For responses under way to finish after stop().
  std::chrono::milliseconds stop_timeout = std::chrono::seconds(5);
  // Of a request's body, which is read only for server::on_request(). More is answered with 413.
  std::uint64_t max_body_bytes = std::uint64_t{1024} * 1024;
};

}  // namespace http
}  // namespace v1
}  // namespace embedfs

#endif  // EMBEDFS_HTTP_BEAST_SERVER_OPTIONS_HPP
