"""The public functions: CPU time of one call, and the peak memory of a process that makes it and its input."""

import resource
import sys
from functools import partial

import numpy as np
from models import band, questionnaire
from tenfold import Cost, Growth, megabytes, watch
from timing import cpu_seconds

from nstar import ising, phylogeny, ranking
from nstar.bounds.packings import gilbert_varshamov
from nstar.bounds.second_moment import overlap_subsets
from nstar.ising.change.kliep import direct_change
from nstar.ising.change.moments import moment_test
from nstar.mcmc import diagnose
from nstar.paths import detect

SEED = 43


def spins(size, rows, seed=SEED):
    return ising.sample(band(size), rows, seed)


def counted(source, size, updates):
    model = band(size)
    return lambda: source(model, rng=SEED).advance(updates).counts()


def learned(method, size, rows):
    return partial(ising.learn, spins(size, rows), method)


def two_groups(test, size, rows, **options):
    return partial(test, spins(size, rows), spins(size, rows, SEED + 1), permutations=99, rng=SEED, **options)


def flips(spikes):
    rng = np.random.default_rng(SEED)
    times, cells = rng.uniform(0, spikes / 20, spikes), rng.integers(50, size=spikes)
    return lambda: ising.single_flips(ising.bin_spikes(times, cells, 0.02))


def orders(items, voters, beta=0.3):
    return ranking.Mallows(items, beta).sample(voters, SEED)


def tournament(items):
    return ranking.noisy_tournament(np.random.default_rng(SEED).permutation(items), 0.1, SEED)


def few_queries(items):
    wins = tournament(items)
    return partial(ranking.few_queries, items, lambda first, second: wins[first, second], 0.1, SEED)


def noisy_sort(items, method):
    truth = ranking.Simulated(np.random.default_rng(SEED).permutation(items), 0.3)
    return partial(ranking.noisy_sort, items, truth, 0.3, method=method, rng=SEED)


def simulation(leaves, sites):
    return partial(phylogeny.simulate, phylogeny.random_tree(leaves, rng=SEED), sites, phylogeny.Rates(), SEED)


def trees(leaves):
    def work():
        first, second = (phylogeny.random_tree(leaves, rng=seed) for seed in (SEED, SEED + 1))
        return phylogeny.robinson_foulds(first, second), phylogeny.to_newick(first, list(map(str, range(leaves))))

    return work


def noise(*shape):
    return np.random.default_rng(SEED).normal(size=shape)


def second_moment(changed):
    overlap = overlap_subsets(10**9, changed)
    return overlap.samples(overlap.values * 0.01, risk_sum=0.5)


