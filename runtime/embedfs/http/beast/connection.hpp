// One client of serve(): read a header, write the response, and again.
#ifndef EMBEDFS_HTTP_BEAST_CONNECTION_HPP
#define EMBEDFS_HTTP_BEAST_CONNECTION_HPP

#include <algorithm>
#include <array>
#include <chrono>
#include <cstddef>
#include <exception>
#include <functional>
#include <string_view>
#include <utility>

#include "parser.hpp"
#include "server_options.hpp"

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/status.hpp>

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
inline clock::time_point after(std::chrono::milliseconds timeout) noexcept {
  constexpr std::chrono::milliseconds decade = std::chrono::hours(24 * 3650);
  return clock::now() + (std::min)(timeout, decade);
}

// Exactly one operation is pending at any time, so handlers need no shared ownership: the one that
// starts no other calls `finished`, which destroys the connection. It has no timer either, which
// would cost system calls on every request; its worker calls check_deadline() now and then.
class connection {
 public:
  connection(tcp_socket client, const file_server& files, const server_options& limits)
      : socket_(std::move(client)), files_(files), limits_(limits) {}

  void start(std::function<void()> finished) {
    finished_ = std::move(finished);
    io_error failure;
    socket_.set_option(tcp::no_delay(true), failure);
    limit_unsent_bytes();
    socket_.non_blocking(true, failure);
    deadline_ = after(limits_.idle_timeout);
    resume(failure, [this] { return read(); });
  }

  void check_deadline(clock::time_point now) {
    if (now < deadline_) return;
    if (!writing_) return close();
    // The system calls a socket writable only when much of its buffer is free, which can take a
    // slow client too long. So try a write before deciding that it has stalled.
    io_error ignored;
    socket_.cancel(ignored);
  }

  // Lets a response that is under way finish.
  void stop() {
    reusable_ = false;
    if (!writing_) close();
  }

  void close() {
    io_error ignored;
    // A reset frees at once what the system still holds for a response that was cut short.
    if (writing_) socket_.set_option(boost::asio::socket_base::linger(true, 0), ignored);
    socket_.close(ignored);
  }

 private:
  // Left alone, the system queues megabytes for each download. They fall out of the CPU's caches,
  // which nearly doubles the cost of sending them, and a stalled client holds them all.
  void limit_unsent_bytes() {
#ifdef TCP_NOTSENT_LOWAT
    const int most = 128 * 1024;
    ::setsockopt(socket_.native_handle(), IPPROTO_TCP, TCP_NOTSENT_LOWAT, &most, sizeof most);
#endif
  }

  // Runs a step, which gives whether it left an operation pending.
  template <class Step>
  void resume(const io_error& failure, Step step) {
    bool pending = false;
    try {
      pending = !failure && socket_.is_open() && step();
    } catch (const std::exception&) {  // a lack of memory costs one client, not the server
      pending = false;
    }
    if (pending) return;
    close();
    std::exchange(finished_, nullptr)();
  }

  bool read() {
    // The buffer starts small and grows only for large headers, so idle clients cost little.
    const std::size_t room = (std::max)(first_buffer_size, input_.capacity()) - input_.size();
    socket_.async_read_some(input_.prepare(room != 0 ? room : input_.size()),
                            [this](const io_error& failure, std::size_t count) {
                              input_.commit(count);
                              resume(failure, [this] { return answer_all(); });
                            });
    return true;
  }

  bool answer_all() {
    while (writing_ || take_request()) {
      const io_error failure = write();
      if (failure) return failure == boost::asio::error::would_block && wait_for_room();
      if (!reusable_) return linger();
    }
    return read();
  }

  // Prepares the response to the first request in the buffer, if that has all arrived.
  bool take_request() {
    std::string_view text(static_cast<const char*>(input_.data().data()), input_.size());
    while (take_prefix(text, "\r\n")) input_.consume(2);  // RFC 9112 allows empty lines here
    if (text.empty() || text == "\r") return false;
    // A header that trickles in is parsed at its first bytes and its last, not at each.
    const std::size_t seen = std::exchange(seen_, text.size());
    if (seen != 0 && text.size() < limits_.max_header_bytes &&
        text.find("\r\n\r\n", seen < 3 ? 0 : seen - 3) == npos) {
      return false;
    }
    const header_parser header(text.substr(0, limits_.max_header_bytes), limits_.max_header_bytes);
    if (header.needs_more() && text.size() < limits_.max_header_bytes) {
      if (seen == 0) deadline_ = after(limits_.header_timeout);
      return false;
    }
    if (const request* asked = header.parsed()) {
      prepare(files_.respond(*asked), header);
    } else {
      prepare_refusal(header.refusal());
    }
    input_.consume(header.used());
    seen_ = 0;
    return true;
  }

