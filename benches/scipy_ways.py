"""A mild chain by SciPy's sparse routines. Each job lists every routine that a user might pick."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy_ways import OCTAVES, Array
from scipy import sparse
from scipy.sparse import linalg

TOLERANCE = 1e-13
SOLVERS = (linalg.bicgstab, linalg.gmres)


def routines(dense: Array, potential: Array) -> dict[str, dict[str, Callable[[], Any]]]:
    """`[job][routine]`. The matrices are built here, outside the timing."""
    phi, size = potential.ravel(), potential.size
    forward, backward, uniform = sparse.csr_array(dense), sparse.csr_array(dense.T), np.full(size, 1 / size)
    rest = phi < phi.max()
    escaping = sparse.csr_array(np.eye(rest.sum()) - dense[np.ix_(rest, rest)])
    balance = linalg.LinearOperator((size, size), lambda law: law - backward @ law + uniform * law.sum(), dtype=float)

    def by_eigs() -> Array:
        law = linalg.eigs(backward, 1, v0=uniform, tol=TOLERANCE)[1].real.ravel()
        return np.asarray(law / law.sum())

    def by_solver(solver: Callable[..., Any]) -> Array:
        return np.asarray(solver(balance, uniform, uniform, rtol=TOLERANCE)[0])

    def hitting_time(solver: Callable[..., Any]) -> float:
        return float(solver(escaping, np.ones(rest.sum()), rtol=1e-11)[0].sum() / size)

    def gap_pp_star() -> float:
        root = np.sqrt(law := by_solver(SOLVERS[0]))
        both_ways = linalg.LinearOperator(
            (size, size), lambda x: root * (forward @ (backward @ (root * x) / law)) - root * (root @ x), dtype=float
        )
        return float(1 - linalg.eigsh(both_ways, 1, tol=TOLERANCE, return_eigenvectors=False)[0])

    def curve() -> Array:
        """Steps until the law stops changing."""
        law, steps, change, values = uniform, 0, 1.0, []
        for octave in range(OCTAVES + 1):
            while steps < 2**octave and change > TOLERANCE / 10:
                before, law, steps = law, backward @ law, steps + 1
                change = np.abs(law - before).sum() if steps % 16 == 0 else change
            values.append(law @ phi)
        return np.array(values)

    def mixing_time() -> float:
        law, laws, steps = by_solver(SOLVERS[0])[:, None], np.eye(size), 0
        while laws.size:
            laws, steps = backward @ laws, steps + 1
            if not (slow := np.abs(laws - law).sum(0) > 0.5).all():
                laws = np.ascontiguousarray(laws[:, slow])
        return steps

    return {
        "stationary": {"eigs": by_eigs} | {solver.__name__: partial(by_solver, solver) for solver in SOLVERS},
        "hitting_time": {solver.__name__: partial(hitting_time, solver) for solver in SOLVERS},
        "gap_pp_star": {"eigsh": gap_pp_star},
        "curve": {"CSR steps": curve},
        "mixing_time": {"CSR steps": mixing_time},
    }
