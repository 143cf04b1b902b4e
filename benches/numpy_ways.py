"""Chains in NumPy, twice: as a careful user computes them today, and slowly with no subtraction."""

from collections.abc import Callable
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.sparse.linalg import eigsh

Array = NDArray[np.float64]
OCTAVES = 36


def transition_matrix(potential: Array, beta: float, xi: float) -> Array:
    """P of fixed-share learning, which at ξ = 0 is log-linear."""
    size, index = potential.size, np.arange(potential.size).reshape(potential.shape)
    matrix = np.zeros((size, size))
    for player, count in enumerate(potential.shape):
        for line in np.moveaxis(index, player, -1).reshape(-1, count):
            weight = np.exp(beta * (potential.flat[line] - potential.flat[line].max()))
            matrix[np.ix_(line, line)] += (xi / count + (1 - xi) * weight / weight.sum()) / potential.ndim
    return matrix


def mixing_time(power: Callable[[int], Array], law: Array) -> float:
    """By bisection on the powers P^(2^k), dropping the starts that have mixed."""

    def unmixed(rows: Array) -> NDArray[np.bool_]:
        return np.asarray(np.abs(rows - law).sum(1) > 0.5)

    top = next((octave for octave in range(49) if not unmixed(power(octave)).any()), 49)
    steps, rows = 0, np.eye(len(law))
    for octave in reversed(range(top)):
        later = rows @ power(octave)
        if (slow := unmixed(later)).any():
            steps, rows = steps + 2**octave, later[slow]
    return steps + 1


class Usual:
    """LAPACK and repeated squaring. The stationary law is kept for the jobs that need it."""

    def __init__(self, matrix: Array, potential: Array) -> None:
        self.matrix, self.phi, self.powers = matrix, potential.ravel(), [matrix]

    def square(self, power: Array) -> Array:
        return power @ power

    def power(self, octave: int) -> Array:
        while len(self.powers) <= octave:
            self.powers.append(self.square(self.powers[-1]))
        return self.powers[octave]

    def stationary(self) -> Array:
        system = np.eye(len(self.matrix)) - self.matrix.T
        system[0] = 1
        return np.asarray(np.linalg.solve(system, np.eye(len(system), 1)).ravel(), float)

    @cached_property
    def law(self) -> Array:
        return np.maximum(self.stationary(), 1e-300)

    def gap_pp_star(self) -> float:
        scaled = np.sqrt(self.law)[:, None] * self.matrix / np.sqrt(self.law)
        return float(1 - np.linalg.eigvalsh(scaled @ scaled.T)[-2])

    def hitting_time(self) -> float:
        rest = self.phi < self.phi.max()
        system = np.eye(rest.sum()) - self.matrix[np.ix_(rest, rest)]
        return float(np.linalg.solve(system, np.ones(rest.sum())).sum() / len(rest))

    def curve(self) -> Array:
        """Expected potential from the uniform start at t = 1, 2, 4, …"""
        power, values = self.matrix, []
        for octave in range(OCTAVES + 1):
            power = self.square(power) if octave else power
            values.append(power.mean(0) @ self.phi)
        return np.array(values)

    def mixing_time(self) -> float:
        return mixing_time(self.power, self.law)


def green(rates: Array, leak: Array) -> Array:
    """The inverse of diag(row sums + leak) - rates, from sums of non-negative products alone."""
    if len(leak) == 1:
        return 1 / leak[:, None]
    half = len(leak) // 2
    first = green(rates[:half, :half], leak[:half] + rates[:half, half:].sum(1))
    exits, entries = first @ rates[:half, half:], rates[half:, :half] @ first
    second = green(rates[half:, half:] + rates[half:, :half] @ exits, leak[half:] + entries @ leak[:half])
    through = exits @ second
    return np.block([[first + through @ entries, through], [second @ entries, second]])


def visits(matrix: Array, inside: NDArray[np.bool_]) -> Array:
    """The mean visits to each state before the set is left, and zero outside it."""
    result = np.zeros_like(matrix)
    result[np.ix_(inside, inside)] = green(matrix[np.ix_(inside, inside)], matrix[np.ix_(inside, ~inside)].sum(1))
    return result


class Careful(Usual):
    """The reference for both sides' errors. It is right while nothing underflows."""

    def square(self, power: Array) -> Array:
        power = power @ power
        return np.asarray(power / power.sum(1, keepdims=True))

    def stationary(self) -> Array:
        law = self.matrix[0] @ visits(self.matrix, np.arange(len(self.matrix)) > 0)
        law[0] = 1
        return np.asarray(law / law.sum())

    def gap_pp_star(self) -> float:
        root, size = np.sqrt(self.law), len(self.law)
        both_ways = self.matrix @ (self.matrix.T * self.law / self.law[:, None])
        inverse = root[:, None] * visits(both_ways, np.arange(size) != self.law.argmax()) / root
        inverse -= np.outer(root, root @ inverse)
        inverse -= np.outer(inverse @ root, root)
        return float(1 / eigsh(inverse, 1, return_eigenvectors=False)[0])

    def hitting_time(self) -> float:
        return float(visits(self.matrix, self.phi < self.phi.max()).sum() / len(self.phi))

    def curve(self) -> Array:
        return np.array([self.power(octave).mean(0) @ self.phi for octave in range(OCTAVES + 1)])
