// The Date header, which adapters add: the core has no clock.
#ifndef EMBEDFS_HTTP_DETAIL_DATE_HPP
#define EMBEDFS_HTTP_DETAIL_DATE_HPP

#include <cstddef>
#include <ctime>
#include <string_view>

#include "text.hpp"

namespace embedfs {
inline namespace v1 {
namespace http {
namespace detail {

// "Sun, 06 Nov 1994 08:49:37 GMT". strftime would name days and months in the program's locale.
inline short_text<32> format_date(std::time_t when) noexcept {
  std::tm parts{};
#ifdef _WIN32
  gmtime_s(&parts, &when);
#else
  gmtime_r(&when, &parts);
#endif
  short_text<32> text;
  const auto name = [&](std::string_view names, int which, std::string_view after) {
    text << names.substr(static_cast<std::size_t>(which) * 3, 3) << after;
  };
  const auto number = [&](int value, std::string_view after) {
    text << (value < 10 ? "0" : "") << static_cast<unsigned>(value) << after;
  };
  name("SunMonTueWedThuFriSat", parts.tm_wday, ", ");
  number(parts.tm_mday, " ");
  name("JanFebMarAprMayJunJulAugSepOctNovDec", parts.tm_mon, " ");
  number(parts.tm_year + 1900, " ");
  number(parts.tm_hour, ":");
  number(parts.tm_min, ":");
  number(parts.tm_sec, " GMT");
  return text;
}

// Valid until this thread's next call.
inline std::string_view current_date() noexcept {
  thread_local std::time_t formatted = -1;
  thread_local short_text<32> text;
  const std::time_t now = std::time(nullptr);
  if (now != formatted) {
    text = format_date(now);
    formatted = now;
  }
  return text.view();
}

}  // namespace detail
}  // namespace http
}  // namespace v1
}  // namespace embedfs

#endif  // EMBEDFS_HTTP_DETAIL_DATE_HPP
