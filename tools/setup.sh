# shellcheck shell=bash
# Sourced by the run scripts: installs what they lack, and says so first.

tools_dir=${EMBEDFS_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/embedfs}
export EMBEDFS_TOOLS=$tools_dir

die() {
  echo "error: $*" >&2
  exit 1
}

# need_debian PACKAGE...
need_debian() {
  if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian, so these are taken to be installed: $*"
    return
  fi
  local package missing=() sudo=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  echo "Installing from Debian: ${missing[*]}"
  ((EUID == 0)) || sudo=(sudo)
  "${sudo[@]}" apt-get update -qq
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

# need_conda NAME SPEC...: provides the environment $tools_dir/NAME.
need_conda() {
  local prefix=$tools_dir/$1 client
  shift
  [[ $(cat "$prefix/.specs" 2>/dev/null) == "$*" ]] && return
  client=$(command -v micromamba || command -v mamba || command -v conda) ||
    die "$* come from conda-forge: put micromamba, mamba or conda on PATH"
  echo "Installing from conda-forge into $prefix: $*"
  rm -rf "$prefix"
  "$client" create -y -q -p "$prefix" --override-channels -c conda-forge "$@"
  echo "$*" >"$prefix/.specs"
}

# What any project that uses embedfs needs.
need_basics() {
  need_debian g++ make cmake ninja-build python3 python3-jinja2
}

# The two ends of the range of versions that we support.
need_oldest() {
  need_conda oldest cmake=3.21 meson=1.0 python=3.9 jinja2 \
    pytest pytest-xdist brotli-python zstandard
}

need_newest() {
  need_conda newest cmake=4.4 meson=1.12 ninja=1.13 python=3.15 jinja2
}

need_go() {
  need_conda go go-nocgo=1.26
}
