"""Checkable statements of the source documents."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

import pandas as pd

Verdict = Literal["holds", "differs", "erratum", "not_tested"]
# Every experiment's rows and every output's table of one area, by name.
Tables = Mapping[str, pd.DataFrame]
# Noise passes this so seldom that the largest of hundreds of gaps may be held to it.
STANDARD_ERRORS = 4


@dataclass(frozen=True)
class Claim:
    id: str
    statement: str
    expected: float | str
    measured: float | str
    tolerance: float | str
    verdict: Verdict


def verdict(agrees: bool | None, otherwise: Verdict = "differs") -> Verdict:
    """None means that this run cannot tell. A printed statement under suspicion has `otherwise="erratum"`."""
    return "not_tested" if agrees is None else "holds" if agrees else otherwise


def close(
    id: str,
    statement: str,
    expected: float,
    measured: float,
    tolerance: float,
    otherwise: Verdict = "differs",
) -> Claim:
    """Holds if the measured value is within `tolerance` of the expected one; NaN is not tested."""
    agrees = None if math.isnan(measured) else abs(measured - expected) <= tolerance
    return Claim(id, statement, expected, measured, tolerance, verdict(agrees, otherwise))


def at_least(id: str, statement: str, least: float, measured: float, otherwise: Verdict = "differs") -> Claim:
    agrees = None if math.isnan(measured) else measured >= least
    return Claim(id, statement, f">= {least:.6g}", measured, 0, verdict(agrees, otherwise))


def at_most(id: str, statement: str, most: float, measured: float, otherwise: Verdict = "differs") -> Claim:
    agrees = None if math.isnan(measured) else measured <= most
    return Claim(id, statement, f"<= {most:.6g}", measured, 0, verdict(agrees, otherwise))
