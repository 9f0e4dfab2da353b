"""What the last run learnt. It only saves time: without it, a run gives the same bytes."""

from __future__ import annotations

import marshal
import os
import sys
from hashlib import sha256

from .image import Block
from .outputs import Staged
from .plan import Plan, Volume

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .contents import Blob
    from .watch import Signature


class Memory:
    def __init__(self) -> None:
        self.request_key = b""  # of all that a plan depends on, besides the disk
        self.layout_key = b""  # of all that the carrier depends on, besides the files
        self.plan: Plan | None = None
        self.signatures: dict[str, Signature] = {}
        self.digests: dict[str, bytes] = {}
        self.blobs: dict[bytes, Blob] = {}
        self.blocks: list[Block] = []
        self.carrier: Signature | None = None
        self.frames: dict[str, tuple[str, list[str]]] = {}  # by path: its context, its parts
        self.outputs: dict[str, tuple[str, Signature]] = {}  # by path: what it was made from

    def save(self, path: str, generator_key: bytes) -> None:
        fields = vars(self).copy()
        assert self.plan is not None
        volumes = [vars(volume) for volume in self.plan.volumes]
        fields["plan"] = volumes, self.plan.watched, self.plan.notes
        fields["blocks"] = [vars(block) for block in self.blocks]
        data = marshal.dumps(fields)
        with Staged(path, path + ".new") as out:
            out.writelines([_seal(generator_key, data), data])


def load(path: str, generator_key: bytes) -> Memory:
    """Gives an empty memory unless this very generator wrote the file, and wrote all of it."""
    memory = Memory()
    try:
        with open(path, "rb") as file:
            seal, data = file.read(32), file.read()
    except FileNotFoundError:
        return memory
    if seal == _seal(generator_key, data):
        fields = marshal.loads(data)
        volumes, watched, notes = fields["plan"]
        fields["plan"] = Plan([Volume(**volume) for volume in volumes], watched, notes)
        fields["blocks"] = [Block(**block) for block in fields["blocks"]]
        vars(memory).update(fields)
    return memory


def _seal(generator_key: bytes, data: bytes) -> bytes:
    seal = sha256(generator_key)
    seal.update(data)
    return seal.digest()


def key_of(*parts: object) -> bytes:
    return sha256(ascii((sys.hexversion, parts)).encode()).digest()


def generator_files() -> list[str]:
    home = os.path.dirname(__file__).replace(os.sep, "/")
    return [
        f"{folder}/{name}"
        for folder in (home, f"{home}/objects", f"{home}/templates")
        for name in sorted(os.listdir(folder))
        if name.endswith((".py", ".j2"))
    ]
