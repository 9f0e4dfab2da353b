"""Rows that show whether a cost grows in step with its input."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from harness import Row, Target

# A fifth over proportional allows for noise and for caches; quadratic growth is far beyond it.
SLACK = 1.2


def linear(what: str, unit: str, figures: Mapping[str, float], factor: int) -> Iterator[Row]:
    """Two figures by label: of an input, and of one that is `factor` times as large."""
    (small, base), (large, grown) = figures.items()
    most = factor * SLACK
    yield Row(f"{what}, {small}", unit, base)
    yield Row(
        f"{what}, {large}",
        unit,
        grown,
        targets=[Target(f"within {most:g}x of {small}", base * most)],
    )
