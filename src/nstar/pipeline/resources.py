"""What a job asks of a cluster. docs/cluster.md has the measurements behind the defaults."""

from nstar.pipeline.plan import Plan

_DEFAULTS = {
    "sample": {"mem_mb": 2000, "minutes": 3},
    "estimate": {"mem_mb": 2000, "minutes": 5},
    "test": {"mem_mb": 1000, "minutes": 1},
    "bound": {"mem_mb": 2000, "minutes": 2},
}


def amount(plan: Plan, stage: str, key: str, resource: str, attempt: int) -> int:
    """The most that any experiment with this job asks for, doubled at each retry."""
    stated = plan.resources[key.partition("/")[0]]
    return max(each.get(resource, _DEFAULTS[stage][resource]) for each in stated) * 2 ** (attempt - 1)