# The work, its usual size, how much the job grows at ten times that, and what makes the call from a size.
CASES = [
    ("`sample`, 60 spins, {} draws", 10**5, 10, lambda n: partial(ising.sample, band(60), n, SEED)),
    ("`sample`, {} spins, 10,000 draws", 300, 10, lambda p: partial(ising.sample, band(p), 10**4, SEED)),
    ("`sample` by chains, {} spins, 2,000 draws", 100, 10, lambda p: partial(ising.sample, questionnaire(p), 2000, 1)),
    ("`run_chain`, 300 spins, {} updates", 10**7, 10, lambda n: partial(ising.run_chain, band(300), n, rng=SEED)),
    ("`record_trajectory`, 60 spins, {} updates", 10**5, 10, lambda n: partial(ising.record_trajectory, band(60), n)),
    ("`Trajectory`, 40 spins, {} updates", 10**6, 10, lambda n: counted(ising.Trajectory, 40, n)),
    ("`Trajectory`, {} spins, 300,000 updates", 200, 10, lambda p: counted(ising.Trajectory, p, 300_000)),
    ("`Restarts`, 40 spins, {} updates", 10**6, 10, lambda n: counted(ising.Restarts, 40, n)),
    ("`Restarts`, {} spins, 300,000 updates", 200, 10, lambda p: counted(ising.Restarts, p, 300_000)),
    ("`bin_spikes` and `single_flips`, {} spikes", 10**5, 10, flips),
    ("`learn` by ebic, 30 spins, {} rows", 10**4, 10, lambda n: learned("ebic", 30, n)),
    ("`learn` by ebic, {} spins, 5,000 rows", 60, 100, lambda p: learned("ebic", p, 5000)),
    ("`learn` by rise, {} spins, 5,000 rows", 60, 100, lambda p: learned("rise", p, 5000)),
    ("`learn` by logrise, {} spins, 5,000 rows", 60, 100, lambda p: learned("logrise", p, 5000)),
    ("`learn` by rple, {} spins, 5,000 rows", 60, 100, lambda p: learned("rple", p, 5000)),
    ("`learn` by ridge, {} spins, 5,000 rows", 30, 100, lambda p: learned("ridge", p, 5000)),
    ("`learn` by plain, {} spins, 5,000 rows", 30, 100, lambda p: learned("plain", p, 5000)),
    ("`learn` by joint, {} spins, 5,000 rows", 30, 100, lambda p: learned("joint", p, 5000)),
    (
        "`learn_network`, 16 spins, {} resamples",
        100,
        10,
        lambda b: partial(ising.learn_network, spins(16, 900), resamples=b),
    ),
    ("`pilot_model`, 30 spins, {} rows", 2000, 10, lambda n: partial(ising.pilot_model, spins(30, n))),
    ("`compare`, 20 spins, {} rows, 99 splits", 2000, 10, lambda n: two_groups(ising.compare, 20, n)),
    ("`compare`, {} spins, 1,000 rows, 99 splits", 10, 100, lambda p: two_groups(ising.compare, p, 1000)),
    ("`moment_test`, {} spins, 1,000 rows", 30, 100, lambda p: two_groups(moment_test, p, 1000)),
    ("`direct_change`, {} spins, 1,000 rows", 10, 100, lambda p: two_groups(direct_change, p, 1000, penalty=0.12)),
    (
        "`plan`, 8 spins, {} replicates",
        50,
        10,
        lambda r: partial(ising.plan, band(8), method="rple", replicates=r, rng=1),
    ),
    ("`Mallows.sample`, {} items, 100 ballots", 10**4, 10, lambda n: partial(orders, n, 100)),
    (
        "`rank`, {} items, 25 ballots",
        3000,
        10,
        lambda n: partial(ranking.rank, ranking.Profile.from_orders(orders(n, 25))),
    ),
    ("`rank`, 20 items, {} lists", 5000, 10, lambda r: partial(ranking.rank, orders(20, r).tolist())),
    (
        "`kemeny`, {} items",
        300,
        100,
        lambda n: partial(ranking.kemeny, ranking.Profile.from_orders(orders(n, 9)).wins()),
    ),
    ("`fit`, 14 items, generalised, {} ballots", 10**4, 10, lambda r: partial(ranking.fit, orders(14, r), True)),
    ("`distance`, {} items, 100 ballots", 10**4, 10, lambda n: partial(ranking.distance, orders(n, 100), np.arange(n))),
    ("`polish`, {} items", 300, 100, lambda n: partial(ranking.polish, tournament(n))),
    ("`windowed`, {} items, k = 6", 300, 100, lambda n: partial(ranking.windowed, tournament(n), 6)),
    ("`few_queries`, {} items", 300, 20, few_queries),
    ("`noisy_sort` by posterior, {} items", 3000, 13, lambda n: noisy_sort(n, "posterior")),
    ("`noisy_sort` by merge, {} items", 3000, 13, lambda n: noisy_sort(n, "merge")),
    ("`noisy_sort` by tree_walk, {} items", 3000, 13, lambda n: noisy_sort(n, "tree_walk")),
    ("`detect`, {} rows, 200 columns", 300, 10, lambda rows: partial(detect, noise(rows, 200), rng=SEED)),
    ("`detect`, 200 rows, {} columns", 300, 10, lambda columns: partial(detect, noise(200, columns), rng=SEED)),
    ("`simulate`, 300 leaves, {} sites", 10**5, 10, lambda sites: simulation(300, sites)),
    (
        "`infer_tree`, {} leaves, 3,000 sites",
        300,
        100,
        lambda n: partial(phylogeny.infer_tree, simulation(n, 3000)()[0]),
    ),
    ("`infer_tree`, 100 leaves, {} sites", 10**5, 10, lambda k: partial(phylogeny.infer_tree, simulation(100, k)()[0])),
    ("`random_tree`, `robinson_foulds`, `to_newick`, {} leaves", 1000, 10, trees),
    (
        "`diagnose`, 4 chains, {} draws",
        50_000,
        10,
        lambda n: partial(lambda draws: diagnose(draws).checks, noise(4, n)),
    ),
    (
        "`diagnose`, {} chains, 5,000 draws",
        20,
        10,
        lambda k: partial(lambda draws: diagnose(draws).checks, noise(k, 5000)),
    ),
    ("second-moment bound, {} of 1e9 units", 10**5, 10, lambda changed: partial(second_moment, changed)),
    ("`gilbert_varshamov`, {} letters", 1000, 100, lambda length: partial(gilbert_varshamov, length)),
]


def measure():
    for case, (work, size, needs, call) in enumerate(CASES):
        # Compiling here keeps it out of the other process's peak.
        call(size)()
        printed = list(map(float, watch([__file__, case])[1]))
        yield Growth(work, size, needs, Cost(*printed[:2]), Cost(*printed[2:]))


if __name__ == "__main__":
    _, usual, _, call = CASES[int(sys.argv[1])]
    for size in (usual, 10 * usual):
        seconds, _ = cpu_seconds(call(size), repeats=1, warm_up=size == usual)
        print(seconds, megabytes(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss))
