"""Glauber updates and exact draws, beside dwave-samplers."""

import numpy as np
from models import torus
from timing import Speed, cpu_seconds

from nstar.ising import Model, Trajectory, run_chain, sample

PEER = "dwave-samplers"


def dense(size):
    upper = np.triu(np.random.default_rng(0).normal(0, 0.5 / size**0.5, (size, size)), 1)
    return upper + upper.T


def as_peer_model(couplings):
    import dimod

    edges = {(int(i), int(j)): -couplings[i, j] for i, j in np.argwhere(np.triu(couplings))}
    return dimod.BinaryQuadraticModel(dict.fromkeys(range(len(couplings)), 0.0), edges, 0.0, "SPIN")


def peer_chains(model, sweeps, chains=1):
    from dwave.samplers import SimulatedAnnealingSampler

    drawn = SimulatedAnnealingSampler().sample(
        model,
        num_reads=chains,
        beta_schedule_type="custom",
        beta_schedule=[1.0],
        num_sweeps_per_beta=sweeps,
        randomize_order=True,
        proposal_acceptance_criteria="Gibbs",
        seed=1,
    )
    return as_array(drawn)


def as_array(drawn):
    return np.repeat(drawn.record.sample[:, np.argsort(list(drawn.variables))], drawn.record.num_occurrences, axis=0)


def assert_same_energy(couplings, ours, theirs):
    first, second = (((spins @ couplings) * spins).sum(axis=1) for spins in (np.array(ours), theirs))
    assert abs(first.mean() - second.mean()) < 5 * np.sqrt(first.var() / len(first) + second.var() / len(second))


def peer_chain_seconds(couplings, steps):
    """With the peer's set-up subtracted."""
    model = as_peer_model(couplings)
    return (
        cpu_seconds(lambda: peer_chains(model, steps // len(couplings)))[0]
        - cpu_seconds(lambda: peer_chains(model, 1))[0]
    )


def glauber(name, couplings, steps=30_000_000):
    model = Model(couplings)
    ends = [run_chain(model, 20 * len(couplings), rng=seed) for seed in range(200)]
    assert_same_energy(couplings, ends, peer_chains(as_peer_model(couplings), 20, 200))
    ours = cpu_seconds(lambda: run_chain(model, steps, rng=0))[0]
    work = f"{steps:.0e} Glauber updates, {name}"
    return Speed(work, ours, PEER, peer_chain_seconds(couplings, steps), goal=2)


def cold_trajectory(steps=200_000_000):
    couplings = torus(4, 4, 1.0).couplings
    ours, counts = cpu_seconds(lambda: Trajectory(Model(couplings), rng=0).advance(steps).counts())
    assert counts.total == steps
    work = f"{steps:.0e} updates of a cold 4 x 4 torus, counts kept, tables included"
    return Speed(work, ours, PEER, peer_chain_seconds(couplings, steps), goal=100)


def exact(side, draws=200_000):
    from dwave.samplers import TreeDecompositionSampler

    couplings = torus(side, side, 0.4).couplings
    model = as_peer_model(couplings)
    ours, spins = cpu_seconds(lambda: sample(Model(couplings), draws, rng=0))
    theirs, drawn = cpu_seconds(
        lambda: TreeDecompositionSampler().sample(model, num_reads=draws, beta=1.0, marginals=False)
    )
    assert_same_energy(couplings, spins, as_array(drawn))
    return Speed(f"{draws:,} exact draws, {side} x {side} torus", ours, PEER, theirs, goal=5)


def measure():
    yield glauber("4 x 4 torus", torus(4, 4, 0.4).couplings)
    yield glauber("32 x 32 torus", torus(32, 32, 0.4).couplings)
    yield glauber("100 spins, dense", dense(100))
    yield cold_trajectory()
    yield exact(4)
    yield exact(6)
