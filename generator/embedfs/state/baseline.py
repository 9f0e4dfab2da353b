"""The check: is all that the last finished run read and wrote still as it was then?

It asks whether anything differs, never whether it is newer. Files arrive by tar, rsync and cp -p,
which keep old dates, on directories too.
"""

from __future__ import annotations

from ..base.record import Record
from ..base.stats import (
    NO_STAT,
    Consulted,
    FileStat,
    Listing,
    describe,
    directory_stat,
    file_stat,
    list_directory,
    summarise,
)
from . import storage

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

    # Loaded stats are only ever compared, so they stay the plain tuples that were saved.
    Stats = Mapping[str, tuple[int, ...]]


class Baseline(Record):
    """What a finished run saw."""

    run_id: bytes  # the cache that the same run saved has it too
    request_key: str  # all that the run was told
    consulted: Consulted
    files: Stats  # the embedded files, by real path
    outputs: Stats

    def is_current(self) -> bool:
        """Stops at the first difference."""
        return (
            are_unchanged(self.outputs)
            and recheck(self.consulted) is not None
            and are_unchanged(self.files)
        )


class Comparison(Record):
    """What is still known after a baseline was compared with the disk."""

    baseline: Baseline | None
    consulted: Consulted | None  # None if the search must be made again
    files: dict[str, FileStat]  # the baseline's files, as they are now
    is_current: bool


def compare(baseline: Baseline | None, request_key: str) -> Comparison:
    """Looks at every file, unlike is_current(), since a run needs to know which have changed."""
    if baseline is None:
        return Comparison(None, None, {}, False)
    consulted = recheck(baseline.consulted) if baseline.request_key == request_key else None
    files = {path: file_stat(path) for path in baseline.files}
    is_current = bool(consulted) and files == baseline.files and are_unchanged(baseline.outputs)
    return Comparison(baseline, consulted, files, is_current)


def are_unchanged(stats: Stats) -> bool:
    return all(file_stat(path) == seen for path, seen in stats.items())


def recheck(consulted: Consulted) -> Consulted | None:
    """The same with the directories' present stats, or None if a search could now differ."""
    if not are_unchanged(consulted.texts):
        return None
    if any(describe(path) != seen for path, seen in consulted.entries.items()):
        return None
    listings = consulted.listings.copy()
    for path, listing in listings.items():
        now = directory_stat(path)
        # A directory's stat also changes when an editor saves a file, so the names decide.
        if now == NO_STAT or now != listing.stat:
            try:
                if summarise(list_directory(path), listing.names) != listing.summary:
                    return None
            except OSError:
                return None
            listings[path] = listing._replace(stat=now)
    return Consulted(consulted.entries, listings, consulted.texts)


def _plain(stats: Stats) -> Stats:
    return dict(zip(stats, map(tuple, stats.values())))


def save(state_dir: str, baseline: Baseline) -> None:
    run_id, request_key, (entries, listings, texts), files, outputs = baseline
    rows = {path: (tuple(stat), *rest) for path, (stat, *rest) in listings.items()}
    value = run_id, request_key, entries, rows, _plain(texts), _plain(files), _plain(outputs)
    storage.save(f"{state_dir}/baseline", value)


def load(state_dir: str) -> Baseline | None:
    value = storage.load(f"{state_dir}/baseline")
    if value is None:
        return None
    run_id, request_key, entries, rows, texts, files, outputs = value
    listings = {path: Listing._make(row) for path, row in rows.items()}
    consulted = Consulted._make((entries, listings, texts))
    return Baseline._make((run_id, request_key, consulted, files, outputs))
