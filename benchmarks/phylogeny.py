"""Simulation against Seq-Gen (Debian's seq-gen, in non-free), and neighbour joining against DendroPy."""

import io
import resource
import shutil
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from timing import Speed, cpu_seconds

from nstar.phylogeny import Alignment, Rates, infer_tree, neighbour_joining, random_tree, simulate, to_newick
from nstar.phylogeny.joining import corrected_distances
from nstar.phylogeny.model import mismatch_probability
from nstar.readers.alignment import read_alignment, write_fasta

LEAVES, SITES = 256, 100_000
NAMES = [f"t{leaf}" for leaf in range(LEAVES)]


def measure():
    with tempfile.TemporaryDirectory() as folder:
        yield simulation(Path(folder))
        yield joining()
        yield from_file(Path(folder))


def simulation(folder):
    """With one rate, since Seq-Gen has no mixture of two; ours costs the same either way."""
    work = f"simulate {LEAVES} leaves x {SITES:,} sites, and write them as text"
    tree, rates, path = random_tree(LEAVES, rng=1), Rates(1, 1), folder / "simulated.fasta"

    def check():
        words = path.read_text().replace(">", " ").split()[-2 * LEAVES :]
        rows = dict(zip(words[::2], words[1::2], strict=True))
        found = Alignment.from_sequences([rows[name] for name in NAMES]).mismatches()
        assert np.abs(found - mismatch_probability(tree.path_lengths(), rates)).max() < 0.01

    ours, _ = cpu_seconds(lambda: write_fasta(path, NAMES, simulate(tree, SITES, rates, 1)[0]))
    check()
    if not shutil.which("seq-gen"):
        return Speed(f"{work} (seq-gen is not installed)", ours)
    (folder / "tree.nwk").write_text(to_newick(tree, NAMES) + "\n")
    # It writes PHYLIP: the FASTA output of version 1.3.4 fails the check above.
    command, times = ["seq-gen", "-mHKY", f"-l{SITES}", "-op", "-z1", "-q", "tree.nwk"], []
    for _ in range(3):
        with path.open("w") as file:
            start = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
            subprocess.run(command, cwd=folder, stdout=file, check=True)
            times.append(sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - start)
    check()
    return Speed(work, ours, "Seq-Gen", min(times), goal=2)


def joining():
    import dendropy

    alignment, _ = simulate(random_tree(LEAVES, rng=2), 4000, Rates(), 2)
    distances = corrected_distances(alignment.mismatches(), alignment.sites)
    rows = [["", *NAMES], *zip(NAMES, *distances.tolist(), strict=True)]
    matrix = dendropy.PhylogeneticDistanceMatrix.from_csv(io.StringIO("\n".join(",".join(map(str, r)) for r in rows)))
    ours, tree = cpu_seconds(lambda: neighbour_joining(distances))
    theirs, other = cpu_seconds(matrix.nj_tree, warm_up=False)
    same = dendropy.Tree.get(data=to_newick(tree, NAMES), schema="newick", taxon_namespace=other.taxon_namespace)
    assert dendropy.calculate.treecompare.symmetric_difference(same, other) == 0
    return Speed(f"neighbour joining, {LEAVES} leaves", ours, "DendroPy", theirs, goal=2)


def from_file(folder):
    path = folder / "mixture.fasta"
    write_fasta(path, NAMES, simulate(random_tree(LEAVES, rng=3), 10_000, Rates(), 3)[0])
    ours, found = cpu_seconds(lambda: infer_tree(read_alignment(path)[1]))
    assert found.tree.splits() == random_tree(LEAVES, rng=3).splits()
    return Speed(f"read {LEAVES} x 10,000 sites of FASTA, cluster them and build the tree", ours)
