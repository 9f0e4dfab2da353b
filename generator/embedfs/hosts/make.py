"""The command line, as a Makefile calls it. The set's rule runs in every build."""

from __future__ import annotations

import os

from ..base.files import AtomicFile, read_if_there, remove
from ..base.names import DEPFILE, DEPFILE_BANNER, HEADER, STAMP
from .host import Host

# No rule makes this file, so whatever depends on it is never up to date.
ALWAYS = "embedfs-checks-in-every-build"


def escape(path: str) -> str:
    """A path as a depfile spells it."""
    for sign in " #:":
        path = path.replace(sign, "\\" + sign)
    return path.replace("$", "$$")


class Make(Host):
    """The stamp is renewed only if something changed, and the depfile makes its rule run."""

    refused = {"DEPENDS": "DEPENDS is for CMake: make it a prerequisite of the rule"}

    def begin(self) -> None:
        remove(self.output(STAMP))

    def finish(self) -> None:
        if self.request.sources:
            from .anchors import list_anchor

            list_anchor(self.directory, self.output(HEADER))
        stamp, depfile, rules = (
            self.output(STAMP),
            self.depfile or self.output(DEPFILE),
            self._rules(),
        )
        if os.path.exists(stamp) and read_if_there(depfile) == rules:
            return
        remove(stamp)
        remove(depfile)
        with AtomicFile(depfile, f"{depfile}.new") as out:
            out.write(rules)
        # Make would never run us again if it had the stamp without the depfile. A link goes with
        # its target, and takes its date.
        try:
            os.symlink(os.path.relpath(os.path.realpath(depfile), self.directory), stamp)
        except (OSError, ValueError):  # Windows and some shared drives have no links
            open(stamp, "xb").close()

    def _rules(self) -> bytes:
        """Make tells targets apart by their text, so the rule has each likely spelling."""
        stamp = self.output(STAMP)
        others = [os.path.join(self.output_dir, self.stem + STAMP), stamp]
        is_here = os.path.splitdrive(stamp)[0].lower() == os.path.splitdrive(os.getcwd())[0].lower()
        spellings = [os.path.relpath(stamp) if is_here else stamp]
        spellings += (path for path in others if not set(path) & set("%=;(|*?[\t\n"))
        targets = dict.fromkeys(each.replace(os.sep, "/").removeprefix("./") for each in spellings)
        return os.fsencode(
            f"{DEPFILE_BANNER}\n{' '.join(map(escape, targets))}: {ALWAYS}\n{ALWAYS}:\n"
        )


HOST = Make
