"""Each back end, with a large file edited."""

from __future__ import annotations

from collections.abc import Iterator

import inputs
from apps import App, ByteArray, Embedfs, HashEmbed, compare
from harness import Bench, Row, Target


def measure(bench: Bench) -> Iterator[Row]:
    tree = inputs.script_and_photo(bench.work, bench.scaled(17_800_000, quick=100_000))
    ours = {name: Embedfs(tree, "BACKEND", name) for name in ("object", "incbin", "literal")}
    apps: dict[str, App] = {**ours, "#embed": HashEmbed(tree)}
    for app in apps.values():
        app.build()
    ms = compare(apps, App.edit, bench.scaled(3, quick=1))
    floor = ("relink", ours["object"].median_relink())
    for name in ("object", "incbin"):
        yield Row(f"`{name}`, {tree.label}", "ms", ms[name], {"#embed": ms["#embed"]}, floor)

    # Once is enough for so slow a step. The two small sources beside it are lost in the noise.
    slow = ByteArray(tree).build_with(tree.paths[0])
    tenfold = Target("10x a byte array", slow / 10)
    yield Row(
        f"`literal`, {tree.label}", "ms", ms["literal"], {"byte array": slow}, floor, [tenfold]
    )
