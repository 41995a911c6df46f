"""What studies hand to the pipeline."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

Point = dict[str, Any]
Row = dict[str, Any]


class Trial(NamedTuple):
    """A method sees `data`; only the judge sees `truth`."""

    data: Any
    truth: Any = None


# One item for each size of the ladder. A function is called only if that size is wanted, and before
# the next item is drawn.
Draws = Iterator[Trial | Callable[[], Trial]]
