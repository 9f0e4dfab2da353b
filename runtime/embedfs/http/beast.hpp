// Serves a file_server through Boost.Beast: handle() in a server of your own, or serve().
#ifndef EMBEDFS_HTTP_BEAST_HPP
#define EMBEDFS_HTTP_BEAST_HPP

#if !__has_include(<boost/beast/version.hpp>)
#error "<embedfs/http/beast.hpp> needs Boost 1.74 or later: apt install libboost-dev"
#endif

#include "beast/handler.hpp"
#include "beast/server.hpp"

#endif  // EMBEDFS_HTTP_BEAST_HPP
