"""What Mossel's talk states of phylogenetic mixtures, against this run. The thresholds are ours."""

import math
from collections.abc import Iterator

import numpy as np
import pandas as pd

from nstar.phylogeny.five_taxa import T1, T2
from nstar.studies.claim import Claim, Tables, at_least, at_most, close, verdict
from nstar.studies.series import exponent, rows_with, slope, values_along

# With fewer trials, the tolerances below are within the noise.
_LEVEL_TRIALS = 300


def claims(tables: Tables) -> Iterator[Claim]:
    yield from _lemmas(tables["phylogeny-close-pairs"])
    yield from _clustering(tables["phylogeny-sorting"], tables["phylogeny-one-rate"])
    yield from _reconstruction(tables["phylogeny-joining"], tables["phylogeny-limit"])
    yield from _limits(tables["phylogeny-joining-wide"], tables["phylogeny-few-pairs"], tables["phylogeny-deep"])
    yield from _mcmc(tables["phylogeny-landscape"], tables["phylogeny-chain"])
    yield from _quartets(tables["phylogeny-inconsistent"], tables["phylogeny-unidentifiable"])


def _lemmas(table: pd.DataFrame) -> Iterator[Claim]:
    statement = "Lemma 1: linearly many pairs of leaves lie within distance 10. The fewest within 3, over (n + 3) / 3."
    yield at_least("phylogeny.lemma1", statement, 1, (3 * table.within_3 / (table.leaves + 3)).min())
    statement = "Lemma 1: the pairs within distance 10 are no more than linear in n. The most per leaf."
    yield at_most("phylogeny.lemma1.upper", statement, 256, table.within_10_per_leaf.max())
    statement = "Distance 2 would not do in Lemma 1: the most such pairs on a caterpillar of any size."
    yield close("phylogeny.lemma1.sharp", statement, 2, rows_with(table, shape="caterpillar").within_2.max(), 0)
    statement = (
        "Lemma 2: linearly many close pairs have paths that share no edge. The fewest within 3, over (n + 3) / 4."
    )
    yield at_least("phylogeny.lemma2", statement, 1, (4 * table.disjoint_within_3 / (table.leaves + 3)).min())


def _clustering(table: pd.DataFrame, one_rate: pd.DataFrame) -> Iterator[Claim]:
    default = rows_with(table, slow_rate=0.2)
    error, bayes, all_pairs = (
        values_along(default, "leaves", quantity="error", method=method)
        for method in ("clustering", "Bayes", "all pairs")
    )
    statement = "Proposition 4: sites are clustered with high confidence. The error on the largest trees."
    yield at_most("phylogeny.proposition4", statement, 0.001, error.iloc[-1])
    seen = error[error > 0.001]
    statement = "Proposition 4: the error falls exponentially in n. Its decay per leaf over that of the Bayes error."
    decay = slope(seen.index, np.log(seen)) / slope(seen.index, np.log(bayes[seen.index]))
    yield close("phylogeny.proposition4.decay", statement, 1, decay, 0.25)
    statement = "The statistic concentrates: the fall of ln(Bayes error) per leaf, between the two largest trees."
    yield at_least("phylogeny.concentration", statement, 0.02, -slope(bayes.index[-2:], np.log(bayes.iloc[-2:])))
    statement = (
        "All pairs concentrate less: on the largest trees, their least error over the Bayes error of the sparse ones."
    )
    yield at_least("phylogeny.all-pairs", statement, 10, all_pairs.iloc[-1] / bayes.iloc[-1])
    statement = "Without the tree, the algorithm finds linearly many pairs. Pairs per leaf on the largest trees."
    yield close(
        "phylogeny.pairs", statement, 0.38, values_along(default, "leaves", quantity="pairs_per_leaf").iloc[-1], 0.02
    )
    statement = "The pairs found are independent: the least share of runs in which their paths share no edge."
    yield at_least("phylogeny.disjoint", statement, 0.95, rows_with(default, quantity="disjoint").value.min())
    ratios = (values_along(default, "leaves", quantity="estimated_error") / error).loc[32:128]
    statement = "The method knows its own error: the largest relative gap to the true one, for 32 to 128 leaves."
    yield at_most("phylogeny.estimated-error", statement, 0.25, (ratios - 1).abs().max())
    level = rows_with(one_rate, quantity="rejects_at_5_percent").iloc[0]
    statement = "With one rate, the test for a mixture rejects at its nominal level."
    yield close(
        "phylogeny.test.level", statement, 0.05, level.value if level.trials >= _LEVEL_TRIALS else math.nan, 0.03
    )
    statement = "With two rates the mixture is detected, even on the smallest trees: the least share of runs."
    yield at_least("phylogeny.test.power", statement, 0.99, rows_with(default, quantity="detects").value.min())


