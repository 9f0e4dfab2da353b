// The least that a server can do: it parses nothing, and answers each read with one fixed response.
// Usage: floor_server PORT FILE
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/epoll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cstdint>
#include <fstream>
#include <iterator>
#include <string>
#include <string_view>
#include <unordered_map>

namespace {

int listen_on(int port) {
  const int listener = socket(AF_INET, SOCK_STREAM, 0);
  const int on = 1;
  setsockopt(listener, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
  const int most_unsent = 128 * 1024;  // as serve() has it
  setsockopt(listener, IPPROTO_TCP, TCP_NOTSENT_LOWAT, &most_unsent, sizeof most_unsent);
  sockaddr_in address{};
  address.sin_family = AF_INET;
  address.sin_port = htons(static_cast<std::uint16_t>(port));
  address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  const bool bound = bind(listener, reinterpret_cast<sockaddr*>(&address), sizeof address) == 0;
  return bound && listen(listener, SOMAXCONN) == 0 ? listener : -1;
}

void watch(int poller, int descriptor, std::uint32_t events) {
  epoll_event event{};
  event.events = events;
  event.data.fd = descriptor;
  epoll_ctl(poller, EPOLL_CTL_ADD, descriptor, &event);
}

}  // namespace

int main(int, char** argv) {
  std::ifstream file(argv[2], std::ios::binary);
  const std::string body(std::istreambuf_iterator<char>(file), {});
  const std::string response =
      "HTTP/1.1 200 OK\r\nContent-Length: " + std::to_string(body.size()) + "\r\n\r\n" + body;

  const int listener = listen_on(std::stoi(argv[1]));
  if (listener < 0) return 1;
  const int poller = epoll_create1(0);
  watch(poller, listener, EPOLLIN);
  std::unordered_map<int, std::string_view> unsent;
  for (epoll_event events[128];;) {
    const int count = epoll_wait(poller, events, 128, -1);
    for (int i = 0; i < count; ++i) {
      const int client = events[i].data.fd;
      if (client == listener) {
        watch(poller, accept4(listener, nullptr, nullptr, SOCK_NONBLOCK),
              EPOLLIN | EPOLLOUT | EPOLLET);
        continue;
      }
      std::string_view& rest = unsent[client];
      if ((events[i].events & EPOLLIN) != 0) {
        char request[1024];
        if (recv(client, request, sizeof request, 0) <= 0) {
          unsent.erase(client);
          close(client);
          continue;
        }
        rest = response;
      }
      const ssize_t sent = rest.empty() ? 0 : send(client, rest.data(), rest.size(), MSG_NOSIGNAL);
      if (sent > 0) rest.remove_prefix(static_cast<std::size_t>(sent));
    }
  }
}
