"""A figure's key: the look of each label, and the entries of its legend."""

from typing import Any

from matplotlib.lines import Line2D

_PARTS = ("values", "bounds", "notes")


class Key:
    """Gives each label the same look in every panel."""

    def __init__(self) -> None:
        self._parts: dict[str, dict[str, Line2D]] = {part: {} for part in _PARTS}
        self._seen: dict[str, list[Any]] = {}

    @property
    def entries(self) -> dict[str, Line2D]:
        return {label: line for part in self._parts.values() for label, line in part.items()}

    def pick(self, kind: str, label: Any, looks: list[Any]) -> Any:
        seen = self._seen.setdefault(kind, [])
        if label not in seen:
            seen.append(label)
        return looks[seen.index(label) % len(looks)]

    def add(self, part: str, label: str, **look: Any) -> None:
        """A label that is drawn both as marks and as a line shows both."""
        line = self._parts[part].setdefault(label, Line2D([], [], **look))
        if line.get_linestyle() == "None":
            line.set_linestyle(look["linestyle"])
