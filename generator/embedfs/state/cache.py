"""What the last run worked out. It only saves time: without it, a run gives the same bytes."""

from __future__ import annotations

from ..base.errors import Note
from ..base.record import Record
from ..base.stats import FileStat
from ..emit.model import Declaration, ObjectFile, Rendered
from ..image.model import Blob, Contents, Image, Tables, Tree, TreePlace
from ..resolve.inspection import InspectionRules
from . import storage

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class Plan(Record):
    """Which files go where, with one item for each set in the first three lists.

    A plan holds until something that the search consulted changes.
    """

    trees: list[Tree]
    declarations: list[Declaration]
    rules: list[InspectionRules]
    notes: list[Note]


class Cache(Record):
    """All of it describes the files as the baseline with the same `run_id` has them."""

    run_id: bytes
    plan: Plan
    object_file: ObjectFile
    texts: dict[str, Rendered]


def save(state_dir: str, cache: Cache) -> None:
    run_id, plan, object_file, texts = cache
    path, stat, layout, images, (digests, blobs) = object_file
    value = (
        run_id,
        [tuple(tree._replace(tables=tuple(tree.tables))) for tree in plan.trees],  # type: ignore[arg-type]
        [list(map(tuple, rows)) for rows in (plan.declarations, plan.rules, plan.notes)],
        (path, tuple(stat), layout, digests, list(blobs), list(map(tuple, blobs.values()))),
        [(*image[:-1], {n: tuple(place) for n, place in image.trees.items()}) for image in images],
        _plain_texts(texts),
    )
    storage.save(f"{state_dir}/cache", value)


def load(state_dir: str, run_id: bytes) -> Cache | None:
    value = storage.load(f"{state_dir}/cache")
    if value is None or value[0] != run_id:
        return None
    _, trees, (declarations, rules, notes), held, images, texts = value
    path, stat, layout, digests, blob_digests, blobs = held
    plan = Plan(
        [tree._replace(tables=Tables._make(tree.tables)) for tree in map(Tree._make, trees)],
        list(map(Declaration._make, declarations)),
        list(map(InspectionRules._make, rules)),
        list(map(Note._make, notes)),
    )
    images = [
        image._replace(trees={n: TreePlace._make(place) for n, place in image.trees.items()})
        for image in map(Image._make, images)
    ]
    contents = Contents(digests, dict(zip(blob_digests, map(Blob._make, blobs))))
    object_file = ObjectFile(path, FileStat._make(stat), layout, images, contents)
    return Cache(run_id, plan, object_file, _texts(texts))


def save_headers(cache_dir: str, texts: dict[str, Rendered]) -> None:
    """The headers that configuring wrote, for a whole build tree."""
    storage.save(f"{cache_dir}/headers", _plain_texts(texts))


def load_headers(cache_dir: str) -> dict[str, Rendered]:
    return _texts(storage.load(f"{cache_dir}/headers") or {})


def _plain_texts(texts: dict[str, Rendered]) -> object:
    return {path: (*text[:-1], tuple(text.stat)) for path, text in texts.items()}


def _texts(rows: dict[str, Any]) -> dict[str, Rendered]:
    return {path: Rendered._make(row) for path, row in rows.items()}
