"""The `test` stage: judge a method's answers, and give its curves and its n*."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from nstar.measure.crossing import crossing
from nstar.measure.mean import mean
from nstar.pipeline.rows import write_rows
from nstar.pipeline.trials import Outcome, Setup, load
from nstar.studies.trial import Row


def test(spec: dict[str, Any], inputs: list[str], outputs: list[str]) -> None:
    write_rows(({"side": "measured"} | row for row in measured_rows(*load(inputs[0]))), outputs[0])


def measured_rows(setup: Setup, by_rung: dict[int, list[Outcome]]) -> Iterator[Row]:
    curve = []
    for rung, outcomes in by_rung.items():
        common = _errors(outcomes) | ({"samples": setup.sizes[rung]} if setup.sizes else {})
        if setup.defines("summarise"):
            answers, truths, _ = zip(*outcomes, strict=True)
            yield from (common | row for row in setup.call("summarise", answers=answers, truths=truths))
            continue
        judged = [setup.judge(outcome) for outcome in outcomes]
        measures = dict.fromkeys(name for scores in judged for name in scores)
        scores = {name: np.hstack([each[name] for each in judged if name in each]) for name in measures}
        yield from (common | {"quantity": name} | mean(values)._asdict() for name, values in scores.items())
        if setup.target:
            curve.append(scores[setup.target.measure])
    if curve and setup.sizes:
        found = crossing([setup.sizes[rung] for rung in by_rung], np.array(curve), setup.target)
        everything = [outcome for outcomes in by_rung.values() for outcome in outcomes]
        row = {"quantity": "n_star", **found._asdict(), "censored": found.censored, "trials": len(curve[0])}
        yield row | _errors(everything)


def _errors(outcomes: list[Outcome]) -> Row:
    errors = [outcome.error for outcome in outcomes if outcome.error]
    return {"errors": len(errors)} | ({"reason": errors[0]} if errors else {})
