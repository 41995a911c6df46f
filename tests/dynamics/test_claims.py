import numpy as np
import pandas as pd

from nstar.studies.dynamics.claims import _exponents


def test_a_reduction_is_not_tested_where_a_curve_has_no_exponent():
    rows = [
        {"graph": graph, "regime": regime, "exponent": exponent}
        for graph, exponents in {"lattice_ferro": (4.0, 0.5), "lattice_impurity": (np.nan, 0.5)}.items()
        for regime, exponent in zip("TM", exponents, strict=True)
    ]
    table = pd.DataFrame(rows).assign(sampler="glauber", method="D-RISE", published=np.nan, theorem=np.nan)
    assert [claim.verdict for claim in _exponents(table)] == ["holds", "not_tested"]
