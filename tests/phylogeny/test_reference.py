"""Every entry of tests/reference/phylogeny.json."""

import numpy as np
import pytest
from pytest import approx
from slow_phylogeny import ours
from support import outside_data, reference

from nstar.phylogeny import Rates, cluster_sites, five_taxa, infer_tree, neighbour_joining, quartets, robinson_foulds
from nstar.phylogeny.likelihood import pattern_probabilities
from nstar.phylogeny.model import agreement_law, bayes_error, mismatch_probability, theta
from nstar.phylogeny.pairs import close_pairs, most_disjoint_pairs, pairs_within
from nstar.phylogeny.trees import grow
from nstar.readers.alignment import read_alignment

LETTERS = "abcdefghi"


def model(entry):
    return ours(entry["inputs"]["newick"]), Rates(*entry["inputs"]["rates"], entry["inputs"]["fast_weight"])


@reference("phylogeny", "pattern_probability")
def test_pattern_probabilities(entry):
    tree, rates = model(entry)
    patterns = [["ACGT".index(base) for base in pattern] for pattern in entry["inputs"]["patterns"]]
    laws = [pattern_probabilities(tree.parents, theta(tree.lengths, r), patterns) for r in (rates.slow, rates.fast)]
    assert [1 - rates.fast_weight, rates.fast_weight] @ np.array(laws) == approx(entry["value"], rel=1e-10, abs=0)


@reference("phylogeny", "statistic_law")
def test_law_of_the_statistic(entry):
    tree, rates = model(entry)
    paths = np.array([tree.path_lengths()[LETTERS.index(a), LETTERS.index(b)] for a, b in entry["inputs"]["pairs"]])
    assert agreement_law(paths, rates.slow) == approx(entry["value"]["slow"], abs=1e-10)
    assert agreement_law(paths, rates.fast) == approx(entry["value"]["fast"], abs=1e-10)
    assert bayes_error(paths, rates) == approx(entry["value"]["bayes_error"], abs=1e-10)


@reference("phylogeny", "pair_selection")
def test_pair_selection(entry):
    tree, rates = model(entry)
    p = mismatch_probability(tree.path_lengths(), rates)
    assert p[0, [1, 7]] == approx([entry["value"]["p_ab"], entry["value"]["p_ah"]], abs=1e-10)
    assert [LETTERS[a] + LETTERS[b] for a, b in close_pairs(p, entry["inputs"]["cap"])] == entry["value"]["pairs"]


@reference("phylogeny", "naive_quartet")
def test_inconsistent_quartet(entry):
    tree, rates = model(entry)
    sums = quartets.naive_sums(*tree.lengths[:2], rates)
    sums = {split.translate(str.maketrans("1234", "abcd")): total for split, total in sums.items()}
    assert sums == approx(entry["value"]["sums"], abs=1e-10)
    assert min(sums, key=sums.get) == entry["value"]["chosen"]


@reference("phylogeny", "nj")
def test_neighbour_joining(entry):
    splits = neighbour_joining(entry["inputs"]["D"]).splits()
    sides = ["".join(letter for bit, letter in enumerate(LETTERS) if split >> bit & 1) for split in splits]
    assert sorted(sides) == entry["value"]["splits_side_without_a"]


@reference("phylogeny", "rf")
def test_robinson_foulds(entry):
    assert robinson_foulds(ours(entry["inputs"]["t1"]), ours(entry["inputs"]["t2"])) == entry["value"]


@reference("phylogeny", "lemmas")
def test_lemmas(entry):
    tree = grow(entry["inputs"]["shape"], entry["inputs"]["n"], None)
    counts = {f"pairs_within_{cap}": pairs_within(tree.path_lengths(), cap) for cap in (2, 3, 10)}
    assert counts | {"max_disjoint_within_3": most_disjoint_pairs(tree, 3)} == entry["value"]


@reference("phylogeny", "five_taxon")
def test_five_taxa(entry):
    inputs, value = entry["inputs"], entry["value"]
    law = five_taxa.mixture_law([five_taxa.T1, five_taxa.T2], inputs["internal"], inputs["pendant"])
    ell = five_taxa.landscape(law)
    assert dict(zip(five_taxa.TOPOLOGIES, ell, strict=True)) == approx(value["ell"], abs=1e-6)
    assert five_taxa.local_maxima(ell) == value["local_maxima"]
    assert five_taxa.barrier(ell) == approx(value["barrier"], abs=1e-6)
    for sites, time in value["relaxation_time"].items():
        assert five_taxa.relaxation_time(ell, int(sites)) == approx(time, rel=1e-3)
        assert five_taxa.hitting_time(ell, int(sites)) == approx(value["hitting_time_T1_to_T2"][sites], rel=1e-3)


@reference("phylogeny", "mimic_cfn")
def test_mimic(entry):
    found, value = quartets.mimic(**entry["inputs"]), entry["value"]
    for thetas, name in zip(found, ("theta_plus", "theta_minus", "theta_on_13_24"), strict=True):
        assert thetas == approx(value[name], abs=1e-12)
    law = quartets.quartet_law("12|34", found.plus, found.minus)
    assert law == approx(quartets.quartet_law("13|24", found.single), abs=1e-12)
    for pattern in ("0000", "0101", "0011"):
        assert law[tuple(map(int, pattern))] == approx(value[f"p_{pattern}"], abs=1e-12)


@reference("phylogeny", "jc_linear_test")
def test_linear_invariant(entry):
    for topology, expected in entry["value"].items():
        law = quartets.quartet_law(topology, entry["inputs"]["theta"], states=4)
        assert quartets.linear_invariant(law) == approx(expected, abs=1e-14)


@reference("phylogeny", "real_alignment")
def test_real_alignment(entry):
    names, alignment = read_alignment(outside_data(f"phylogeny/{entry['inputs']['file']}"))
    found, value = cluster_sites(alignment), entry["value"]
    counts = [len(names), alignment.sites, len(found.pairs), found.pairs[:3].tolist(), found.agreeing.sum()]
    assert counts == [value[name] for name in ("n", "k", "pairs", "first_pairs_0_based", "sum_C")]
    assert found.z == approx(value["mixture_z"], abs=1e-4)
    for name in ("slow_weight", "agree_slow", "agree_fast", "estimated_error"):
        assert getattr(found.classes, name) == approx(value[name], abs=1e-4)
    with pytest.warns(UserWarning) as raised:
        inferred = infer_tree(alignment)
    assert "in the wrong class" in str(raised[0].message)
    assert np.bincount(inferred.fast_sites % 3).tolist() == value["fast_sites_by_codon_position"]
    assert inferred.used == "all"
