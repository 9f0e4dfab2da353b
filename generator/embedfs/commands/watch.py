"""`embedfs watch BUILD_DIR`: keeps the live data of a build tree's LIVE sets current.

It writes nothing else, and keeps its baselines in memory. So the next build's check still finds
each change, and embeds it.
"""

from __future__ import annotations

import io
import os
import time

from ..base.errors import UserError, UserErrors, printable, report
from ..base.files import FileChanged
from ..hosts.host import open_hosts
from ..image.model import Contents
from ..state import baseline, cache, live_sets
from ..state.lock import Lock
from . import planning  # noqa: F401 (now, or the first new file would wait for it)
from .derived import live_data_of
from .gathering import gather

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..hosts.host import Host

_SHORTEST_PAUSE = 0.08  # seconds
_PAUSE_PER_CPU_SECOND = 24  # so that looking takes 4% of a core, however many files there are


def run(arguments: list[str]) -> None:
    if len(arguments) != 1:
        raise UserError("usage: embedfs watch BUILD_DIR")
    build_tree = os.path.abspath(arguments[0])
    watchers: dict[live_sets.Step, _Watcher] = {}

    def poll() -> bool:
        """Whether a set has changed. A build may add sets at any time."""
        nonlocal watchers
        watchers = {s: watchers.get(s) or _Watcher(s) for s in live_sets.steps(build_tree)}
        return sum(each.poll() for each in watchers.values()) > 0

    poll()
    if not any(each.is_live for each in watchers.values()):
        note = "give a set LIVE 1 (in Meson, set embed_live), and build once"
        raise UserError(f"no LIVE set has been built in {arguments[0]}", None, note)
    _say(f"watching {build_tree}")
    while True:
        start = time.process_time()
        looking = 0.0 if poll() else time.process_time() - start
        time.sleep(max(_SHORTEST_PAUSE, looking * _PAUSE_PER_CPU_SECOND))


def _say(text: str) -> None:
    print(printable(f"embedfs: {text}"), flush=True)


class _Watcher:
    """Follows one set."""

    def __init__(self, step: live_sets.Step) -> None:
        self.is_live = True
        self._step = step
        self._seen: baseline.Baseline | None = None
        self._plan: cache.Plan | None = None
        self._digests: dict[str, bytes] = {}
        self._written: baseline.Stats = {}
        self._reported: list[tuple[object, str]] = []

    def poll(self) -> bool:
        """Whether the set has changed. An error leaves the live data as it was."""
        errors: list[UserError] = []
        has_changed = False
        try:
            os.chdir(self._step.directory)
            for host in open_hosts(list(self._step.arguments)):
                with host:
                    has_changed = self._update(host)
        except FileChanged:  # it is still being written, so the next poll will find it
            return False
        except UserErrors as several:
            errors = several.errors
        except UserError as error:
            errors = [error]
        except OSError as error:
            errors = [UserError(f"{error.filename}: {error.strerror}")]
        reported: list[tuple[object, str]] = [(each.place, each.message) for each in errors]
        for each, key in zip(errors, reported):
            if key not in self._reported:
                report(each)
        self._reported = reported
        return has_changed

    def _update(self, host: Host) -> bool:
        self.is_live = host.read_request().is_live
        if not self.is_live:
            return False
        if self._seen is None:
            self._start_from_last_build(host)
        key = host.request_key()
        comparison = baseline.compare(self._seen, key)
        if comparison.is_current and comparison.baseline and comparison.consulted:
            # With the directories' present stats, the next poll need not list them again.
            self._seen = comparison.baseline._replace(consulted=comparison.consulted)
            return False

        with Lock(host.state_dir):
            # A build may have held the lock for long, so look again.
            comparison = baseline.compare(self._seen, key)
            plan, consulted, stats, changed, _ = gather(host, comparison, self._plan)
            known = {path: self._digests[path] for path in stats.keys() - changed}
            data = live_data_of(host)
            digests = data.write(
                plan.trees[0], stats, Contents(known, {}), io.BytesIO(), self._written
            )
            self._follow(host, baseline.Baseline(b"", key, consulted, stats, data.stats()))
        if self._reported or digests != self._digests:
            _say(f"updated {host.stem}")
        self._plan, self._digests = plan, digests
        return True

    def _follow(self, host: Host, seen: baseline.Baseline) -> None:
        """To look at each content too would double the cost of a poll."""
        self._written = seen.outputs
        self._seen = seen._replace(outputs=live_data_of(host).without_contents(seen.outputs))

    def _start_from_last_build(self, host: Host) -> None:
        """This spares reading every file."""
        seen = baseline.load(host.state_dir)
        last = cache.load(host.state_dir, seen.run_id) if seen else None
        if seen and last:
            self._follow(host, seen)
            self._plan = last.plan
            self._digests = last.object_file.contents.digests
