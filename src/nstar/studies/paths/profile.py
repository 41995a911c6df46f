"""How predictable the priors are, and how often their walks meet, from a known start."""

from collections.abc import Iterator

import numpy as np

from nstar.bounds.bound import Bound
from nstar.measure.mean import mean
from nstar.paths import predictability
from nstar.paths.intersections import overlap_law
from nstar.paths.layout import lattice
from nstar.paths.predictability import TAIL
from nstar.paths.walks import draw_paths, named_path
from nstar.studies.trial import Draws, Point, Row, Trial

SCHEMA = {"properties": {"n": {"type": "integer", "minimum": 16, "maximum": 8192}}}

_PAIRS = 500


def draw(point: Point, rng: np.random.Generator) -> Draws:
    """A batch of pairs of low-predictability walks; the uniform walk's laws are exact."""
    yield Trial(draw_paths("hm", lattice(point["n"]), 2 * _PAIRS, rng).reshape(2, _PAIRS, -1))


def estimate(data: np.ndarray) -> dict[str, np.ndarray]:
    n = data.shape[-1]
    steps = _steps(n)
    return {
        # The chance of the middle position, with no history: a lower estimate of the profile.
        "middle": (data[..., steps] == steps // 2).reshape(-1, len(steps)),
        "two walks": (data[0] == data[1]).sum(axis=1),
        "zigzag": (data == named_path("zigzag", lattice(n))).sum(axis=2).ravel(),
    }


def summarise(answers: list[dict[str, np.ndarray]], point: Point) -> Iterator[Row]:
    found = {name: np.concatenate([answer[name] for answer in answers]) for name in answers[0]}
    for k, hits in zip(_steps(point["n"]).tolist(), found.pop("middle").T, strict=True):
        yield {"prior": "hm", "quantity": "profile", "k": k} | mean(hits)._asdict()
    yield {"prior": "hm", "against": "two walks", "quantity": "meetings"} | mean(found["two walks"])._asdict()
    for against, shared in found.items():
        for k in range(0, shared.max(), max(point["n"] // 128, 4)):
            yield {"prior": "hm", "against": against, "quantity": TAIL, "k": k} | mean(shared > k)._asdict()


def bounds(point: Point) -> Iterator[Bound]:
    n = point["n"]
    profiles = {"uniform": predictability.uniform_profile(n), "hm": predictability.hm_profile_bound(n)}
    for k in range(1, n):
        yield Bound("exact", "profile", profiles["uniform"][k], "exact").at(prior="uniform", k=k)
        yield Bound("fresh block", "profile", profiles["hm"][k], "upper").at(prior="hm", k=k)
    law = overlap_law(n)
    yield Bound("exact", "meetings", law @ np.arange(n + 1), "exact").at(prior="uniform", against="two walks")
    tails = {
        "two walks": np.cumsum(law[::-1])[::-1][1:],
        "zigzag": predictability.uniform_tail(named_path("zigzag", lattice(n)), n // 2),
    }
    for k in range(n // 2):
        for against, tail in tails.items():
            yield Bound("exact", TAIL, tail[k], "exact").at(prior="uniform", against=against, k=k)
    for prior, profile in profiles.items():
        block = predictability.least_block(profile)
        for k in range(n):
            yield predictability.tail_bound(profile, block, k).at(prior=prior, k=k, block=block)


def _steps(n: int) -> np.ndarray:
    return np.append(2 ** np.arange(1, (n - 1).bit_length()), (n - 1) // 2 * 2)
