// The plain way to serve with Beast: async_read, handle(), async_write. Unlike serve(), it has no
// timeouts or limits of its own, and sets no limit on unsent bytes.
#include <embedfs/http/beast.hpp>
// Then what a Beast server of one's own needs.
#include <boost/beast/http.hpp>
#include <cstdint>
#include <memory>
#include <string>

#include "assets.embed.hpp"

namespace {

namespace beast = boost::beast;
using tcp = boost::asio::ip::tcp;
// Asio's default executor is type-erased, which would be a handicap.
using executor = boost::asio::io_context::executor_type;
using tcp_socket = boost::asio::basic_stream_socket<tcp, executor>;
using tcp_acceptor = boost::asio::basic_socket_acceptor<tcp, executor>;

class session : public std::enable_shared_from_this<session> {
 public:
  session(tcp_socket client, const embedfs::http::file_server& files)
      : socket_(std::move(client)), files_(files) {
    socket_.set_option(tcp::no_delay(true));
  }

  void read() {
    request_ = {};
    beast::http::async_read(socket_, buffer_, request_,
                            [self = shared_from_this()](beast::error_code failure, std::size_t) {
                              if (!failure) self->write();
                            });
  }

 private:
  void write() {
    response_ = embedfs::http::handle(files_, request_);
    beast::http::async_write(socket_, response_,
                             [self = shared_from_this()](beast::error_code failure, std::size_t) {
                               if (!failure && self->response_.keep_alive()) self->read();
                             });
  }

  tcp_socket socket_;
  const embedfs::http::file_server& files_;
  beast::flat_buffer buffer_;
  beast::http::request<beast::http::string_body> request_;
  beast::http::response<embedfs::http::beast_body> response_;
};

void accept(tcp_acceptor& acceptor, const embedfs::http::file_server& files) {
  acceptor.async_accept([&](beast::error_code failure, tcp_socket client) {
    if (!failure) std::make_shared<session>(std::move(client), files)->read();
    accept(acceptor, files);
  });
}

}  // namespace

int main(int, char** argv) {
  const auto port = static_cast<std::uint16_t>(std::stoi(argv[1]));
  const embedfs::http::file_server files{embedded::assets()};
  boost::asio::io_context context{1};
  tcp_acceptor acceptor(context.get_executor(), {boost::asio::ip::address_v4::loopback(), port});
  accept(acceptor, files);
  context.run();
}
