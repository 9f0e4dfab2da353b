"""Runs the generator in this process, and reads back what it wrote without using its code."""

import contextlib
import hashlib
import io
import os
import struct


def call(folder, *arguments):
    """Gives the exit status, the standard output and the standard error."""
    from embedfs.cli import main

    out, err = io.StringIO(), io.StringIO()
    before = os.getcwd()
    os.chdir(folder)
    try:
        with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
            status = main([str(argument) for argument in arguments])
    finally:
        os.chdir(before)
    return status, out.getvalue(), err.getvalue()


def generate(source, out, *words):
    """Gives the image."""
    status, _, err = call(source, "generate", "--output-dir", out, *words)
    assert status == 0, err
    (image,) = out.glob("*.embed.state/image")
    return image.read_bytes()


def complaint(source, out, *words):
    status, _, err = call(source, "generate", "--output-dir", out, *words)
    assert status == 1
    return err


def files_in(image):
    """The plain files of the first tree, by the rules of docs/image-format.md."""
    assert image[:8] == b"\x89embedfs"
    count, alignment, nodes, _, extents, digests = struct.unpack_from("<6I", image, 16)
    files = {}
    for entry in range(1, count):
        path_at, _, end, next_path_at = struct.unpack_from("<4I", image, nodes + 12 * entry)
        start, size = struct.unpack_from("<2I", image, extents + 8 * entry)
        if end == entry + 1 and start:
            data = image[start : start + size]
            assert start % alignment == 0 and image[start + size] == 0
            assert hashlib.sha256(data).digest() == image[digests + 32 * entry :][:32]
            files[image[nodes + path_at : nodes + next_path_at - 1].decode()] = data
    return files
