"""The one Jinja2 environment."""

from __future__ import annotations

import functools
import os
import sys
from importlib.util import find_spec

from .escapes import assembler_string, c_string, comment
from .faults import Fault

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

    import jinja2

    from .options import Options


def render(options: Options, template: str, context: Mapping[str, object]) -> str:
    environment = _environment(options.jinja_path, options.cache_dir)
    return environment.get_template(template + ".j2").render(context)


@functools.cache
def _environment(search_path: str, cache_dir: str | None) -> jinja2.Environment:
    # The builds run Python with -S, which is faster but hides installed packages.
    sys.path += filter(None, search_path.split("|"))
    if find_spec("jinja2") is None:
        from .find_python import INSTALL_JINJA, find

        folders = find()[1]
        if not folders:
            raise Fault(f"no Python on PATH has Jinja2; install it with: {INSTALL_JINJA}")
        sys.path += folders
    spec = find_spec("jinja2")
    if cache_dir and spec and spec.cached and not os.path.exists(spec.cached):
        # Fetched sources come with no bytecode, and may lie in the source tree.
        sys.pycache_prefix, sys.dont_write_bytecode = cache_dir, False
    import jinja2

    if cache_dir:
        os.makedirs(cache_dir, exist_ok=True)
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(os.path.join(os.path.dirname(__file__), "templates")),
        bytecode_cache=jinja2.FileSystemBytecodeCache(cache_dir) if cache_dir else None,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(c_string=c_string, assembler=assembler_string, comment=comment)
    environment.globals["slot"] = lambda *name: "\0" + "".join(map(str, name)) + "\0"
    return environment
