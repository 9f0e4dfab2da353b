# shellcheck shell=bash
# Sourced by `tests/run --all`, after setup.sh: what the slower tests need.

need_debian clang clang-tools-14 lld llvm-14 elfutils ccache qemu-user \
  g++-i686-linux-gnu g++-aarch64-linux-gnu g++-s390x-linux-gnu \
  g++-mingw-w64-x86-64-posix wine wine64 emscripten \
  gcc-arm-none-eabi libnewlib-arm-none-eabi libstdc++-arm-none-eabi-newlib
need_conda oldest cmake=3.21 meson=1.0 python=3.9 jinja2
need_conda newest cmake=4.4 meson=1.12 ninja=1.13 python=3.15 jinja2

# Oracles and real trees.
need_debian tzdata fonts-dejavu-core
command -v npm >/dev/null || need_debian npm
need_conda go go-nocgo=1.26
need_conda httplib cpp-httplib
need_conda boost libboost-headers=1.91
