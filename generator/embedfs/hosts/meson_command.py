"""Meson's embed_command, in a custom_target that the user writes."""

from __future__ import annotations

import os
import time

from ..base.errors import UserError
from ..base.files import AtomicFile
from ..base.names import C_HEADER, C_SOURCE, HEADER, OBJECT, SOURCE
from .host import meson_advice
from .make import ALWAYS, escape
from .meson import MesonStep

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..request.model import NamedFile, Request

_SECONDS_FOR_ANOTHER_NINJA = 2


class MesonCommand(MesonStep):
    """We cannot add an output to the user's target, so its depfile makes it run in every build."""

    refused = meson_advice("embed_command")

    def read_request(self) -> Request:
        request = super().read_request()
        needed = (C_HEADER, C_SOURCE) if self.language == "c" else (HEADER, SOURCE)
        missing = [self.stem + s for s in (*needed, OBJECT) if s not in self.suffixes()]
        if missing:
            raise UserError(f"the custom_target's output must also list {', '.join(missing)}")
        for group in request.spec.groups:
            group.files = [self._found(file) for file in group.files]
        return request

    def _found(self, file: NamedFile) -> NamedFile:
        """Meson spells files() and targets from the build root, but leaves strings as they are."""
        built = os.path.abspath(self.words[file.place]) if isinstance(file.place, int) else ""
        if not os.path.exists(built):
            return file
        if os.path.exists(file.source) and not os.path.samefile(file.source, built):
            note = "give its full path, with full_path() or meson.current_source_dir()"
            raise UserError(f"FILE could mean {file.source} or {built}", file.place, note)
        return file._replace(source=built)

    def request_key(self) -> str:
        return super().request_key() + ascii([group.files for group in self.request.spec.groups])

    def finish(self) -> None:
        # Ninja deletes a depfile once it has read it, so even an idle run must write one. A Ninja
        # that then found none would never run us again. So if one is still there, an overlapping
        # build gets time to take it first; or it is a killed build's, and we go on.
        deadline = time.monotonic() + _SECONDS_FOR_ANOTHER_NINJA
        while os.path.exists(self.depfile) and time.monotonic() < deadline:
            time.sleep(0.005)
        target = escape(self.declared.partition("\n")[0])
        with AtomicFile(self.depfile, f"{self.state_dir}/depfile.new") as out:
            out.write(os.fsencode(f"{target}: {ALWAYS}\n"))


HOST = MesonCommand