def _reconstruction(table: pd.DataFrame, limit: pd.DataFrame) -> Iterator[Claim]:
    needed, oracle = (
        values_along(table, "leaves", quantity="n_star", method=name).loc[64:] for name in ("clustering", "oracle")
    )
    # A censored size is missing, and must count against the claim.
    power = exponent(needed) if needed.notna().all() else math.inf
    statement = "Proposition 5: polynomially many sites suffice. On Yule trees from 64 leaves, the power of n in k90."
    yield at_most("phylogeny.proposition5", statement, 1, power)
    statement = "From 128 leaves, clustering needs as few sites as an oracle of the rates: the largest ratio of k90."
    yield at_most("phylogeny.oracle", statement, 1.25, (needed / oracle).loc[128:].fillna(math.inf).max())
    statement = (
        "Mixtures mislead standard methods: how often one-rate distances from infinitely many sites give the tree."
    )
    yield at_most("phylogeny.naive", statement, 0.1, values_along(limit, "leaves", quantity="success").iloc[-1])


def _limits(wide: pd.DataFrame, few_pairs: pd.DataFrame, deep: pd.DataFrame) -> Iterator[Claim]:
    largest = rows_with(wide, leaves=wide.leaves.max(), samples=wide.samples.max())
    success = values_along(largest, "method", quantity="success")
    statement = "The gamma correction is no remedy where edge lengths vary widely: clustering's lead in exact recovery."
    yield at_least("phylogeny.gamma", statement, 0.3, success["clustering"] - success["gamma"])
    distance = values_along(rows_with(few_pairs, samples=few_pairs.samples.max()), "method", quantity="robinson_foulds")
    statement = "With few close pairs and weak rates, clustering does harm: its wrong splits over the naive method's."
    yield at_least("phylogeny.few-pairs", statement, 1, distance["clustering"] / distance["naive"])
    statement = "There the default of nstar tree does none: its wrong splits over the naive method's."
    yield at_most("phylogeny.few-pairs.default", statement, 1, distance["nstar tree"] / distance["naive"])
    statement = "Neighbour joining does not attain Proposition 5 on every shape: the oracle's success on a caterpillar."
    yield at_most("phylogeny.caterpillar", statement, 0.7, rows_with(deep, quantity="success").value.max())


def _mcmc(landscape: pd.DataFrame, chain: pd.DataFrame) -> Iterator[Claim]:
    for data, sources in (("mixture", [T1, T2]), ("one tree", [T1])):
        peaks = rows_with(landscape, method=data, local_maximum=True).topology.tolist()
        statement = f"The local maxima of the five-taxon likelihood are the trees that made the data ({data})."
        name = f"phylogeny.maxima.{data.replace(' ', '-')}"
        yield Claim(name, statement, " ".join(sources), " ".join(peaks), 0, verdict(peaks == sources))
    times = values_along(landscape, "samples", method="mixture", quantity="relaxation_time").iloc[-2:]
    barrier = rows_with(landscape, quantity="barrier").value.iloc[0]
    statement = "On a mixture, mixing is exponentially slow: ln(relaxation time) grows by the barrier for each site."
    yield close("phylogeny.relaxation", statement, barrier, slope(times.index, np.log(times)), 1e-5)
    control = values_along(landscape, "samples", method="one tree", quantity="relaxation_time")
    statement = "On data from one tree it is not: the relaxation time at the most sites over that at the fewest."
    yield at_most("phylogeny.relaxation.control", statement, 1.5, control.iloc[-1] / control.iloc[0])
    long = chain[chain.samples >= 400]
    own = long[long.quantity == "support_" + long.origin]
    statement = (
        "Bayesian MCMC misleads: from 400 sites, the least support for its starting tree, whose posterior is 1/2."
    )
    yield at_least("phylogeny.trap", statement, 0.99, rows_with(own, counts="ideal").value.min())
    support = values_along(chain, "origin", counts="sampled", quantity="support_T1", samples=chain.samples.max())
    statement = "With sampled sites too, runs disagree: the support for T1 when started there, less that from T2."
    yield at_least("phylogeny.trap.sampled", statement, 0.5, support["T1"] - support["T2"])
    short = rows_with(chain, counts="ideal", samples=chain.samples.min())
    support = (
        rows_with(short, quantity="support_T1").value.mean() - rows_with(short, quantity="support_T2").value.mean()
    )
    statement = "With few sites the chain mixes: the support for T1 less that for T2."
    yield close("phylogeny.trap.control", statement, 0, support, 0.1)


def _quartets(inconsistent: pd.DataFrame, unidentifiable: pd.DataFrame) -> Iterator[Claim]:
    chosen = values_along(inconsistent, "split", quantity="sum").idxmin()
    statement = "Neighbour joining is inconsistent on a mixture of rates: its limit on the example quartet 12|34."
    yield Claim("phylogeny.inconsistent", statement, "13|24", chosen, 0, verdict(chosen == "13|24"))
    statement = "Some mixtures cannot be identified: the largest gap between laws that come from different topologies."
    gap = rows_with(unidentifiable, quantity="largest_difference").value.max()
    yield at_most("phylogeny.unidentifiable", statement, 1e-12, gap)
    invariant = values_along(unidentifiable, "topology", quantity="linear_invariant")
    found = " ".join(invariant.index[invariant.abs() > 1e-12])
    statement = "With four states the topology is identified: the quartets on which the linear invariant is not 0."
    yield Claim("phylogeny.invariant", statement, "13|24", found, 1e-12, verdict(found == "13|24"))
