"""The six 16-spin models of Dutt, Lokhov, Vuffray and Misra (2021).

The edge lists are those of the authors' repository, github.com/lanl-ansi/learning-ising-dynamics.
Every edge has strength beta, except the weak ones, which have strength alpha.
"""

from functools import cache

import numpy as np

from nstar.ising.model import Model

_SPINS = 16
# fmt: off
_EDGES = {
    "lattice": [(node, other) for node in range(_SPINS)
                for other in (node // 4 * 4 + (node + 1) % 4, (node + 4) % _SPINS)],
    "regular3": [(0, 3), (0, 7), (0, 10), (1, 9), (1, 12), (1, 13), (2, 7), (2, 8),
                 (2, 9), (3, 8), (3, 10), (4, 7), (4, 11), (4, 15), (5, 12), (5, 14),
                 (5, 15), (6, 10), (6, 11), (6, 13), (8, 11), (9, 14), (12, 15), (13, 14)],
}
_WEAK = {
    "lattice_ferro": [(2, 3)],
    "lattice_spin_glass": [(2, 3), (13, 14)],
    "lattice_impurity": [(2, 3)],
    "regular3_ferro": [(2, 9)],
    "regular3_spin_glass": [(12, 15), (13, 14)],
    "regular3_impurity": [(2, 9)],
}
_NEGATIVE = {
    "lattice_ferro": [],
    "lattice_spin_glass": [(0, 3), (1, 5), (2, 6), (5, 6), (6, 7), (7, 11), (8, 11), (12, 13), (13, 14)],
    "lattice_impurity": [(2, 3)],
    "regular3_ferro": [],
    "regular3_spin_glass": [(0, 3), (1, 9), (2, 9), (5, 14), (6, 10), (6, 13), (8, 11), (9, 14), (13, 14)],
    "regular3_impurity": [(2, 9)],
}
# fmt: on


@cache
def published_model(graph: str, alpha: float, beta: float) -> Model:
    """`graph` is `lattice` or `regular3`, joined by `_` to `ferro`, `spin_glass` or `impurity`."""
    couplings = np.zeros((_SPINS, _SPINS))
    for edges, strength in ((_EDGES[graph.partition("_")[0]], beta), (_WEAK[graph], alpha)):
        for i, j in edges:
            couplings[i, j] = couplings[j, i] = strength
    for i, j in _NEGATIVE[graph]:
        couplings[i, j] = couplings[j, i] = -couplings[i, j]
    return Model(couplings)
