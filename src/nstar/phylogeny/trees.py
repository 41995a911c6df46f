"""Unrooted binary trees: random shapes, path lengths and splits."""

from dataclasses import dataclass

import numpy as np

from nstar.bits import Seed
from nstar.errors import InputError

SHAPES = ("yule", "balanced", "caterpillar")


@dataclass(frozen=True, eq=False)
class Tree:
    """Edge v joins node v to `parents[v]`, and is `lengths[v]` expected substitutions per site long.

    The n leaves are nodes 0 to n - 1. Every parent has a higher number than its children, and the last
    node, 2n - 3, has three children and no parent.
    """

    parents: np.ndarray
    lengths: np.ndarray

    def __post_init__(self) -> None:
        object.__setattr__(self, "parents", np.array(self.parents, dtype=np.int64))
        object.__setattr__(self, "lengths", np.array(self.lengths, dtype=float))
        edges = len(self.parents)
        children = [0] * self.leaves + [2] * (self.leaves - 3) + [3]
        if (self.parents <= np.arange(edges)).any() or np.bincount(self.parents).tolist() != children:
            raise InputError("parents must list a binary tree, leaves first and each node before its parent")
        if self.lengths.shape != (edges,):
            raise InputError(f"a tree with {edges} edges needs {edges} lengths, not {self.lengths.size}")

    @property
    def leaves(self) -> int:
        return (len(self.parents) + 3) // 2

    def path_lengths(self) -> np.ndarray:
        """d(a, b) for all leaves."""
        nodes = len(self.parents) + 1
        paths = np.zeros((nodes, nodes))
        for node in reversed(range(nodes - 1)):
            later = slice(node + 1, None)
            paths[node, later] = paths[later, node] = paths[self.parents[node], later] + self.lengths[node]
        return paths[: self.leaves, : self.leaves]

    def splits(self) -> set[int]:
        """For each inner edge, the side without leaf 0, as a set of bits."""
        leaves = self.leaves
        below = [1 << leaf for leaf in range(leaves)] + [0] * (leaves - 2)
        for node, parent in enumerate(self.parents.tolist()):
            below[parent] |= below[node]
        return {side ^ below[-1] if side & 1 else side for side in below[leaves:-1]}

    def paths_are_disjoint(self, pairs: np.ndarray) -> bool:
        """Whether no edge lies on the paths of two of these pairs of leaves."""
        parents, edges = self.parents.tolist(), []
        for pair in pairs.tolist():
            low, high = sorted(pair)
            while low != high:
                edges.append(low)
                low, high = sorted((parents[low], high))
        return len(edges) == len(set(edges))


def robinson_foulds(first: Tree, second: Tree) -> int:
    """The number of splits that only one of two trees on the same leaves has."""
    if first.leaves != second.leaves:
        raise InputError(f"the trees have {first.leaves} and {second.leaves} leaves")
    return len(first.splits() ^ second.splits())


def grow(shape: str, leaves: int, rng: np.random.Generator) -> Tree:
    """Edges of length 1, made by splitting a uniform leaf (yule), the oldest (balanced) or the newest (caterpillar)."""
    if shape not in SHAPES or leaves < 3:
        raise InputError(f"a tree has at least 3 leaves, and one of the shapes {', '.join(SHAPES)}")
    picks = rng.integers(np.arange(3, leaves)).tolist() if shape == "yule" else [-(shape != "balanced")] * (leaves - 3)
    above, tips, inner = [0, 0, 0, 0], [1, 2, 3], [0]
    for pick in picks:
        inner.append(tips.pop(pick))
        tips += [len(above), len(above) + 1]
        above += [inner[-1]] * 2
    order = np.array(tips + inner[::-1])
    return Tree(np.argsort(order)[np.array(above)[order[:-1]]], np.ones(len(order) - 1))


def random_tree(
    leaves: int,
    shape: str = "yule",
    lengths: tuple[float, float] = (0.05, 0.2),
    rng: Seed = None,
) -> Tree:
    """A tree of this shape with shuffled leaves, and independent edge lengths uniform on the given range."""
    rng = np.random.default_rng(rng)
    parents = grow(shape, leaves, rng).parents
    rng.shuffle(parents[:leaves])
    return Tree(parents, rng.uniform(*lengths, len(parents)))
