"""COMPRESS beside Qt's rcc, on real text."""

from __future__ import annotations

from collections.abc import Iterator

import inputs
from apps import RCC_CODECS, App, Embedfs, Qt, compare
from harness import OURS, Bench, Row, Target


def measure(bench: Bench) -> Iterator[Row]:
    tree = inputs.cmake_text(bench)
    for codec, options in RCC_CODECS.items():
        apps = {OURS: Embedfs(tree, "COMPRESS", codec), "Qt": Qt(tree, options)}
        case = f"{codec}, {tree.label}"
        yield Row.of(f"first build, {case}", "ms", compare(apps, App.edit, 1))
        ms = compare(apps, App.edit, bench.scaled(5, quick=1))
        yield Row.of(f"edit, {case}", "ms", ms, targets=[Target.faster(2, "Qt", ms)])
        size = {name: app.stripped_size() / 1000 for name, app in apps.items()}
        no_larger = Target("no larger than Qt", size["Qt"])
        yield Row.of(f"stripped program, {case}", "KB", size, targets=[no_larger])
        usual = Qt(tree, options[:2])
        usual.build()
        size["Qt"] = usual.stripped_size() / 1000
        no_larger = Target("no larger than Qt", size["Qt"])
        yield Row.of(
            f"the same, beside Qt's default threshold, {codec}", "KB", size, targets=[no_larger]
        )
