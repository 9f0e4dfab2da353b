"""Renders templates, without importing Jinja2 when only the files have changed.

That import costs several times the rest of an edit. So where a template would print something that
depends on the files, such as an image's size, it leaves a named slot: `{{ slot("size", 0) }}`. The
rendered text with its slots still open is a frame. Frames are kept, and an edit only fills them in.
"""

from __future__ import annotations

import os
from hashlib import sha256

from ..base.files import AtomicFile
from ..base.record import Record
from ..base.stats import file_stat
from .model import Rendered

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Mapping


class LongText(Record):
    """A slot's value that is too long to produce just to see whether it has changed."""

    key: str  # changes when the text does
    produce: Callable[[], Iterable[bytes]]


class Renderer:
    """Writes text files. `written` is what the next run should pass as `old`."""

    def __init__(self, old: Mapping[str, Rendered], jinja_path: str, cache_dir: str) -> None:
        self.written: dict[str, Rendered] = {}
        self._old = old
        self._jinja_path = jinja_path
        self._cache_dir = cache_dir

    def write(
        self,
        template: str,
        path: str,
        temporary: str,
        context: Mapping[str, object],
        slots: Mapping[str, str | LongText] | None = None,
    ) -> None:
        old, context_key = self._old.get(path), repr((template, context))
        if old and old.context == context_key:
            frame = old.frame
        else:
            from .jinja import environment

            loaded = environment(self._jinja_path, self._cache_dir).get_template(template + ".j2")
            frame = loaded.render(context).split("\0")
        parts = [(slots or {})[part] if odd % 2 else part for odd, part in enumerate(frame)]
        keys = (part if isinstance(part, str) else part.key for part in parts)
        content_key = sha256(os.fsencode("\0".join(keys))).hexdigest()
        if not old or (old.content_key, old.stat) != (content_key, file_stat(path)):
            os.makedirs(os.path.dirname(path), exist_ok=True)
            with AtomicFile(path, temporary) as out:
                for part in parts:
                    out.writelines([part.encode()] if isinstance(part, str) else part.produce())
        self.written[path] = Rendered(context_key, frame, content_key, file_stat(path))
