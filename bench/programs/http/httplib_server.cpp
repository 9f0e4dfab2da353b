// cpp-httplib, set up alike for the adapter and, given a second argument, its own mount point.
#include <embedfs/http/httplib.hpp>
#include <string>

#include "assets.embed.hpp"

int main(int argc, char** argv) {
  httplib::Server server;
  // A connection holds a thread for as long as it is open, and wrk keeps 100 open.
  server.new_task_queue = [] { return new httplib::ThreadPool(104); };
  server.set_keep_alive_max_count(1000000).set_tcp_nodelay(true);
  if (argc > 2) {
    server.set_mount_point("/", ".");
  } else {
    embedfs::http::mount(server, "/", embedfs::http::file_server{embedded::assets()});
  }
  return server.listen("127.0.0.1", std::stoi(argv[1])) ? 0 : 1;
}
