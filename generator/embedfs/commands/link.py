"""`embedfs link --cache-dir=DIR COMMAND...`: CMake's linker launcher, for an incremental link.

If only images have changed since COMMAND last ran, this puts them into its output. In any other
case, and in any doubt, it runs COMMAND.
"""

from __future__ import annotations

import os
import sys
from hashlib import shake_128

from ..base.errors import UserError
from ..base.files import FileChanged, read_if_there, remove
from ..emit.carriers import read_carrier
from ..emit.elf import find_build_id
from ..emit.patch import FileToPatch, aside_of, find_rooms, write_room
from ..hosts.link_command import Arguments, LinkCommand, listed_inputs
from ..hosts.options import Option, Options
from ..image.reading import digest_of
from ..state import last_link
from ..state.last_link import LastLink, input_stat, output_stat
from ..state.lock import Lock

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import BinaryIO

    from ..emit.carriers import Carrier, Room

# Such as a full disk. The linker then has the last word, or the next build links.
_SETBACKS = (OSError, UserError, FileChanged)


class _CommandLine(Options):
    """What comes before the command."""

    cache_dir = Option()
    is_touched = Option()  # 1 if the build gives the output a new date after each link
    link_depends = Option(is_list=True)


def run(arguments: list[str]) -> None:
    options = _CommandLine(arguments)
    if not options.cache_dir or not options.words:
        raise UserError("link is for the CMake module's own use")
    command = LinkCommand(options.words, options.link_depends.splitlines())
    if not command.output:
        _run_linker(command.words)
        return
    link = _Link(command, options)
    with Lock(link.state_dir):
        try:
            if link.patch():
                return
        except _SETBACKS:
            pass
        finally:
            remove(aside_of(link.output))  # what a failed or killed patch left
        link.link()


