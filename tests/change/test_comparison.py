import itertools

import numpy as np
import pytest
from scipy.stats import binom, binomtest, false_discovery_control, fisher_exact
from support import assert_follows

from nstar.errors import InputError
from nstar.ising import Counts, compare, learn, sample
from nstar.ising.change.corrections import adjust
from nstar.ising.change.prevalence import prevalence_tests
from nstar.ising.change.splits import Pool
from nstar.studies.change.ring import ring

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def rejections(second, sizes, runs, paired=False, **options):
    rng, count = np.random.default_rng(1), 0
    for _ in range(runs):
        one, two = sample(ring(), sizes[0], rng), sample(second, sizes[1], rng)
        if paired:
            two = np.where(rng.random((len(two), 1)) < 0.7, one, two)
        count += compare(one, two, permutations=19, paired=paired, rng=rng, cores=1, **options).p_value <= 0.05
    return count


@pytest.mark.parametrize(
    ("field", "sizes", "paired"),
    [(0, (200, 200), False), (0, (100, 3000), False), (0, (200, 200), True), (0.5, (2000, 200), False)],
)
def test_the_level_holds(field, sizes, paired):
    assert rejections(ring(field=field), sizes, 120, paired) <= binom.ppf(0.999, 120, 0.05)


def test_uniform_splits_would_not_hold_it_when_the_fields_differ():
    assert rejections(ring(field=0.5), (2000, 200), 30, null="distributions") > binom.ppf(0.999, 30, 0.05)


def test_a_changed_edge_is_found_although_the_fields_differ_too():
    found = compare(sample(ring(), 3000, 1), sample(ring(field=0.3, deleted=1), 3000, 2), permutations=99, rng=3)
    assert found.shifted and (found.prevalence.p_adjusted < 1e-6).all()
    assert found.pairs[found.edges.p_adjusted <= 0.05].tolist() == [[0, 1]]
    assert found.statistic > found.critical_difference and found.p_value == found.edges.p_adjusted.min()


def test_p_values_are_those_of_refitting_every_split():
    rows = sample(ring(), 10, rng=4)[:, :3]

    def gaps(chosen):
        first, second = (learn(part, "ridge").couplings for part in (rows[chosen], np.delete(rows, chosen, axis=0)))
        return np.abs(first - second)[np.triu_indices(3, 1)]

    every = np.array([gaps(list(chosen)) for chosen in itertools.combinations(range(10), 5)])
    found = compare(rows[:5], rows[5:], permutations=1999, null="distributions", rng=5)
    assert found.statistic == pytest.approx(every[0].max(), abs=1e-8)
    assert found.edges.p == pytest.approx((every >= every[0] - 1e-8).mean(axis=0), abs=0.04)
    assert found.edges.p_adjusted == pytest.approx((every.max(axis=1)[:, None] >= every[0] - 1e-8).mean(0), abs=0.04)


def test_counts_and_any_order_of_rows_give_the_same_result():
    one, two = sample(ring(), 200, 6), sample(ring(field=0.3), 150, 7)
    found = (
        compare(one, two, permutations=19, rng=8),
        compare(Counts.from_spins(one), two[::-1], permutations=19, rng=8),
    )
    assert found[0].null_statistics.tolist() == found[1].null_statistics.tolist()


def test_shifted_splits_follow_the_conditional_law():
    pool = Pool.of([[1, 1]] * 25 + [[-1, 1]] * 15, [[1, 1]] * 20 + [[-1, 1]] * 40)
    splits = pool.draw(3000, np.random.default_rng(9), np.array([0.5, 0]))
    ups = np.arange(41)
    law = binom.pmf(ups, 45, 0.5) * binom.pmf(40 - ups, 55, 0.5) * np.exp(ups)
    assert (splits.sum(axis=1) == 40).all()
    assert_follows(np.bincount(splits @ (pool.spins[:, 0] > 0), minlength=41), law / law.sum())


def test_the_shift_is_the_difference_of_the_fields():
    one, two = sample(ring(field=0.3), 20_000, 10), sample(ring(), 20_000, 11)
    for paired in (False, True):
        assert Pool.of(one, two, paired).field_shift() == pytest.approx(np.full(6, 0.3), abs=0.06)


def test_paired_splits_only_swap_a_persons_rows():
    pool = Pool.of([[1, 1], [1, -1]], [[-1, -1], [1, -1]], paired=True)
    firsts = {str(pool.groups(split)[0].spins.tolist()) for split in pool.draw(50, np.random.default_rng(12))}
    assert firsts == {"[[1, -1], [1, 1]]", "[[-1, -1], [1, -1]]"}


def test_prevalence_tests_are_fishers_and_mcnemars():
    one, two = sample(ring(), 80, 13), sample(ring(field=0.1), 80, 14)
    tables = [[[(x > 0).sum(), (x < 0).sum()] for x in pair] for pair in zip(one.T, two.T, strict=True)]
    assert prevalence_tests(Pool.of(one, two)).p == pytest.approx([fisher_exact(table).pvalue for table in tables])
    mcnemar = [binomtest((x > y).sum(), (x != y).sum()).pvalue for x, y in zip(one.T, two.T, strict=True)]
    assert prevalence_tests(Pool.of(one, two, paired=True)).p == pytest.approx(mcnemar)


def test_corrections():
    p = np.array([0.04, 0.01, 0.03, 0.5])
    assert adjust(p, "holm") == pytest.approx([0.09, 0.04, 0.09, 0.5])
    assert adjust(p, "bonferroni") == pytest.approx([0.16, 0.04, 0.12, 1])
    assert adjust(p, "bh") == pytest.approx(false_discovery_control(p))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"second": np.ones((50, 5))}, "same ones"),
        ({"second": np.zeros((50, 6))}, "-1 or \\+1"),
        ({"second": np.ones((2, 6))}, "at least 4 rows"),
        ({"second": np.ones((40, 6)), "paired": True}, "same number of rows"),
        ({"edges": [(1, 1)]}, "two different columns"),
        ({"correction": "sidak"}, "unknown correction"),
        ({"method": "magic"}, "unknown method"),
    ],
)
def test_bad_input_names_its_cause(change, cause):
    with pytest.raises(InputError, match=cause):
        compare(**{"first": sample(ring(), 50, 1), "second": sample(ring(), 50, 2)} | change)
