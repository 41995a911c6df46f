"""Pieces of messages."""

from collections.abc import Iterable
from typing import Any


def listed(names: Iterable[Any], most: int = 12) -> str:
    """For messages: the first few, and how many more."""
    texts = [str(name) for name in names]
    return ", ".join(texts[:most]) + (f" and {len(texts) - most} more" if len(texts) > most else "")