class _Link:
    """The two ways to bring one linked file up to date."""

    def __init__(self, command: LinkCommand, options: _CommandLine) -> None:
        self._command = command
        self._cache_dir = options.cache_dir
        self._is_touched = bool(options.is_touched)
        self.output = os.path.abspath(command.output)
        self.state_dir = last_link.directory_for(options.cache_dir, self.output)

    def patch(self) -> bool:
        """False if it takes a link."""
        last = last_link.load(self.state_dir, self.output)
        if last is None or last.command_key != self._command.key:
            return False
        if any(read_if_there(path) != text for path, text in last.response_files.items()):
            return False
        inputs = {path: input_stat(path) for path in last.inputs}
        changed = [path for path, now in inputs.items() if now != last.inputs[path]]
        carriers = self._changed_carriers(last, changed)
        # If nothing has changed, the build tool knows of a reason that we cannot see.
        if not changed or carriers is None:
            return False
        places = last.places
        if places is None:
            sizes = {room.label: room.size for _, room in _rooms(last.carriers)}
            places = find_rooms(self.output, sizes) if sizes else {}
        old_headers = {room.label: room.headers for _, room in _rooms(last.carriers)}
        rooms = [
            (p, room) for p, room in _rooms(carriers) if room.headers != old_headers[room.label]
        ]
        if any(room.label not in places for _, room in rooms):
            return False

        for path, text in last.dependency_files.items():  # Ninja deletes it once it has read it
            with open(path, "wb") as file:
                file.write(text)
        if rooms:
            with FileToPatch(self.output, last.is_library) as out:
                for path, room in rooms:
                    write_room(out, places[room.label], path, room)
                    if input_stat(path) != inputs[path]:
                        raise FileChanged(path)
                if not last.fixes_build_id:
                    _renew_build_id(out, b"".join(room.headers for _, room in rooms))
        else:
            os.utime(self.output)
        self._save(last._replace(inputs=inputs, carriers=last.carriers | carriers, places=places))
        return True

    def _changed_carriers(self, last: LastLink, changed: list[str]) -> dict[str, Carrier] | None:
        """The carriers among `changed`, or None if anything but an image has changed."""
        carriers = {}
        for path in changed:
            if path in last.carriers:
                carrier = read_carrier(path)
                if carrier is None or carrier.rest != last.carriers[path].rest:
                    return None
                carriers[path] = carrier
            elif path not in last.libraries or self._link_id(path) != last.libraries[path]:
                return None
        return carriers

    def _link_id(self, path: str) -> bytes:
        """While a shared library is only patched, it is the same to whatever links against it."""
        real = os.path.realpath(path)
        link = last_link.load(last_link.directory_for(self._cache_dir, real), real)
        return link.link_id if link else b""

    def link(self) -> None:
        arguments = Arguments(self._command)
        ours = f"{self.state_dir}/inputs.d"
        theirs = arguments.values("--dependency-file")[-1:]  # CMake 3.27 and later may ask for one
        for path in f"{self.state_dir}/link", ours, *theirs:
            remove(path)
        if os.path.isfile(self.output) and os.stat(self.output).st_nlink > 1:
            remove(self.output)  # mold would write into it
        os.utime(self.state_dir)
        start = os.stat(self.state_dir).st_ctime_ns  # by the clock that dates the inputs
        more = [] if theirs else ["-Xlinker", f"--dependency-file={ours}"]
        _run_linker(self._command.words + more)
        try:
            self._record(arguments, read_if_there(theirs[0] if theirs else ours), theirs, start)
        except _SETBACKS:
            pass

    def _record(self, arguments: Arguments, rules: bytes, theirs: list[str], start: int) -> None:
        """An input that is gone, such as a temporary file of LTO, is recorded as absent."""
        listed = listed_inputs(rules)
        inputs = {path: input_stat(path) for path in listed | arguments.possible_files(listed)}
        present = [path for path in listed if inputs[path]]
        if not present or any(inputs[path][-1] >= start for path in present):
            return  # we cannot tell which version the linker saw
        carriers = {path: carrier for path in present if (carrier := read_carrier(path))}
        if any(input_stat(path) != inputs[path] for path in carriers):
            return
        sources = {(room.label, inputs[path], room.start) for path, room in _rooms(carriers)}
        if len(sources) != len({label for label, _, _ in sources}):
            return  # two copies of one set, of which the linker took either
        shared = (path for path in present if ".so" in os.path.basename(path))
        libraries = {path: link_id for path in shared if (link_id := self._link_id(path))}
        if carriers or libraries:
            link = LastLink(
                link_id=os.urandom(8),
                command_key=self._command.key,
                response_files=arguments.response_files,
                dependency_files=dict.fromkeys(theirs, rules),
                inputs=inputs,
                libraries=libraries,
                carriers=carriers,
                places=None,
                is_library=arguments.makes_library(),
                fixes_build_id=arguments.fixes_build_id(),
                output=(),
                output_digest=b"",
            )
            self._save(link)

    def _save(self, link: LastLink) -> None:
        # A POST_BUILD step may write to the file within this tick of the file system's clock.
        # A date just short of the tick makes that show, with no wait.
        status = os.stat(self.output)
        if status.st_mtime_ns % 10**9:
            os.utime(self.output, ns=(status.st_atime_ns, status.st_mtime_ns - 1))
        digest = digest_of(self.output) if self._is_touched else b""
        link = link._replace(output=output_stat(self.output), output_digest=digest)
        last_link.save(self.state_dir, link)


def _rooms(carriers: dict[str, Carrier]) -> list[tuple[str, Room]]:
    return [(path, room) for path, carrier in carriers.items() for room in carrier.rooms]


def _renew_build_id(out: BinaryIO, change: bytes) -> None:
    """Debuggers and symbol servers take files with one ID to be the same."""

    def read(start: int, size: int) -> bytes:
        out.seek(start)
        return out.read(size)

    start, size = find_build_id(read)
    new = shake_128(read(start, size) + change).digest(size)
    out.seek(start)
    out.write(new)


def _run_linker(words: list[str]) -> None:
    """Runs the command as a shell would, and ends this process too if it fails."""
    from _signal import SIGPIPE, SIGXFSZ  # type: ignore[import-not-found]  # Python ignores these

    environment = dict(os.environ)
    while words[1:] and "=" in words[0] and words[0].partition("=")[0].isidentifier():
        name, value = words[0].split("=", 1)  # a launcher may start with NAME=VALUE
        environment[name], words = value, words[1:]
    shell = ["/bin/sh", "-c", 'exec "$@"', "sh", *words]
    # `subprocess` takes 10 ms to import.
    process = os.posix_spawn(shell[0], shell, environment, setsigdef=(SIGPIPE, SIGXFSZ))
    status = os.waitstatus_to_exitcode(os.waitpid(process, 0)[1])
    if status < 0:  # without us, the build tool or its shell would say so
        raise UserError(f"{words[0]} was killed by signal {-status}")
    if status:
        sys.exit(status)
