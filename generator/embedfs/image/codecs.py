"""gzip, Brotli and Zstandard.

The last two call the system's C libraries, so that any Python will do: the one that has Jinja2 is
often not the one that a package manager's bindings were installed for.
"""

from __future__ import annotations

import os
import sys
import zlib

from ..base.errors import UserError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ctypes import CDLL

# Above this size the best levels take many seconds a file for a few percent.
_LARGE = 2 << 20
_GZIP_WINDOW = 16 + zlib.MAX_WBITS
_PACKAGES = {
    "zstd": "libzstd: apt install libzstd1, brew install zstd or conda install zstd",
    "brotlienc": "Brotli: apt install libbrotli1, brew install brotli or conda install brotli",
}
_COMPRESSORS = {"zstd": "ZSTD_compress", "brotlienc": "BrotliEncoderCompress"}
_libraries: dict[str, CDLL] = {}


def require(encoding: str) -> None:
    """Raises a UserError that says what to install, if `encoding` cannot be made here."""
    if encoding != "gzip":
        _library("zstd" if encoding == "zstd" else "brotlienc")


def encode(encoding: str, data: bytes) -> bytes:
    large = len(data) > _LARGE
    if encoding == "gzip":
        packer = zlib.compressobj(6 if large else 9, zlib.DEFLATED, _GZIP_WINDOW, 9)
        packed = packer.compress(data) + packer.flush()
        return packed[:9] + b"\xff" + packed[10:]  # byte 9 would name the host's system

    from ctypes import byref, c_size_t, create_string_buffer, string_at

    out = create_string_buffer(len(data) + len(data) // 128 + 1024)
    size = c_size_t(len(out))
    if encoding == "zstd":
        # Up to level 19 the window stays within the 8 MB that browsers accept (RFC 9659).
        compress = _library("zstd").ZSTD_compress
        compress.restype = c_size_t
        size = c_size_t(compress(out, size, data, c_size_t(len(data)), 9 if large else 19))
        done = size.value <= len(out)
    else:
        compress = _library("brotlienc").BrotliEncoderCompress
        done = compress(5 if large else 11, 22, 0, c_size_t(len(data)), data, byref(size), out)
    if not done:
        raise UserError(f"the {encoding} compressor failed on a file of {len(data):,} bytes")
    return string_at(out, size.value)


def decode(encoding: str, stored: bytes, size: int) -> bytes:
    """Expands what COMPRESS stored. Raises ValueError unless that gives exactly `size` bytes."""
    if encoding == "gzip":
        try:
            data = zlib.decompressobj(_GZIP_WINDOW).decompress(stored, size + 1)
        except zlib.error as error:
            raise ValueError(str(error)) from None
    else:
        import mmap
        from ctypes import c_char, c_size_t

        decompress = _library("zstd").ZSTD_decompress
        decompress.restype = c_size_t
        pages = mmap.mmap(-1, size + 1)  # untouched pages cost nothing, should `size` be a lie
        out = (c_char * len(pages)).from_buffer(pages)
        made = decompress(out, c_size_t(size), stored, c_size_t(len(stored)))
        if made > size:
            raise ValueError("not a Zstandard frame of that size")
        data = pages[:made]
    if len(data) != size:
        raise ValueError("the size is not the one recorded")
    return data


def _library(name: str) -> CDLL:
    if name not in _libraries:
        _libraries[name] = _load(name)
    return _libraries[name]


def _load(name: str) -> CDLL:
    from ctypes import CDLL

    variable = f"EMBEDFS_LIB{name.upper()}"
    if named := os.environ.get(variable):
        try:
            library = CDLL(os.path.abspath(named))
            getattr(library, _COMPRESSORS[name])
            return library
        except (OSError, AttributeError) as error:
            raise UserError(f"cannot use {named}, which {variable} names: {error}") from None
    paths = _usual_paths(name)
    for path in paths:
        try:
            return CDLL(path)
        except OSError:
            continue
    problem = f"cannot load {os.path.basename(paths[0])}; install {_PACKAGES[name]}"
    raise UserError(problem, None, f"or put its path in the environment variable {variable}")


def _usual_paths(name: str) -> list[str]:
    if sys.platform == "win32":
        # conda's folder, MSYS2's, and then PATH, which ctypes does not search by itself.
        folders = [f"{sys.prefix}/Library/bin", f"{sys.prefix}/bin", sys.prefix]
        folders += filter(os.path.isabs, os.get_exec_path())
        files = [f"{name}.dll", f"lib{name}.dll"]
    else:
        # The loader's own search, then conda's and Homebrew's folders, which it does not cover.
        folders = ["", f"{sys.prefix}/lib", "/opt/homebrew/lib", "/usr/local/lib"]
        files = [f"lib{name}.1.dylib" if sys.platform == "darwin" else f"lib{name}.so.1"]
    return [os.path.join(folder, file) for folder in folders for file in files]
