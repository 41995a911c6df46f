"""What every bound returns."""

import math
from dataclasses import dataclass, field, replace
from typing import Any, Literal

Side = Literal["lower", "upper", "exact"]


@dataclass(frozen=True)
class Bound:
    """A bound on `quantity` by the argument `method`. Outside its conditions it is NaN, with a reason."""

    method: str
    quantity: str
    value: float
    side: Side = "lower"
    reason: str = ""
    columns: dict[str, Any] = field(default_factory=dict)

    def at(self, **columns: Any) -> "Bound":
        """The same bound, marked with where it holds within a grid point, such as `samples=64`."""
        return replace(self, columns=self.columns | columns)

    @classmethod
    def missing(cls, method: str, quantity: str, reason: str, side: Side = "lower") -> "Bound":
        return cls(method, quantity, math.nan, side, reason)
