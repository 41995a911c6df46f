"""The fast code against exact laws, obvious versions and DendroPy."""

import io
import itertools

import dendropy
import numpy as np
import pytest
import slow_phylogeny as slow
from dendropy.calculate import treecompare
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from support import assert_follows

from nstar.errors import InputError
from nstar.phylogeny import five_taxa
from nstar.phylogeny.alignment import Alignment
from nstar.phylogeny.bayesian import run_chain, switches
from nstar.phylogeny.clustering import cluster_sites
from nstar.phylogeny.joining import neighbour_joining
from nstar.phylogeny.likelihood import pattern_probabilities
from nstar.phylogeny.model import Rates, mismatch_probability, theta
from nstar.phylogeny.newick import to_newick
from nstar.phylogeny.pairs import close_pairs, most_disjoint_pairs, pairs_within
from nstar.phylogeny.simulation import simulate
from nstar.phylogeny.trees import SHAPES, Tree, grow, random_tree, robinson_foulds

rngs = st.integers(0, 2**32).map(np.random.default_rng)
shapes = st.sampled_from(SHAPES)


def symmetric(values):
    return np.triu(values, 1) + np.triu(values, 1).T


@pytest.mark.parametrize("rates", [Rates(), Rates(0, 30, 0.7), Rates(0.01, 1, 0.03)])
def test_sites_follow_the_exact_law_of_their_class(rates):
    tree = random_tree(5, lengths=(0.05, 0.4), rng=1)
    alignment, fast = simulate(tree, 300_001, rates, 2)
    patterns = list(np.ndindex((4,) * 5))
    laws = [pattern_probabilities(tree.parents, theta(tree.lengths, r), patterns) for r in (rates.slow, rates.fast)]
    cells = np.ravel_multi_index((fast, *alignment.codes()), (2, *[4] * 5))
    assert_follows(np.bincount(cells, minlength=2048), np.array([[1 - rates.fast_weight], [rates.fast_weight]]) * laws)


@pytest.mark.parametrize("lag", [1, 64])
def test_sites_are_independent(lag):
    alignment, fast = simulate(random_tree(4, rng=1), 256_000, Rates(), 3)
    kinds = (2 * fast + (alignment.codes(0) != alignment.codes(1))).reshape(-1, 2, lag)
    law = np.bincount(kinds.ravel()) / kinds.size
    assert_follows(np.bincount((4 * kinds[:, 0] + kinds[:, 1]).ravel()), np.outer(law, law))


@given(st.integers(1, 200), st.integers(0, 99))
def test_a_shorter_alignment_begins_a_longer_one(sites, seed):
    tree = random_tree(6, rng=seed)
    (short, few), (long, many) = (simulate(tree, size, Rates(), seed) for size in (sites, 300))
    assert np.array_equal(short.planes, Alignment.from_codes(long.codes()[:, :sites]).planes)
    assert np.array_equal(few, many[:sites])


@given(rngs, st.integers(1, 700), st.sampled_from([4, 5]))
def test_mismatches_count_the_chosen_sites_that_both_have(rng, sites, symbols):
    codes, among = rng.integers(symbols, size=(5, sites), dtype=np.uint8), rng.random(sites) < 0.7
    alignment = Alignment.from_codes(codes)
    assert np.array_equal(Alignment.from_sequences(list(alignment.sequences())).codes(), codes)
    found = alignment.mismatches(among)
    for a, b in itertools.permutations(range(5), 2):
        both = among & (codes[a] < 4) & (codes[b] < 4)
        assert found[a, b] == approx((codes[a] != codes[b])[both].mean() if both.any() else np.nan, nan_ok=True)


@given(rngs, st.integers(4, 40), st.integers(2, 500))
def test_pairs_are_those_of_one_pass_through_the_sorted_list(rng, leaves, levels):
    distances = symmetric(rng.integers(levels, size=(leaves, leaves)) / levels)
    assert close_pairs(distances).tolist() == slow.sparsified(distances, 0.6)


@given(rngs, shapes, st.integers(4, 60))
def test_exact_mismatches_give_disjoint_paths(rng, shape, leaves):
    tree = random_tree(leaves, shape, (0.001, 0.5), rng)
    assert tree.paths_are_disjoint(close_pairs(mismatch_probability(tree.path_lengths(), Rates()), 0.75))


def test_crossing_paths_are_not_disjoint():
    assert not slow.ours("((a,b),c,d);").paths_are_disjoint(np.array([[0, 2], [1, 3]]))


@given(rngs, shapes, st.integers(4, 9), st.integers(2, 4))
def test_most_disjoint_pairs_against_every_subset(rng, shape, leaves, cap):
    tree = grow(shape, leaves, rng)
    pairs, most = np.argwhere(np.triu(tree.path_lengths() <= cap, 1)), most_disjoint_pairs(tree, cap)
    for size, possible in ((most, True), (most + 1, False)):
        subsets = itertools.combinations(pairs, size) if 2 * size <= leaves else []
        assert any(tree.paths_are_disjoint(np.array(subset)) for subset in subsets) == possible


