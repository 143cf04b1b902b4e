"""Large chains for SciPy's and PyAMG's sparse solvers, and the games and matrices to try them on."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pyamg
from numpy_ways import Array
from scipy import sparse, spatial
from scipy.sparse import linalg
from scipy.special import softmax

STOP = {"rtol": 1e-13, "maxiter": 3000}
# Past this size `splu` fills in for minutes on a game.
FACTORED_PROFILES = 2**13
Ways = dict[str, Callable[[], Any]]


def potential(family: str, players: int, actions: int, seed: int) -> Array:
    """A random table, a coordination game on a random graph, or nine-place sensors. βΦ is exact in doubles."""
    generator, shape = np.random.default_rng(seed), (actions,) * players
    at = np.indices(shape, sparse=True)
    if family == "random":
        return generator.integers(0, 2**30, shape) / 2**30
    if family == "graph":
        order = generator.permutation(players)
        pairs = [(i, (i + 1) % players) for i in range(players)] + list(zip(order[::2], order[1::2], strict=False))
        return np.asarray(sum((at[i] == at[j]) * (8 + at[i]) for i, j in pairs) / 256)
    worth = generator.integers(1, 17, (5, 5)) / 256

    def is_seen(row: int, column: int) -> Any:
        return sum(abs(place // 3 * 2 - row) + abs(place % 3 * 2 - column) <= 2 for place in at) > 0

    return np.asarray(sum(worth[cell] * is_seen(*cell) for cell in np.ndindex(5, 5)))


def moves(phi: Array, beta: float, xi: float) -> Any:
    """P of fixed-share, without its diagonal."""
    index, parts = np.arange(phi.size, dtype=np.int32).reshape(phi.shape), []
    for axis, actions in enumerate(phi.shape):
        chance = ((1 - xi) * softmax(beta * phi, axis) + xi / actions) / phi.ndim
        for step in range(1, actions):
            parts.append([table.ravel() for table in (np.roll(chance, step, axis), index, np.roll(index, step, axis))])
    chances, rows, columns = map(np.concatenate, zip(*parts, strict=True))
    return sparse.csr_array((chances, (rows, columns)))


def neighbours(states: int, dimensions: int, seed: int) -> Any:
    """The walk on random points in a cube, each joined to its 15 nearest."""
    points = np.random.default_rng(seed).random((states, dimensions))
    near = spatial.KDTree(points).query(points, 16)[1][:, 1:]
    links = sparse.csr_array((np.ones(near.size), (np.repeat(np.arange(states), 15), near.ravel())), (states, states))
    links = ((links + links.T) > 0).astype(float)
    return sparse.csr_array(sparse.diags_array(1 / links.sum(axis=1)) @ links)


def laplacian(off_diagonal: Any, exits: Array) -> Any:
    matrix = sparse.csr_array(sparse.diags_array(exits) - off_diagonal)
    return sparse.csr_array((matrix.data, matrix.indices.astype(np.int32), matrix.indptr.astype(np.int32)))


def factored(matrix: Any, given: Array) -> Array:
    return np.asarray(linalg.splu(matrix.tocsc(), "MMD_AT_PLUS_A").solve(given))


def by_factors(walk: Any) -> Ways:
    """The law of a walk without a diagonal, and its mean time from the uniform start to the first state."""
    size = walk.shape[0]
    rest = laplacian(walk, np.ones(size))[1:, 1:]

    def law() -> Array:
        masses = np.append(1, factored(rest.T, walk[[0]].toarray()[0, 1:]))
        return np.asarray(masses / masses.sum())

    return {"stationary": law, "hitting_time": lambda: factored(rest, np.ones(size - 1)).sum() / size}


def linear_solvers(matrix: Any, given: Array, may_factor: bool) -> Ways:
    jacobi = sparse.diags_array(1 / matrix.diagonal())
    ways: Ways = {
        "bicgstab": lambda: linalg.bicgstab(matrix, given, M=jacobi, **STOP)[0],
        "PyAMG": lambda: pyamg.ruge_stuben_solver(matrix).solve(given, tol=STOP["rtol"], accel="gmres"),
    }
    return ways | ({"splu": partial(factored, matrix, given)} if may_factor else {})


def preconditioned(phi: Array, beta: float, xi: float) -> dict[str, Ways]:
    """`[job][routine]`. The matrices are built here, outside the timing, with every entry right to rounding."""
    step, size, may_factor = moves(phi, beta, xi), phi.size, phi.size <= FACTORED_PROFILES
    exits, rest = step.sum(axis=1), (phi < phi.max()).ravel()
    whole = laplacian(step, exits)
    times = linear_solvers(whole[rest][:, rest], np.ones(rest.sum()), may_factor)
    jobs: dict[str, Ways] = {}
    if xi == 0:
        symmetric, root = laplacian((step * step.T).sqrt(), exits), np.sqrt(softmax(beta * phi).ravel())
        inside, guess = symmetric[rest][:, rest], np.random.default_rng(0).random((size, 1))
        jacobi, whole_jacobi = (sparse.diags_array(1 / matrix.diagonal()) for matrix in (inside, symmetric))
        times["cg"] = lambda: linalg.cg(inside, root[rest], M=jacobi, **STOP)[0] / root[rest]
        lobpcg = partial(linalg.lobpcg, M=whole_jacobi, Y=root[:, None], tol=1e-10, maxiter=600, largest=False)
        jobs["gap"] = {"lobpcg": lambda: lobpcg(symmetric, guess.copy())[0].min()}
    else:
        others = np.arange(size) != (best := phi.argmax())
        visits = linear_solvers(
            sparse.csr_array(whole[others][:, others].T), step[[best]].toarray()[0, others], may_factor
        )

        def law(solve: Callable[[], Array]) -> Array:
            masses = np.insert(solve(), best, 1)
            return np.asarray(masses / masses.sum())

        jobs["stationary"] = {name: partial(law, solve) for name, solve in visits.items()}

    def mean(solve: Callable[[], Array]) -> float:
        return float(solve().sum() / size)

    return jobs | {"hitting_time": {name: partial(mean, solve) for name, solve in times.items()}}
