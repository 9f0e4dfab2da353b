"""The one Jinja2 environment."""

from __future__ import annotations

import functools
import os
import sys
from importlib.util import find_spec
from typing import TYPE_CHECKING

from ..base.errors import UserError
from ..base.files import read_sealed, write_sealed
from ..base.names import OUR_DIRECTORY
from .escapes import assembler_string, c_string, comment

if TYPE_CHECKING:
    import jinja2


@functools.cache
def environment(search_path: str, cache_dir: str) -> jinja2.Environment:
    """`search_path` lists the folders that hold Jinja2, with `|` between them."""
    _make_importable(search_path)
    import jinja2

    made = jinja2.Environment(
        loader=jinja2.FileSystemLoader(os.path.join(os.path.dirname(__file__), "templates")),
        bytecode_cache=_cache(f"{cache_dir}/templates{OUR_DIRECTORY}") if cache_dir else None,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
    )
    made.filters.update(c_string=c_string, assembler=assembler_string, comment=comment)
    made.globals["slot"] = lambda *name: "\0" + "".join(map(str, name)) + "\0"
    return made


def _make_importable(search_path: str) -> None:
    # The builds run Python with -S, which is faster but hides installed packages.
    sys.path += filter(None, search_path.split("|"))
    if find_spec("jinja2") is None:
        from find_python import INSTALL_JINJA, find

        folders = find().jinja_folders
        if not folders:
            raise UserError(f"no Python on PATH has Jinja2; install it with: {INSTALL_JINJA}")
        sys.path += folders
    # Fetched sources come with no bytecode. The launcher's importer, which loaded this module,
    # can keep theirs in the build tree as it does ours.
    homes = getattr(__spec__.loader, "homes", {})
    for package in ("jinja2", "markupsafe"):
        spec = find_spec(package)
        if spec and spec.origin and spec.cached and not os.path.exists(spec.cached):
            homes[package] = os.path.dirname(os.path.dirname(spec.origin))


def _cache(directory: str) -> jinja2.BytecodeCache:
    import jinja2

    class SealedCache(jinja2.BytecodeCache):
        """Jinja2's own cache would run a file that was damaged."""

        def load_bytecode(self, bucket: jinja2.bccache.Bucket) -> None:
            if data := read_sealed(f"{directory}/{bucket.key}"):
                bucket.bytecode_from_string(data)

        def dump_bytecode(self, bucket: jinja2.bccache.Bucket) -> None:
            path = f"{directory}/{bucket.key}"
            try:
                os.makedirs(directory, exist_ok=True)
                write_sealed(path, bucket.bytecode_to_string(), f"{path}.{os.getpid()}")
            except (OSError, UserError):  # the cache only saves time
                pass

    return SealedCache()
