# shellcheck shell=bash
# Sourced by tests/run and tests/lint, from the top of the checkout: what the two share.

# shellcheck source=tools/setup.sh
source tools/setup.sh

# Debian's Python has the packages that we install, and starts faster than a version manager's shim.
export PATH=/usr/bin:$PATH PYTHONDONTWRITEBYTECODE=1
tests_build=$PWD/build/tests

# What the C++ tests and the examples are built with.
need_test_libraries() {
  need_basics
  need_debian pkg-config libgtest-dev nlohmann-json3-dev zlib1g-dev libzstd-dev libbrotli1 \
    libboost-dev libcpp-httplib-dev libjs-vue glslang-tools libsqlite3-dev \
    libsdl2-dev libsdl2-ttf-dev libegl-mesa0 libgl1-mesa-dri fonts-dejavu-core
}

configure_tests() {
  cmake -G Ninja -S . -B "$tests_build" -DBUILD_TESTING=ON -DCMAKE_EXPORT_COMPILE_COMMANDS=ON \
    --log-level=WARNING
}
