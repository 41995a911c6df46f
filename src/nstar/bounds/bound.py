"""What every bound returns, and the two scales of testing risk."""

import math
import sys
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any, Literal

Side = Literal["lower", "upper", "exact"]

# Type I plus type II error, between two hypotheses: guessing gives 1.
RISK_SUM = "risk_sum"
# The chance of naming the wrong one of M equally likely hypotheses: guessing gives 1 - 1/M.
RISK_AVERAGE = "risk_average"

_LOG_LARGEST = math.log(sys.float_info.max)


@dataclass(frozen=True)
class Bound:
    """A bound on `quantity` by the argument `method`. Outside its conditions it is NaN, with a reason."""

    method: str
    quantity: str
    value: float
    side: Side = "lower"
    reason: str = ""
    columns: dict[str, Any] = field(default_factory=dict)
    _log: float | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        if self.quantity == "risk":
            raise ValueError(f"`risk` does not name its scale: use {RISK_SUM} or {RISK_AVERAGE}")

    @classmethod
    def missing(cls, method: str, quantity: str, reason: str, side: Side = "lower") -> "Bound":
        return cls(method, quantity, math.nan, side, reason)

    @classmethod
    def from_log(cls, method: str, quantity: str, log_value: float, side: Side = "lower") -> "Bound":
        """Past the range of a float, `value` is NaN with the size as its reason; `log_value` is always kept."""
        if _LOG_LARGEST < log_value < math.inf:
            reason = f"it is 10^{log_value / math.log(10):.2f}, too large for a float"
            return cls(method, quantity, math.nan, side, reason, _log=log_value)
        return cls(method, quantity, math.exp(log_value), side, _log=log_value)

    @property
    def log_value(self) -> float:
        if self._log is not None and not self.value >= sys.float_info.min:
            return self._log
        return -math.inf if self.value <= 0 else math.log(self.value)

    @property
    def valid(self) -> bool:
        """Whether its conditions hold."""
        return not math.isnan(self.log_value)

    def at(self, **columns: Any) -> "Bound":
        """The same bound, marked with where it holds within a grid point, such as `samples=64`."""
        return replace(self, columns=self.columns | columns)

    def named(self, method: str, side: Side | None = None) -> "Bound":
        """Under another name. An exact value for an easier problem is `side="lower"` for the harder one."""
        return replace(self, method=method, side=side or self.side)

    def as_average(self) -> "Bound":
        """On the average scale. There is no way back, since an average may be over many hypotheses."""
        if self.quantity == RISK_AVERAGE:
            return self
        if self.quantity != RISK_SUM:
            raise ValueError(f"{self.method} bounds {self.quantity}, which is no testing risk")
        return replace(self, quantity=RISK_AVERAGE, value=self.value / 2, _log=self.log_value - math.log(2))


def best(bounds: Iterable[Bound], method: str = "best") -> Bound:
    """The largest valid one among lower bounds on a single quantity."""
    bounds = list(bounds)
    kinds = {(bound.quantity, bound.side) for bound in bounds}
    if len(kinds) != 1 or bounds[0].side != "lower":
        raise ValueError(f"only lower bounds on one quantity can be compared, not {sorted(kinds)}")
    valid = [bound for bound in bounds if bound.valid]
    if not valid:
        return Bound.missing(method, bounds[0].quantity, "; ".join(bound.reason for bound in bounds))
    return max(valid, key=lambda bound: bound.log_value).named(method)


def require_chance(name: str, chance: float) -> None:
    if not 0 < chance < 1:
        raise ValueError(f"{name} must lie strictly between 0 and 1, not {chance}")
