# shellcheck shell=bash
# Sourced by `tests/run --all`, after setup.sh: what the slower tests need.

need_debian clang-tools-14 llvm-14 elfutils qemu-user libc++-14-dev libc++abi-14-dev \
  g++-i686-linux-gnu g++-aarch64-linux-gnu g++-s390x-linux-gnu \
  g++-mingw-w64-x86-64-posix wine wine64 emscripten \
  gcc-arm-none-eabi libnewlib-arm-none-eabi libstdc++-arm-none-eabi-newlib
need_oldest
need_newest
need_conda ld64 ld64_osx-arm64=956 ld64_osx-64=956

# Python for Windows, to run under Wine. From Linux, conda lays its noarch packages out for Linux.
CONDA_SUBDIR=win-64 CONDA_OVERRIDE_WIN=10 need_conda windows python=3.9 jinja2 pytest zstd
# shellcheck disable=SC2154 # setup.sh sets tools_dir
if [[ -d $tools_dir/windows/lib ]]; then
  cp -a "$tools_dir"/windows/lib/python3.9/site-packages "$tools_dir/windows/Lib"
  rm -r "$tools_dir/windows/lib"
fi

# Package managers.
need_conda vcpkg vcpkg=2023.04
need_conda conan conan=2.26

# Oracles and real trees.
need_debian tzdata fonts-dejavu-core
need_conda node nodejs=22 # Vite needs a newer one than Debian 12's
need_go
need_conda httplib cpp-httplib
need_conda boost libboost-headers=1.91
