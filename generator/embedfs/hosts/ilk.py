"""The .ilk file, in which an incremental link.exe remembers its last link."""

from __future__ import annotations

import os

from ..base.files import remove


def force_full_link(program: str, object_dir: str = "") -> None:
    """Call this before the object changes, so that the next link cannot keep the old bytes.

    The file lies beside the program, except that Visual Studio puts it with the objects.
    """
    stem, extension = os.path.splitext(program)
    if extension.lower() in (".exe", ".dll", ".pyd"):
        remove(f"{stem}.ilk")
        if object_dir:
            remove(f"{object_dir}/{os.path.basename(stem)}.ilk")
