"""P-values adjusted for the number of tests."""

import numpy as np

# `max` compares each statistic with the largest of its family in every permutation, so it needs more than p-values.
CORRECTIONS = ("max", "holm", "bonferroni", "bh", "none")


def adjust(p: np.ndarray, correction: str) -> np.ndarray:
    """Holm and Bonferroni bound the chance of any false finding; Benjamini-Hochberg, their expected share."""
    order, tests = np.argsort(p), len(p)
    ranked, ranks = p[order], np.arange(1, tests + 1)
    adjusted = {
        "holm": np.maximum.accumulate(ranked * ranks[::-1]),
        "bonferroni": ranked * tests,
        "bh": np.minimum.accumulate((ranked * tests / ranks)[::-1])[::-1],
        "none": ranked,
    }[correction]
    return np.minimum(adjusted, 1)[np.argsort(order)]
