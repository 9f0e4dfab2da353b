// embedfs::http::server and serve(): HTTP/1.1 for a file_server and the program's routes.
#ifndef EMBEDFS_HTTP_BEAST_SERVER_HPP
#define EMBEDFS_HTTP_BEAST_SERVER_HPP

#include <algorithm>
#include <atomic>
#include <chrono>
#include <csignal>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <future>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <thread>
#include <utility>
#include <vector>

#include "../detail/beast/worker.hpp"

#include <boost/asio/signal_set.hpp>

namespace embedfs {
inline namespace v1 {
namespace http {

class server {
 public:
  using request = boost::beast::http::request<boost::beast::http::string_body>;
  using response = boost::beast::http::response<boost::beast::http::string_body>;

  // Listens at once, or throws bad_result. Port 0 takes any that is free.
  server(file_server files, std::string_view address, std::uint16_t port,
         const server_options& limits = {})
      : service_{std::move(files), limits, {}}, workers_(hire()) {
    if (const detail::io_error failure = listen(std::string(address), port)) {
      const std::string where = std::string(address) + ":" + std::to_string(port);
      embedfs::detail::fail(error("listen on", where, std::error_code(failure)));
    }
    port_ = acceptor_.local_endpoint().port();
  }

  [[nodiscard]] std::uint16_t port() const noexcept { return port_; }

  // `handler` sees each request first, and gives a response, or nothing to try the files. It runs
  // on the server's threads, and an exception from it is a 500. Call before run().
  void on_request(std::function<std::optional<response>(const request&)> handler) {
    service_.routes = std::move(handler);
  }

  // Makes SIGINT and SIGTERM call stop(). A second signal has its usual effect. Call before run().
  void stop_on_signals() {
    signals_.emplace(home(), SIGINT, SIGTERM).async_wait([this](const detail::io_error&, int) {
      stop();
    });
  }

  // Serves on this thread, and any others that were asked for, until stop(). Call it once.
  void run() {
    std::vector<std::future<void>> others;
    try {
      for (std::size_t i = 1; i < workers_.size(); ++i) {
        others.push_back(std::async(std::launch::async, [this, i] { workers_[i].run(); }));
      }
      accept();
      workers_[0].run();
    } catch (...) {
      for (detail::worker& each : workers_) each.stop();  // or the futures would wait for ever
      throw;
    }
    for (std::future<void>& other : others) other.get();
  }

  // From any thread. run() returns when the responses under way are sent, or after stop_timeout.
  void stop() {
    boost::asio::post(home(), [this] {
      detail::io_error ignored;
      acceptor_.close(ignored);
      pause_.cancel();
      signals_.reset();
      for (detail::worker& each : workers_) each.stop();
    });
  }

 private:
  std::deque<detail::worker> hire() {
    std::deque<detail::worker> workers;
    const unsigned threads = service_.limits.threads;
    const unsigned count = threads != 0 ? threads : std::thread::hardware_concurrency();
    do {
      workers.emplace_back(service_, open_);
    } while (workers.size() < count);
    return workers;
  }

  detail::executor home() noexcept { return workers_[0].get_executor(); }

  detail::io_error listen(const std::string& address, std::uint16_t port) {
    using detail::tcp;
    detail::io_error failure;
    // Without the `passive` flag, an empty address is loopback and not every interface.
    const auto found = boost::asio::ip::basic_resolver<tcp, detail::executor>(home()).resolve(
        address, std::to_string(port), tcp::resolver::numeric_service, failure);
    for (const auto& candidate : found) {
      acceptor_.close(failure);
      acceptor_.open(candidate.endpoint().protocol(), failure);
#ifndef _WIN32  // there, this option would let another program take the port
      if (!failure) acceptor_.set_option(tcp::acceptor::reuse_address(true), failure);
#endif
      if (!failure) acceptor_.bind(candidate.endpoint(), failure);
      if (!failure) acceptor_.listen(tcp::acceptor::max_listen_connections, failure);
      if (!failure || failure == boost::asio::error::address_in_use) break;
    }
    return failure;
  }

  void accept() {
    if (!acceptor_.is_open()) return;
    if (open_ >= service_.limits.max_connections) return accept_later();
    detail::worker& next = workers_[turn_++ % workers_.size()];
    acceptor_.async_accept(next.get_executor(), [this, &next](const detail::io_error& failure,
                                                              detail::tcp_socket client) {
      if (failure) return accept_later();
      next.adopt(std::move(client));
      accept();
    });
  }

  // The server is full, or out of descriptors. Once a client waits, idle ones make room for it. The
  // pause lets them go, and keeps this from spinning when none is idle.
  void accept_later() {
    if (!acceptor_.is_open()) return;
    acceptor_.async_wait(detail::tcp::acceptor::wait_read, [this](const detail::io_error&) {
      if (!acceptor_.is_open()) return;
      for (detail::worker& each : workers_) each.make_room();
      pause_.expires_after(std::chrono::milliseconds(20));
      pause_.async_wait([this](const detail::io_error&) { accept(); });
    });
  }

  detail::service service_;
  std::atomic<std::size_t> open_{0};
  std::deque<detail::worker> workers_;
  // These live on the first worker's thread.
  boost::asio::basic_socket_acceptor<detail::tcp, detail::executor> acceptor_{home()};
  detail::timer pause_{home()};
  std::optional<boost::asio::basic_signal_set<detail::executor>> signals_;
  std::size_t turn_ = 0;
  std::uint16_t port_ = 0;
};

// Serves until SIGINT or SIGTERM. Throws bad_result if it cannot listen.
inline void serve(file_server files, std::string_view address, std::uint16_t port,
                  const server_options& limits = {}) {
  server running(std::move(files), address, port, limits);
  running.stop_on_signals();
  running.run();
}

}  // namespace http
}  // namespace v1
}  // namespace embedfs

#endif  // EMBEDFS_HTTP_BEAST_SERVER_HPP
