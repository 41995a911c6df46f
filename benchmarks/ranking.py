"""The certified solver beside igraph's exact feedback arc set, run on each strongly connected component.

Both start from the table of wins. igraph is stopped once it is far behind, and its time is then a lower bound.
"""

import multiprocessing
from pathlib import Path

import numpy as np
import psutil
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components
from timing import Speed, cpu_seconds

from nstar.ranking import Mallows, Profile, kemeny, noisy_tournament, pair_bound, rank
from nstar.readers.ballots import read_ballots

ROOT = Path(__file__).parent.parent
OPEN = {"mallows_n200_r5_b0.03.soc", "00011-00000002.soc"}
SEED = 2028


def igraph_excess(wins):
    import igraph

    margins, total = np.maximum(wins - wins.T, 0), 0
    _, labels = connected_components(csr_array(margins), connection="strong")
    for label in np.flatnonzero(np.bincount(labels) > 1):
        items = np.flatnonzero(labels == label)
        table = margins[np.ix_(items, items)]
        weights = table[table > 0]
        graph = igraph.Graph(len(items), np.argwhere(table).tolist(), directed=True)
        total += weights[graph.feedback_arc_set(weights.tolist(), method="ip")].sum()
    return total


def time_igraph(wins, patience):
    """Its CPU time and excess; the excess is None if it was stopped."""

    def child():
        first = cpu_seconds(lambda: igraph_excess(wins), repeats=1, warm_up=False)
        sender.send(first if first[0] > 0.1 else cpu_seconds(lambda: igraph_excess(wins), warm_up=False))

    receiver, sender = multiprocessing.Pipe(duplex=False)
    process = multiprocessing.get_context("fork").Process(target=child)
    process.start()
    # A CPU timer in the child would coarsen its clock to the kernel's tick.
    while not receiver.poll(0.02) and psutil.Process(process.pid).cpu_times().user < patience:
        assert process.is_alive() or receiver.poll()
    result = receiver.recv() if receiver.poll() else (patience, None)
    process.kill()
    process.join()
    return result


def fresh_tables(rng):
    for n, r, beta in [
        (15, 7, 0.05),
        (35, 9, 0.03),
        (70, 4, 0.05),
        (80, 7, 0.1),
        (120, 6, 0.07),
        (150, 15, 0.1),
        (250, 3, 0.25),
        (400, 8, 0.1),
        (700, 51, 0.3),
        (1500, 7, 0.2),
    ]:
        orders = Mallows(rng.permutation(n), beta).sample(r, rng)
        yield f"Mallows, n = {n}, r = {r}, beta = {beta}", Profile.from_orders(orders).wins()
    for n, p in [(18, 0.35), (40, 0.12), (70, 0.06)]:
        yield f"tournament, n = {n}, p = {p}", noisy_tournament(rng.permutation(n), p, rng).astype(int)
    for n, r, seen in [(60, 40, 6), (200, 80, 4)]:
        orders = Mallows(rng.permutation(n), 3 / n).sample(r, rng)
        ballots = [order[np.sort(rng.choice(n, seen, replace=False))].tolist() for order in orders]
        yield f"{r} ballots of {seen} among {n} items", Profile.from_ballots(ballots).wins()


def beside_igraph(name, wins):
    ours, found = cpu_seconds(lambda: kemeny(wins), repeats=2, warm_up=False)
    theirs, excess = time_igraph(wins, patience=max(1.0, 12 * ours))
    assert found.certified and excess in (None, found.score - pair_bound(wins))
    peer = "igraph" if excess is not None else "igraph, stopped"
    goal = 10 if theirs > 0.2 else None
    return Speed(f"Kemeny: {name}", ours, peer, theirs, goal, limit=theirs + 0.01)


def measure():
    small = noisy_tournament(np.arange(12), 0.4, 0).astype(int)
    assert kemeny(small).score == kemeny(small, max_states=0).score == igraph_excess(small)
    files = [*(ROOT / "tests/ranking/profiles").glob("*.soc"), *(ROOT.parent / "shared/specs/ranking/data").glob("0*")]
    profiles = {file.name: read_ballots(file) for file in sorted(files) if file.name not in OPEN}
    rank([[0, 1, 2], [1, 2, 0], [2, 0, 1]])
    slowest = max(
        cpu_seconds(lambda each=each, unranked=unranked: rank(each, unranked), repeats=1, warm_up=False)[0]
        for each in profiles.values()
        for unranked in (["ignore"] if each.orders() is not None else ["ignore", "bottom"])
    )
    yield Speed(f"Kemeny: the slowest of {len(profiles)} reference files", slowest, limit=1)
    for name, profile in profiles.items():
        yield beside_igraph(name, profile.wins())
    for name, wins in fresh_tables(np.random.default_rng(SEED)):
        yield beside_igraph(name, wins)
