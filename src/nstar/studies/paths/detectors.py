"""The tests of the `threshold` study. `paths` lists, with spaces between them, the paths to plant."""

from nstar.errors import InputError
from nstar.paths import responses
from nstar.paths.calibration import Response
from nstar.paths.glrt import largest_sum
from nstar.paths.walks import UNDIRECTED
from nstar.studies.paths.threshold import Answer, Task

OPTIONS = {
    "properties": {
        "test": {"enum": ["was", "glrt", "bayes", "bayes_polya", "quadratic", "isotropic", "renormalised"]},
        "paths": {
            "type": "string",
            "pattern": "^((edge|diagonal|zigzag|bend|saw|uniform|hm|polya|undirected)( |$))+$",
        },
    },
}

_PRIORS = {"bayes": "uniform", "bayes_polya": "polya"}


def estimate(data: Task, test: str, paths: str) -> Answer:
    fields, kinds = data.fields, paths.split()
    if test == "was":
        return {None: responses.average_responses(fields, kinds, data.alpha)}
    if test in ("quadratic", "isotropic"):
        return {None: responses.quadratic_responses(fields, kinds, data.alpha, test == "isotropic")}
    if test == "renormalised":
        return dict(zip(("P2", "P3"), responses.renormalised_responses(fields, kinds, data.alpha), strict=True))
    if UNDIRECTED in kinds:
        raise InputError(f"the test {test} has no recursion for undirected paths")
    if test == "glrt" and fields.family == "gaussian":
        return {None: responses.glrt_responses(fields, kinds, data.alpha)}
    return {None: {kind: _swept(data, _PRIORS.get(test), kind) for kind in kinds}}


def _swept(task: Task, prior: str | None, kind: str) -> Response:
    """The Bayes test for this prior or, with none, the GLRT."""
    fields = task.fields
    statistic = (
        responses.bayes_statistic(fields, prior) if prior else lambda field, _: largest_sum(fields.lattice, field)
    )
    return responses.swept_response(
        fields, statistic, None if kind == prior else kind, task.alpha, task.goal, task.signals
    )
