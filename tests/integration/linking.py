"""A CMake project with the incremental link on, which counts its links and can check a patch."""

import re
import shutil
from pathlib import Path

from support import run
from support.project import Project

# The user's own launcher, which runs whenever the linker does. It writes the command down.
LAUNCHER = """\
#!/bin/sh
for word; do [ "$previous" = -o ] && name=${word##*/}; previous=$word; done
echo "$name" >> "${0%/*}/links"
{ pwd; printf '%s\\n' "$@"; } > "${0%/*}/$name.command"
exec "$@"
"""


def build_id(path):
    return re.search(r"Build ID: (\w+)", run("readelf", "-n", path))[1]


def without_build_id(path):
    return path.read_bytes().replace(bytes.fromhex(build_id(path)), b"", 1)


class LinkedProject(Project):
    def __init__(self, folder, system="ninja", linker="bfd", tools=None, **places):
        super().__init__(folder, system, tools, **places)
        self.log = folder / "log"
        self.log.mkdir()
        (self.log / "launcher").write_text(LAUNCHER)
        (self.log / "launcher").chmod(0o755)
        flags = f"-fuse-ld={linker} -Wl,--build-id"
        self.options = [
            "-DEMBEDFS_INCREMENTAL_LINK=ON",
            *(f"-DCMAKE_{lang}_LINKER_LAUNCHER={self.log / 'launcher'}" for lang in ("C", "CXX")),
            *(f"-DCMAKE_{kind}_LINKER_FLAGS={flags}" for kind in ("EXE", "SHARED", "MODULE")),
        ]

    def configure(self, *options, fails=False):
        return super().configure(*self.options, *options, fails=fails)

    def links(self):
        """Builds, and gives the names of the files that a linker made."""
        (self.log / "links").write_text("")
        self.build()
        return {name for name in (self.log / "links").read_text().split() if "cmTC" not in name}

    def full_link(self, name):
        """Runs the last real link again, on today's inputs and into a folder of its own."""
        directory, *words = (self.log / f"{name}.command").read_text().splitlines()
        # gold writes the output's path into a module, so that path must stay the same.
        output, mirror = Path(words[words.index("-o") + 1]), self.log / "full"
        shutil.rmtree(mirror, ignore_errors=True)
        (mirror / output).parent.mkdir(parents=True)
        for entry in Path(directory).iterdir():
            if entry.name != output.parts[0]:
                (mirror / entry.name).symlink_to(entry)
        self.command(*words, cwd=mirror)
        return mirror / output

    def check_equals_a_full_link(self, name="app"):
        ours, full = self.program(name), self.full_link(name)
        is_equal = without_build_id(ours) == without_build_id(full)
        assert is_equal, f"{ours} differs from {full}"
        assert ours.stat().st_mode == full.stat().st_mode
