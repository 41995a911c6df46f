"""Rankings: the Mallows model, a certified consensus solver, and sorting with noisy comparisons."""

from nstar.ranking.consensus import Consensus, rank
from nstar.ranking.fitting import fit
from nstar.ranking.lasting import few_queries, noisy_tournament
from nstar.ranking.mallows import Mallows
from nstar.ranking.orders import dislocations, distance, pair_bound, score
from nstar.ranking.profile import Profile
from nstar.ranking.repeated import Simulated, noisy_sort
from nstar.ranking.solver import Solution, kemeny
from nstar.ranking.window import polish, windowed

__all__ = [
    "Consensus",
    "Mallows",
    "Profile",
    "Simulated",
    "Solution",
    "dislocations",
    "distance",
    "few_queries",
    "fit",
    "kemeny",
    "noisy_sort",
    "noisy_tournament",
    "pair_bound",
    "polish",
    "rank",
    "score",
    "windowed",
]
