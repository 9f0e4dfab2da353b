// One thread's share of a server's connections.
#ifndef EMBEDFS_HTTP_DETAIL_BEAST_WORKER_HPP
#define EMBEDFS_HTTP_DETAIL_BEAST_WORKER_HPP

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstddef>
#include <list>
#include <optional>
#include <utility>

#include "connection.hpp"

#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>

namespace embedfs {
inline namespace v1 {
namespace http {
namespace detail {

using timer = boost::asio::basic_waitable_timer<clock, boost::asio::wait_traits<clock>, executor>;

// Other threads only post work to the one that calls run(), so nothing is locked.
class worker {
 public:
  worker(const service& served, std::atomic<std::size_t>& open) : service_(served), open_(open) {}

  executor get_executor() noexcept { return context_.get_executor(); }

  // Returns once it has been stopped and its last connection has ended.
  void run() {
    sweep();
    context_.run();
  }

  void adopt(tcp_socket client) {
    ++open_;
    boost::asio::post(context_, [this, client = std::move(client)]() mutable {
      if (give_up_) return;
      const auto added = connections_.emplace(connections_.end(), std::move(client), service_);
      added->start([this, added] {
        connections_.erase(added);
        --open_;
        if (done()) sweeper_.cancel();
      });
    });
  }

  // Closes idle connections for the sake of new clients. One that is only just idle is spared: its
  // request is probably on the way.
  void make_room() {
    boost::asio::post(context_, [this] {
      const clock::time_point moment = clock::now() - std::chrono::seconds(1);
      for (connection& client : connections_) client.close_if_idle_since(moment);
    });
  }

  void stop() {
    boost::asio::post(context_, [this] {
      if (!give_up_) give_up_ = after(service_.limits.stop_timeout);
      for (connection& client : connections_) client.stop();
      sweeper_.cancel();
    });
  }

 private:
  [[nodiscard]] bool done() const noexcept { return give_up_ && connections_.empty(); }

  void sweep() {
    if (done()) return;
    const clock::time_point now = clock::now();
    for (connection& client : connections_) {
      if (give_up_ && now >= *give_up_) {
        client.close();
      } else {
        client.check_deadline(now);
      }
    }
    // So a timeout is at most a quarter, or a second, late.
    using std::chrono::milliseconds;
    const server_options& limits = service_.limits;
    const milliseconds shortest = (std::min)(
        {limits.idle_timeout, limits.header_timeout, limits.stall_timeout, limits.stop_timeout});
    sweeper_.expires_after(std::clamp(shortest / 4, milliseconds(10), milliseconds(1000)));
    sweeper_.async_wait([this](const io_error&) { sweep(); });
  }

  const service& service_;
  std::atomic<std::size_t>& open_;
  boost::asio::io_context context_{1};
  timer sweeper_{context_.get_executor()};
  std::list<connection> connections_;
  std::optional<clock::time_point> give_up_;  // set by stop()
};

}  // namespace detail
}  // namespace http
}  // namespace v1
}  // namespace embedfs

#endif  // EMBEDFS_HTTP_DETAIL_BEAST_WORKER_HPP
