"""`embedfs generate`: brings one set's outputs up to date."""

from __future__ import annotations

from ..hosts.host import Host, open_hosts
from ..state import baseline
from ..state.lock import Lock


def run(arguments: list[str]) -> None:
    for host in open_hosts(arguments):
        with host:
            host.read_request()
            with Lock(host.state_dir):
                if host.request.is_live:
                    from ..state import live_sets

                    live_sets.add(host.watched_tree(), host.state_dir, arguments)
                update(host)
                host.finish()


def update(host: Host) -> None:
    """The caller has read the request, and holds the lock."""
    comparison = baseline.compare(baseline.load(host.state_dir), host.request_key())
    if not comparison.is_current:
        from . import pipeline  # most runs under Meson and Make end before this

        host.begin()
        pipeline.run(host, comparison)