  void prepare(response answer, const header_parser& header) {
    reusable_ = header.reusable();
    begin_head(answer.status());
    answer.for_each_header([this](auto name, auto value) { add_line(name, value); });
    if (reusable_ && header.is_http_1_0()) add_line("Connection", "keep-alive");
    end_head();
    body_ = std::move(answer).body();
  }

  void prepare_refusal(int status) {
    reusable_ = false;
    begin_head(status);
    add_line("Content-Length", "0");
    end_head();
  }

  void begin_head(int status) {
    namespace beast_http = boost::beast::http;
    const auto code = static_cast<unsigned>(status);
    head_.clear();
    add_text("HTTP/1.1 ", (short_text<4>() << code << " ").view(),
             from_beast(beast_http::obsolete_reason(static_cast<beast_http::status>(code))));
    add_line("Date", current_date());
  }
  void add_line(std::string_view name, std::string_view value) {
    add_text("\r\n", name, ": ", value);
  }
  // One check for room, where a std::string would make a library call for each piece.
  template <class... Pieces>
  void add_text(const Pieces&... pieces) {
    const std::size_t size = (std::string_view(pieces).size() + ...);
    char* out = static_cast<char*>(head_.prepare(size).data());
    ((out += std::string_view(pieces).copy(out, npos)), ...);
    head_.commit(size);
  }
  void end_head() {
    if (!reusable_) add_line("Connection", "close");
    add_text("\r\n\r\n");
    sent_ = 0;
    writing_ = true;
    moved_ = true;
  }

  // Sends what the system will take. Head and body go in one call, with no cap on its size.
  io_error write() {
    while (sent_ < head_.size() + body_.size()) {
      const std::size_t head_sent = (std::min)(sent_, head_.size());
      const std::string_view piece = body_.from(sent_ - head_sent);
      const std::array<boost::asio::const_buffer, 2> buffers{head_.cdata() + head_sent,
                                                             {piece.data(), piece.size()}};
      io_error failure;
      const std::size_t count = socket_.write_some(buffers, failure);
      if (failure) return failure;
      sent_ += count;
      moved_ = true;
      if (count < buffers[0].size() + piece.size()) return boost::asio::error::would_block;
    }
    body_ = {};
    writing_ = false;
    deadline_ = after(limits_.idle_timeout);
    return {};
  }

  bool wait_for_room() {
    if (std::exchange(moved_, false)) deadline_ = after(limits_.stall_timeout);
    if (clock::now() >= deadline_) return false;
    // Cancelled or not, the next write tells what became of the client.
    socket_.async_wait(tcp_socket::wait_write,
                       [this](const io_error&) { resume({}, [this] { return answer_all(); }); });
    return true;
  }

  // Closing with input unread would reset the connection, and could destroy the response on its
  // way. So say that no more is coming, and discard input for a moment.
  bool linger() {
    io_error failure;
    socket_.shutdown(tcp_socket::shutdown_send, failure);
    deadline_ = after((std::min<std::chrono::milliseconds>)(limits_.header_timeout, linger_time));
    input_.clear();
    return !failure && discard(most_discarded);
  }

  bool discard(std::size_t allowance) {
    socket_.async_read_some(
        input_.prepare(discard_buffer_size),
        [this, allowance](const io_error& failure, std::size_t count) {
          resume(failure, [&] { return count < allowance && discard(allowance - count); });
        });
    return true;
  }

  static constexpr std::size_t first_buffer_size = 1024;
  static constexpr std::size_t discard_buffer_size = 4096;
  static constexpr std::size_t most_discarded = std::size_t{256} * 1024;
  static constexpr std::chrono::seconds linger_time{2};

  tcp_socket socket_;
  const file_server& files_;
  const server_options& limits_;
  std::function<void()> finished_;
  clock::time_point deadline_;

  boost::beast::flat_buffer input_;
  std::size_t seen_ = 0;  // how much of an unfinished header has been looked at

  boost::beast::flat_buffer head_;
  body body_;
  std::size_t sent_ = 0;  // of head_ and body_ together
  bool writing_ = false;
  bool moved_ = false;  // whether the response began or advanced since the last wait
  bool reusable_ = true;
};

}  // namespace detail
}  // namespace http
}  // namespace v1
}  // namespace embedfs

#endif  // EMBEDFS_HTTP_BEAST_CONNECTION_HPP
