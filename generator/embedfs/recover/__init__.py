"""`embedfs list` and `embedfs extract`: show and recover what a built program carries."""

from .commands import main

__all__ = ["main"]
