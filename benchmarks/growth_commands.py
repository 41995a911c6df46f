"""Every command as it is typed, with its files written: wall time, start-up included."""

import re
import shlex
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import yaml
from models import band, questionnaire
from scipy.signal import lfilter
from tenfold import Growth, watch

from nstar.ising import sample
from nstar.phylogeny import Rates, random_tree, simulate
from nstar.ranking import Mallows
from nstar.readers.alignment import write_fasta

SEED = 41


def answers(path, model, rows, seed=SEED):
    pd.DataFrame((sample(model, rows, seed) + 1) // 2).add_prefix("q").to_csv(path, index=False)


def edges(path, model):
    a, b = np.nonzero(np.triu(model.couplings))
    pd.DataFrame({"a": a, "b": b, "J": model.couplings[a, b]}).to_csv(path, index=False)


def groups(path, model, rows):
    answers(path, model, rows)
    answers(path.with_name("other.csv"), model, rows, SEED + 1)


def ballots(path, items, voters):
    orders = Mallows(items, 0.3).sample(voters, SEED)
    pd.DataFrame(orders).map("item {}".format).to_csv(path, index=False, header=False)


def numbers(path, rows, columns, memory=0.0):
    values = lfilter([1], [1, -memory], np.random.default_rng(SEED).normal(size=(rows, columns)), axis=0)
    np.savetxt(path, values, "%.6f", ",")


def alignment(path, leaves, sites):
    sequences, _ = simulate(random_tree(leaves, rng=SEED), sites, Rates(), SEED)
    write_fasta(path, [f"taxon{leaf}" for leaf in range(leaves)], sequences)


def config(path, points):
    experiment = {
        "name": "means",
        "study": "minimax.two_means",
        "grid": [{"mean": np.linspace(0.1, 0.5, points).tolist()}],
        "methods": [{"name": "sign", "use": "minimax.two_means"}],
        "ladder": {"from": 2, "to": 2000, "ratio": 2},
        "target": {"at_most": 0.2, "measure": "risk_sum"},
    }
    output = {"name": "means", "from": ["means"], "where": {"quantity": "n_star"}}
    path.write_text(yaml.safe_dump({"experiments": [experiment], "outputs": [output]}))


# The work, its usual size, how much the job grows at ten times that, the command, and what writes its input.
CASES = [
    ("30 items, {} rows", 5000, 10, "learn in -o out", lambda file, n: answers(file, band(30), n)),
    ("{} items, 5,000 rows", 50, 100, "learn in -o out", lambda file, p: answers(file, band(p), 5000)),
    ("16 items, {} rows each", 600, 10, "compare in other.csv -o out", lambda f, n: groups(f, questionnaire(16), n)),
    ("{} items, 600 rows each", 6, 100, "compare in other.csv -o out", lambda file, p: groups(file, band(p), 600)),
    ("{} nodes", 4, 100, "plan --couplings in --sensitivity 0.8 -o out", lambda file, p: edges(file, band(p))),
    ("60 nodes, {} rows", 10**5, 10, "sample --couplings in -n SIZE -o out.csv", lambda f, _: edges(f, band(60))),
    ("{} nodes, 10,000 rows", 300, 10, "sample --couplings in -n 1e4 -o out.csv", lambda f, p: edges(f, band(p))),
    ("degree {}", 100, 10, "bound change --nodes 1e7 --degree SIZE --changes 9 --alpha .1 --beta .2 -o out", None),
    ("20 items, {} ballots", 5000, 10, "rank in -o out", lambda file, voters: ballots(file, 20, voters)),
    ("{} items, 25 ballots", 300, 10, "rank in -o out", lambda file, items: ballots(file, items, 25)),
    ("{} rows, 300 columns", 400, 10, "path in -o out", lambda file, rows: numbers(file, rows, 300)),
    ("{} sequences, 3,000 sites", 300, 100, "tree in -o out", lambda file, leaves: alignment(file, leaves, 3000)),
    ("100 sequences, {} sites", 30_000, 10, "tree in -o out", lambda file, sites: alignment(file, 100, sites)),
    ("4 chains, {} draws", 50_000, 10, "diagnose in -o out", lambda file, draws: numbers(file, draws, 4, 0.8)),
    ("{} grid points", 30, 10, "reproduce own --configfile in --cores 1", config),
]


def cost(command, write, size):
    with tempfile.TemporaryDirectory() as folder:
        if write:
            write(Path(folder, "in"), size)
        return watch(["-m", "nstar.cli", *shlex.split(command.replace("SIZE", str(size)))], folder)[0]


def measure():
    for work, size, needs, command, write in CASES:
        # The first run compiles the kernels.
        _, usual, tenfold = (cost(command, write, each) for each in (size, size, 10 * size))
        yield Growth(f"`nstar {re.split(' in | -| own', command)[0]}`, {work}", size, needs, usual, tenfold)
