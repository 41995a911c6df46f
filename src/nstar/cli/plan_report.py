"""What `nstar plan` prints and writes."""

import math
from typing import Any

import pandas as pd

from nstar.cli.output import Result, csv_file, figure_files
from nstar.ising.goals import Power, Recovery
from nstar.ising.planning import Plan
from nstar.wording import listed

_ANSWER = "status", "n", "n_star", "n_low", "n_high"


def report(found: Plan, goal: Recovery | Power, names: list[str], probability: float) -> Result:
    record = {key: getattr(found, key) for key in _ANSWER}
    if other := found.thresholded:
        record["thresholded"] = {"threshold": other.options["threshold"]} | {
            key: getattr(other, key) for key in _ANSWER
        }
    record |= {"goal": str(goal), "probability": probability, "nodes": names, "range": found.sizes}
    record |= {"method": found.options["method"], "method_options": found.options}
    bound = int(found.bound.value) if found.bound.value < math.inf else None
    record["lower_bound"] = {"n": bound, "method": found.bound.method, "meaning": found.bound_meaning}
    record["curve"] = [
        {"n": point.n, "rate": point.rate.value, "low": point.rate.low, "high": point.rate.high}
        | {"trials": point.rate.trials, "errors": point.errors}
        | ({} if isinstance(goal, Power) else {"missed_edges": point.missed, "false_edges": point.false})
        for point in found.curve
    ]
    if isinstance(goal, Power):
        record |= {"ratio": goal.ratio, "n_second_group": found.n and goal.second_size(found.n)}
    else:
        record["errors_at"] = found.errors_at
        for kind, shares in (("missed", found.missed), ("false", found.false)):
            record[kind] = [{"a": names[u], "b": names[v], "share": share} for (u, v), share in shares.items()]

    def draw() -> Any:
        from nstar.figures.power_curve import draw_plan

        return draw_plan(pd.DataFrame(record["curve"]), record)

    files = {"curve.csv": csv_file(lambda: pd.DataFrame(record["curve"]))}
    return Result(record, _summary(record), files | figure_files("curve", draw))


def _summary(record: dict[str, Any]) -> str:
    options = "".join(
        f", {name} {value:g}" if isinstance(value, float) else f", {name} {value}"
        for name, value in record["method_options"].items()
    )
    lines = [f"Goal: {record['goal']}, with probability {record['probability']:g} ({options[2:]})."]
    n, last = record["n"], record["curve"][-1]
    second = f", and {record['n_second_group']:,} in the second group" if record.get("n_second_group") else ""
    if record["status"] == "not_reached":
        verdict = "Not reached" if last["rate"] < record["probability"] else "Too near the goal to confirm"
        lines.append(
            f"{verdict} by n = {last['n']:,}: the probability there is {last['rate']:.2f} "
            f"(95% interval {last['low']:.2f} to {last['high']:.2f})."
        )
        lines += _obstacles(record, last)
    elif record["status"] == "at_most":
        lines.append(f"At most n = {n:,}{second}: the smallest size searched already meets the goal.")
    else:
        lines.append(f"Plan for n = {n:,}{second}: the least size that meets the goal with 95% confidence.")
        crosses = f"at {record['n_star']:,}" if record["n_star"] else "below the sizes searched"
        interval = _interval(record["n_low"], record["n_high"])
        lines.append(f"The probability crosses {record['probability']:g} {crosses} (95% interval {interval}).")
        lines += _with_threshold(record)
    if (bound := record["lower_bound"])["n"]:
        lines.append(f"Lower bound {bound['n']:,}, a limit on every method and no recommendation: {bound['meaning']}.")
    return "\n".join(lines)


def _interval(low: int | None, high: int | None) -> str:
    if low:
        return f"{low:,} to {high:,}" if high else f"from {low:,}, with no upper end"
    return f"up to {high:,}, with no lower end" if high else "open at both ends"


def _with_threshold(record: dict[str, Any]) -> list[str]:
    """The second plan, if it takes fewer samples."""
    other = record.get("thresholded")
    if not other or not other["n"] or other["n"] >= (record["n"] or math.inf):
        return []
    false = next(point["false_edges"] for point in record["curve"] if point["n"] == record["errors_at"])
    return [
        f"False edges are the obstacle ({false:.2g} in a trial, on average). If the data are "
        f"learned with --threshold {other['threshold']:g}, half the weakest coupling, n = {other['n']:,} is enough."
    ]


def _obstacles(record: dict[str, Any], last: dict[str, Any]) -> list[str]:
    lines = []
    if record.get("missed"):
        shares = (f"{edge['a']}-{edge['b']} ({edge['share']:.0%})" for edge in record["missed"])
        lines.append(f"Edges missed there, with their share of the trials: {listed(shares, 5)}.")
    if remedy := _with_threshold(record):
        lines += remedy
    elif last["high"] >= record["probability"]:
        lines.append("The goal may still be met: raise --max-n or --replicates to tell.")
    elif last.get("false_edges", 0) > last.get("missed_edges", 0):
        lines.append(
            f"A trial has {last['false_edges']:.2g} false edges on average, which more samples may not cure: "
            "try --threshold at half the weakest coupling that matters, a larger --gamma, or "
            "--sensitivity with a --specificity below 1."
        )
    else:
        lines.append("Raise --max-n, or ask for less.")
    return lines