@given(rngs, shapes, st.integers(4, 80))
def test_lemmas_hold_on_any_tree(rng, shape, leaves):
    tree = grow(shape, leaves, rng)
    assert pairs_within(tree.path_lengths(), 3) >= (leaves + 3) / 3
    assert most_disjoint_pairs(tree, 3) >= (leaves + 3) / 4


@given(rngs)
def test_mixture_statistic_with_missing_states(rng):
    codes = simulate(random_tree(20, rng=rng), 333, Rates(), rng)[0].codes()
    codes[rng.random(codes.shape) < 0.2] = 4
    found = cluster_sites(Alignment.from_codes(codes))
    assert found.z == approx(slow.mixture_z(codes, found.pairs))


def test_the_fit_finds_uneven_classes():
    alignment, fast = simulate(random_tree(128, rng=1), 6000, Rates(fast_weight=0.2), 1)
    classes = cluster_sites(alignment).classes
    assert classes.slow_weight == approx(1 - fast.mean(), abs=0.01)
    assert (classes.slow == fast).mean() < 0.01


@given(rngs, st.integers(5, 40))
def test_neighbour_joining_and_distance_agree_with_dendropy(rng, leaves):
    distances, names = symmetric(rng.uniform(0.2, 1, (leaves, leaves))), [f"t{leaf}" for leaf in range(leaves)]
    text = "\n".join(",".join(map(str, row)) for row in [["", *names], *zip(names, *distances.tolist(), strict=True)])
    theirs = dendropy.PhylogeneticDistanceMatrix.from_csv(io.StringIO(text)).nj_tree()
    tree, other = neighbour_joining(distances), random_tree(leaves, rng=rng)
    assert robinson_foulds(tree, slow.ours(theirs, names)) == 0
    assert np.allclose(tree.path_lengths(), slow.ours(theirs, names).path_lengths())
    both = [slow.parse(to_newick(each, names), theirs.taxon_namespace) for each in (tree, other)]
    assert robinson_foulds(tree, other) == treecompare.symmetric_difference(*both)


@given(rngs, shapes, st.integers(3, 120))
def test_neighbour_joining_inverts_path_lengths(rng, shape, leaves):
    tree = random_tree(leaves, shape, (0.001, 1), rng)
    joined = neighbour_joining(tree.path_lengths())
    assert robinson_foulds(joined, tree) == 0
    assert np.allclose(joined.path_lengths(), tree.path_lengths())


def test_a_very_deep_tree_can_be_written():
    assert to_newick(grow("caterpillar", 3000, None), list(map(str, range(3000)))).count("(") == 2998


@pytest.mark.parametrize(
    "call",
    [
        lambda: neighbour_joining(np.full((4, 4), np.nan)),
        lambda: neighbour_joining(np.triu(np.ones((4, 4)), 1)),
        lambda: Tree([4, 4, 4, 5, 5], np.ones(5)),
        lambda: Rates(2, 1),
        lambda: Alignment.from_sequences(["ACG", "AC"]),
    ],
)
def test_bad_arguments_are_refused(call):
    with pytest.raises(InputError):
        call()


def test_the_chain_samples_the_posterior():
    """With few sites the posterior is an average of likelihoods over draws from the prior."""
    rng = np.random.default_rng(1)
    seen = [[0, 0, 1, 1, 1], [0, 1, 1, 1, 0], [0, 0, 0, 0, 0]]
    counts = np.array([seen.count(pattern) for pattern in five_taxa.PATTERNS.tolist()])
    draws = theta(rng.exponential(0.1, (7, 50_000, 1)))

    def evidence(topology):
        a, b, c, d, e = (int(leaf) - 1 for leaf in topology.replace("|", ""))

        def down(edge, below):
            return draws[edge] * below + (1 - draws[edge]) * below.mean(axis=-1, keepdims=True)

        likelihood = 1
        for pattern in seen:
            tip = [down(leaf, np.eye(4)[state]) for leaf, state in enumerate(pattern)]
            likelihood = likelihood * (down(5, tip[a] * tip[b]) * tip[c] * down(6, tip[d] * tip[e])).mean(axis=1)
        return likelihood.mean()

    posterior = np.array([evidence(topology) for topology in five_taxa.TOPOLOGIES])
    thinned = run_chain(counts, five_taxa.T1, 600_000, rng)[::150]
    assert_follows(np.bincount(thinned, minlength=15), posterior / posterior.sum())


def test_switches_ignore_excursions():
    first, second = (five_taxa.TOPOLOGIES.index(name) for name in (five_taxa.T1, five_taxa.T2))
    assert switches(np.array([first, 14, first, 14, 13, second, second, 14, first])) == 2
