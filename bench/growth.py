"""Rows that show whether a cost grows in step with its input."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from harness import Row, Target

# A fifth over proportional allows for noise and for caches; quadratic growth is far beyond it.
SLACK = 1.2


def linear(what: str, unit: str, figures: Mapping[str, float], factor: int) -> Iterator[Row]:
    """Figures by label, each of an input that is `factor` times as large as the one before."""
    most = factor * SLACK
    targets: list[Target] = []
    for label, figure in figures.items():
        yield Row(f"{what}, {label}", unit, figure, targets=targets)
        targets = [Target(f"within {most:g}x of {label}", figure * most)]
