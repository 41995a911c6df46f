"""Le Cam's two-point method."""

import math


def divergence_needed(success: float) -> float:
    """The least KL divergence between two data sets if a test is right with this chance under both.

    By data processing it is at least the divergence between the test's two laws, kl(q || 1 - q).
    """
    if not 0 < success < 1:
        raise ValueError(f"success must lie strictly between 0 and 1, not {success}")
    return max(2 * success - 1, 0.0) * math.log(success / (1 - success))
