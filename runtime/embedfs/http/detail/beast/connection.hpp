// One client of a server: read a request, write the response, and again.
#ifndef EMBEDFS_HTTP_DETAIL_BEAST_CONNECTION_HPP
#define EMBEDFS_HTTP_DETAIL_BEAST_CONNECTION_HPP

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <exception>
#include <functional>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>

#include "request_reader.hpp"
#include "service.hpp"

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/beast/http/write.hpp>

namespace embedfs {
inline namespace v1 {
namespace http {
namespace detail {

using tcp = boost::asio::ip::tcp;
using executor = boost::asio::io_context::executor_type;  // far cheaper than the type-erased one
using tcp_socket = boost::asio::basic_stream_socket<tcp, executor>;
using io_error = boost::system::error_code;
using clock = std::chrono::steady_clock;

// A timeout such as milliseconds::max() means never, and must not overflow.
inline clock::time_point after(std::chrono::milliseconds timeout,
                               clock::time_point start = clock::now()) noexcept {
  constexpr std::chrono::milliseconds decade = std::chrono::hours(24 * 3650);
  return start + (std::min)(timeout, decade);
}

// Exactly one operation is pending at any time, so handlers need no shared ownership: the one that
// starts no other calls `finished`, which destroys the connection. It has no timer either, which
// would cost system calls on every request; its worker calls check_deadline() now and then.
class connection {
 public:
  connection(tcp_socket client, const service& served)
      : socket_(std::move(client)), service_(served) {}

  void start(std::function<void()> finished) {
    finished_ = std::move(finished);
    io_error failure;
    socket_.set_option(tcp::no_delay(true), failure);
    limit_unsent_bytes();
    socket_.non_blocking(true, failure);
    enter(phase::idle);
    resume(failure);
  }

  void check_deadline(clock::time_point now) {
    if (now < deadline()) return;
    if (phase_ != phase::writing) return close();
    // The system calls a socket writable only when much of its buffer is free, which can take a
    // slow client too long. So try a write before deciding that it has stalled.
    io_error ignored;
    socket_.cancel(ignored);
  }

  void close_if_idle_since(clock::time_point moment) {
    if (phase_ == phase::idle && since_ <= moment) close();
  }

  // Lets a response that is under way finish.
  void stop() {
    reusable_ = false;
    if (phase_ != phase::writing) close();
  }

  void close() {
    io_error ignored;
    // A reset frees at once what the system still holds for a response that was cut short.
    if (phase_ == phase::writing) {
      socket_.set_option(boost::asio::socket_base::linger(true, 0), ignored);
    }
    socket_.close(ignored);
  }

 private:
  enum class phase : unsigned char { idle, header, body, writing, draining };
  // What a step leads to.
  enum class next : unsigned char { step, read, wait_for_room, close };

  // Left alone, the system queues megabytes for each download. They fall out of the CPU's caches,
  // which nearly doubles the cost of sending them, and a stalled client holds them all.
  void limit_unsent_bytes() {
#ifdef TCP_NOTSENT_LOWAT
    const int most = 128 * 1024;
    ::setsockopt(socket_.native_handle(), IPPROTO_TCP, TCP_NOTSENT_LOWAT, &most, sizeof most);
#endif
  }

  // Entering the same phase again restarts its timeout.
  next enter(phase entered) {
    phase_ = entered;
    since_ = clock::now();
    return next::step;
  }

  [[nodiscard]] clock::time_point deadline() const {
    const server_options& limits = service_.limits;
    if (phase_ == phase::idle) return after(limits.idle_timeout, since_);
    if (phase_ == phase::header) return after(limits.header_timeout, since_);
    if (phase_ == phase::draining) return (std::min)(since_ + drain_silence, drain_end_);
    return after(limits.stall_timeout, since_);
  }

  void resume(const io_error& failure) {
    try {
      next action = failure || !socket_.is_open() ? next::close : next::step;
      while (action == next::step) action = step();
      if (action == next::read) return read();
      if (action == next::wait_for_room) return wait_for_room();
    } catch (const std::exception&) {  // a lack of memory costs one client, not the server
    }
    close();
    std::exchange(finished_, nullptr)();
  }

  void read() {
    // The buffer grows only for a large header or a body, so idle clients cost little.
    const bool bulk = phase_ == phase::body || phase_ == phase::draining;
    const std::size_t size = bulk ? bulk_read : (std::max)(first_read, input_.size());
    socket_.async_read_some(input_.prepare(size),
                            [this](const io_error& failure, std::size_t count) {
                              input_.commit(count);
                              resume(failure);
                            });
  }

  // Cancelled or not, the next write tells what became of the client.
  void wait_for_room() {
    socket_.async_wait(tcp_socket::wait_write, [this](const io_error&) { resume({}); });
  }

  next step() {
    switch (phase_) {
      case phase::idle:
        return begin_request();
      case phase::header:
        return read_header();
      case phase::body:
        return read_body();
      case phase::writing:
        return write();
      case phase::draining:
        break;
    }
    input_.clear();
    enter(phase::draining);
    return next::read;
  }

  next begin_request() {
    std::string_view text(static_cast<const char*>(input_.data().data()), input_.size());
    while (take_prefix(text, "\r\n")) input_.consume(2);  // RFC 9112 allows empty lines here
    if (text.empty() || text == "\r") return next::read;
    exchange_ = std::make_unique<exchange>(service_);
    return enter(phase::header);
  }

  next read_header() {
    request_reader& reader = exchange_->reader;
    if (const int refusal = reader.read_header(input_)) return refuse(refusal);
    if (!reader.has_header()) return next::read;
    // Files need no body, so without routes none is held in memory.
    if (reader.has_body() || !service_.routes) return answer();
    return reader.expects_continue() ? send(bare_response(100)) : enter(phase::body);
  }

  next read_body() {
    if (const int refusal = exchange_->reader.read_body(input_)) return refuse(refusal);
    if (exchange_->reader.has_body()) return answer();
    enter(phase::body);
    return next::read;
  }

  next answer() {
    beast_response out = service_.answer(exchange_->reader.message());
    // What follows a body that was not read cannot be told from it.
    if (!exchange_->reader.has_body()) out.keep_alive(false);
    return send(std::move(out));
  }

  next refuse(int status) {
    beast_response out = bare_response(status);
    out.keep_alive(false);
    return send(std::move(out));
  }

  next send(beast_response out) {
    reusable_ = out.keep_alive();
    exchange_->writer.reset();
    exchange_->response = std::move(out);
    exchange_->writer.emplace(exchange_->response);
    return enter(phase::writing);
  }

  next write() {
    io_error failure;
    beast_http::write_some(socket_, *exchange_->writer, failure);
    if (failure) {
      const bool waits = failure == boost::asio::error::would_block && clock::now() < deadline();
      return waits ? next::wait_for_room : next::close;
    }
    if (!exchange_->writer->is_done()) {
      enter(phase::writing);
      return next::wait_for_room;
    }
    if (reusable_ && exchange_->response.result_int() == 100) return enter(phase::body);
    exchange_.reset();
    return reusable_ ? enter(phase::idle) : drain();
  }

  // Closing with input unread would reset the connection, and a client that is still uploading
  // would never see the response. So say that no more is coming, and discard what it sends.
  next drain() {
    io_error failure;
    socket_.shutdown(tcp_socket::shutdown_send, failure);
    drain_end_ = after(longest_drain);
    enter(phase::draining);
    return failure ? next::close : next::step;
  }

  // One request and its response. An idle connection holds none.
  struct exchange {
    explicit exchange(const service& served) : reader(served.limits, served.routes != nullptr) {}

    request_reader reader;
    beast_response response;
    std::optional<beast_http::response_serializer<beast_body>> writer;
  };

  static constexpr std::size_t first_read = 1024;
  static constexpr std::size_t bulk_read = std::size_t{16} * 1024;
  static constexpr std::chrono::seconds drain_silence{2};
  static constexpr std::chrono::seconds longest_drain{30};

  tcp_socket socket_;
  const service& service_;
  std::function<void()> finished_;
  phase phase_ = phase::idle;
  clock::time_point since_;  // when the phase began, or last made progress
  clock::time_point drain_end_;
  boost::beast::flat_buffer input_;
  std::unique_ptr<exchange> exchange_;
  bool reusable_ = true;
};

}  // namespace detail
}  // namespace http
}  // namespace v1
}  // namespace embedfs

#endif  // EMBEDFS_HTTP_DETAIL_BEAST_CONNECTION_HPP
