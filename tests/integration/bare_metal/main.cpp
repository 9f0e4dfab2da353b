// Firmware with no start-up code and no heap. qemu-arm runs it, and its Linux calls serve as a
// UART.
#include "by_incbin.embed.hpp"
#include "by_literal.embed.hpp"
#include "by_object.embed.hpp"

namespace {

[[gnu::naked]] void call_linux(int, const void*, std::size_t, int /*number*/) {
  asm("push {r7, lr}; mov r7, r3; svc 0; pop {r7, pc}");
}
void print(std::string_view text) { call_linux(1, text.data(), text.size(), 4); }
[[noreturn]] void stop(int status) {
  for (;;) call_linux(status, nullptr, 0, 1);
}

void show(embedfs::fs files) {
  if (files.read_file("missing") || !files.exists("data")) stop(2);
  const char long_path[200] = {};
  if (files.read_file({long_path, sizeof long_path}).error().path().size() != 96) stop(4);
  char byte = 0;
  if (files.sub("data")->open("a")->read(&byte, 1).value() != 1 || byte != 'f') stop(5);
  const auto entries = files.read_dir("data");
  for (const embedfs::entry& each : *entries) {
    const std::string_view bytes = files.read_file(each.path()).value();
    const bool in_its_section = reinterpret_cast<std::uintptr_t>(bytes.data()) >> 24 == 0x09;
    if (!in_its_section) stop(3);
    print(bytes);
  }
}

}  // namespace

extern "C" {
void reset() {
  show(embedded::by_object());
  show(embedded::by_incbin());
  show(embedded::by_literal());
#ifdef TRAP
  static_cast<void>(embedded::by_object().read_file("missing").value());
#endif
  stop(0);
}
}
