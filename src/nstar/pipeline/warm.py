"""Imported last by the process that jobs fork from: pays numba's first-call costs once for all of them."""

import gc

from nstar.jit import kernel


@kernel
def _nothing() -> int:
    return 0


_nothing()
# Otherwise each job's first collection would touch, and so copy, every page of its parent.
gc.freeze()
