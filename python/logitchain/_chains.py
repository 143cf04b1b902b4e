"""The commands that study the chain of a rule on a game, or a matrix."""

import os
from collections.abc import Callable
from typing import Any, Literal, TypedDict, Unpack, cast

import numpy as np

from . import _core
from ._arguments import Names, Number, Numbers, State, existing, file_or_numbers, file_or_rows, flat, is_file, listed
from ._errors import InputError, LimitError
from ._formulas import Definitions, Files, Formulas, Variables, assignments, native_bounds
from ._options import LISTS, TABLES, documented, warn, warn_idle
from ._result import CurveResult, Result
from ._several import Games, Starts, named_games, named_starts, start_name
from ._subjects import Game, Matrix, Subject, as_subject

_DENSE_BYTES = 4 << 30


@documented("chain")
class Settings(TypedDict, total=False):
    """The keywords that the commands on chains share. The rules are {rules}.

    {options}
    start: "uniform" (the default), a state, an array or list that holds a law, or the `Path` of a file that does.
    target: a state or a list of states to reach, in place of the maximisers.
    digits: compute in arbitrary precision, and give this many right digits.
    method: "dense" works on the full matrix with no shortcut; the answers are the same.
    threads: all cores by default.

    `choose` may also be a function of any of u, u_now, u_max, stay and beta, which returns a log-weight for each action.

    A state is its name, such as "1,3" or ("stag", "hare"), or its indices from 0, such as (0, 2).
    In a population it is the counts, such as (8, 0), or the one action that everybody plays.
    """

    beta: Number | None
    epsilon: Number
    xi: Number
    noise_bound: Number | None
    noise: Any
    seed: int
    alpha: Number
    trial: Literal["symmetric", "uniform"]
    mutation: Number
    inertia: Number
    choose: str | Callable[..., Any]
    accept: str
    schedule: Literal["one", "round-robin", "everybody", "independent"]
    update_probability: Number
    player_weights: Numbers
    beta_factors: Numbers
    selection: Number | None
    population: int
    no_local_selection: bool
    start: Any
    target: State | list[State]
    digits: int | None
    method: Literal["auto", "dense"]
    threads: int | None


def prepare(
    subject: Subject, settings: Settings, certify: bool = False
) -> tuple[_core.Game | _core.Matrix, _core.Settings]:
    given = as_subject(subject)
    return given._native, native_settings(given, settings, certify)


def state_names(subject: Game | Matrix, states: State | list[State]) -> list[str]:
    return list(map(subject._name, [states] if isinstance(states, str | tuple) else listed(states)))


def native_settings(subject: Game | Matrix, settings: Settings, certify: bool = False) -> _core.Settings:
    plain: dict[str, Any] = dict(settings)
    for key in ("law", "certify"):
        if key in plain:
            raise TypeError(f"unexpected keyword argument '{key}'")
    if (start := plain.pop("start", None)) is not None:
        if isinstance(start, os.PathLike | list) or not isinstance(start, str | tuple) and np.ndim(start):
            plain["law"] = file_or_numbers(start)
        elif not isinstance(start, str) or start.lower() != "uniform":
            plain["start"] = subject._name(start)
    if (target := plain.get("target")) is not None:
        plain["target"] = state_names(subject, target)
    for key in TABLES:
        if (tables := plain.get(key)) is not None:
            plain[key] = existing(tables) if is_file(tables) else [flat(subject._in_order(t)) for t in tables]
    return _core.Settings(**plain, certify=certify)


@documented("chain")
def analyze(
    game: Subject,
    *,
    rule: Names = (),
    only: Names = (),
    let: Definitions = (),
    certify: bool = False,
    **settings: Unpack[Settings],
) -> Result:
    """The rules side by side: stationary summary, gaps, times, distance from log-linear, and the theorems.

    `rule` is any of {rules}; by default the first four.
    `only` names the fields to compute. `let` adds fields of your own, as in `let="relaxation=1/gap"`.
    See `Settings` for the other keywords.

    `rules` has a record for each rule: `rule`, `beta`, `expected_potential`, `mu_min`, `gap`, `gap_pp_star`,
    `log_sobolev`, `mixing_time`, `hitting_time`, `convergence_time`, `worst_convergence_time`,
    `stationary_distance_l2`, `matrix_distance_l2` and `claims`.

    `accuracy` has the `error`, `relative`, `basis` and `method` of each field. `certify` proves those errors.
    """
    values = native_bounds(let=let)
    return Result(_core.analyze(*prepare(game, settings, certify), listed(rule), listed(only), values))


def stationary(
    game: Subject,
    *,
    rule: str | None = None,
    expect: Any = None,
    rtol: Number | None = None,
    atol: Number | None = None,
    significance: float | None = None,
    certify: bool = False,
    **settings: Unpack[Settings],
) -> Result:
    """The stationary law of `rule` (log-linear by default), as `stationary`, flat and in the order of `states`.

    Under "alpha-rank", `ranking` lists each `rank`, `state` and `score`, best first.
    A reducible matrix has `None` there, and a law for each of its `classes`. See `Settings` for the keywords.

    `expect` is a law or visit counts, as an array or a file. The field `expect` then says whether it `matches`:
    within `rtol` (1e-9) and `atol` (0), or for counts by a test at this `significance` (0.001).

    `accuracy` has the `error`, `relative`, `basis` and `method` of each field. `certify` proves those errors.
    """
    if expect is None:
        warn_idle("nothing is given to expect", rtol=rtol, atol=atol, significance=significance)
    tolerances = (rtol, atol, significance)
    return Result(_core.stationary(*prepare(game, settings, certify), rule, file_or_numbers(expect), tolerances))


def curve(
    game: Games,
    *,
    rule: Names = (),
    starts: Starts | None = None,
    times: Numbers = (),
    points: int | None = None,
    laws: bool = False,
    observe: Definitions = (),
    anneal: str | None = None,
    simulate: Number | None = None,
    simulate_until: Number | None = None,
    expect: Any = None,
    rtol: Number | None = None,
    atol: Number | None = None,
    significance: float | None = None,
    certify: bool = False,
    **settings: Any,
) -> CurveResult:
    """The way to the stationary law: `curve.t`, `.expected_potential`, `.tv`, `.relative_entropy`, `.optimal_mass`.

    `times` may be as large as "1e400"; by default they are up to `points` (60) on a log grid, until the chain
    has mixed. Several rules follow each other. `laws` adds `curve.law`. `simulate` adds the mean of that many
    seeded runs, up to `simulate_until`. `expect` is a curve, as a file, a data frame or an array of values or
    of rows (t, value); it is compared as in `stationary`. With `target`, `curve.reached` is the chance of having
    been there by t. `observe` adds the means of functions of the profile, as in `{"share": "count(2)/players"}`;
    they may name `potential`, `welfare`, `utility(i)`, `action(i)` and `count(a)`. See `Settings` for the rest.

    `game` may be a list of games or a dict that names them, and `starts` a list or a dict of starts. `beta` and the
    other numbers may be lists too. There is then a curve for each combination, and each point has its `beta`, and its
    `game`, `start` and other parameters where they vary.

    `anneal` gives β at the step from t to t + 1, as a formula in `t`. There is then no stationary law, and the
    times run to 1,000 by default.

    `accuracy` has the `error`, `relative`, `basis` and `method` of each field. `certify` proves those errors.
    """
    if expect is None:
        warn_idle("nothing is given to expect", rtol=rtol, atol=atol, significance=significance)
    if simulate is None:
        warn_idle("nothing is simulated", simulate_until=simulate_until)
    if times := listed(times):
        warn_idle("the times are given", points=points)
    keywords = {
        "rule": listed(rule),
        "times": times,
        "points": points,
        "laws": laws,
        "observe": assignments(observe),
        "anneal": anneal,
        "simulate": simulate,
        "simulate_until": simulate_until,
    }
    saved = file_or_rows(expect)
    lists = {key: settings.pop(key) for key in LISTS if key in settings}
    own_starts = named_starts(settings.pop("start", None), starts)
    sources = [
        (
            name,
            start_name(subject, start_key, start),
            *prepare(subject, cast(Settings, settings | {"start": start}), certify),
        )
        for name, subject in named_games(game).items()
        for start_key, start in own_starts.items()
    ]
    return CurveResult(_core.curve(sources, lists, keywords, saved, (rtol, atol, significance)))


def passage(
    game: Subject,
    *,
    rule: str | None = None,
    avoid: State | list[State] | None = None,
    pairs: bool = False,
    certify: bool = False,
    **settings: Unpack[Settings],
) -> Result:
    """The way to `target`, which is by default the maximisers, before any state of `avoid`.

    For each of `states` there are the `probability` of that, the `mean_time` to either set, the mean `visits` until
    then from `start`, and with `avoid` the `backward_committor`. With `pairs` there is `passage_times` instead: a row
    for each start, with return times on the diagonal. See `Settings` for the other keywords.

    `accuracy` has the `error`, `relative`, `basis` and `method` of each field. `certify` proves those errors.
    """
    subject = as_subject(game)
    names = [] if avoid is None else state_names(subject, avoid)
    return Result(_core.passage(*prepare(subject, settings, certify), rule, names, pairs))


def spectrum(
    game: Subject,
    *,
    rule: str | None = None,
    count: int | None = None,
    certify: bool = False,
    **settings: Unpack[Settings],
) -> Result:
    """The `count` (10) `eigenvalues` of largest modulus, 1 first: `real`, `imaginary`, `abs_gap` and `timescale`.

    `abs_gap` is 1 - modulus, to full relative accuracy. See `Settings` for the other keywords.

    `accuracy` has the `error`, `relative`, `basis` and `method` of each field. `certify` proves those errors.
    """
    return Result(_core.spectrum(*prepare(game, settings, certify), rule, count))


def fixation(
    game: Subject,
    *,
    rule: str | None = None,
    mutant: str | int | None = None,
    resident: str | int | None = None,
    count: int = 1,
    certify: bool = False,
    **settings: Unpack[Settings],
) -> Result:
    """Whether and when `count` mutants take over a population, under the rule "fermi" (the default) or "moran".

    `invasions` has a record for each `mutant` and `resident` action, or for those given by name or by index from 0:
    the `probability` of taking over, the `mean_time` until the mutants take over or die out, and that time given
    either end, as `fixation_time` and `extinction_time`. See `Settings` for the other keywords.

    >>> game = {"population": {"size": 31, "matrix": [[2, -1], [3, 0]]}}
    >>> f"{fixation(game, beta=1, mutant=0).invasions[0].probability:.4}"
    '3.108e-15'
    """
    subject = as_subject(game)
    names = [None if action is None else subject._name(action) for action in (mutant, resident)]
    keywords = {"rule": rule, "mutant": names[0], "resident": names[1], "count": count}
    return Result(_core.fixation(*prepare(subject, settings, certify), keywords))


def matrix(
    game: Subject, *, rule: str | None = None, sparse: bool = False, log10: bool = False, **settings: Unpack[Settings]
) -> Any:
    """The transition matrix of `rule` (log-linear by default) as an array, or if `sparse` as SciPy's `csr_array`.

    An entry outside the range of a double raises `LimitError`; `log10` gives the logarithms, with -inf for
    zero. See `Settings` for the other keywords.
    """
    if sparse and log10:
        raise InputError("logarithms cannot be sparse: an entry that is left out would read as log10(1)")
    (values, columns, starts), notes = _core.matrix(*prepare(game, settings), rule, log10)
    warn(note for note in notes if " has no effect, " in note)
    states = len(starts) - 1
    if sparse:
        from scipy.sparse import csr_array

        return csr_array((values, columns, starts), shape=(states, states))
    if 8 * states**2 > _DENSE_BYTES:
        raise LimitError(f"{states}×{states} doubles are past the limit of {_DENSE_BYTES >> 30} GiB; pass sparse=True")
    dense = np.full((states, states), -np.inf) if log10 else np.zeros((states, states))
    dense[np.repeat(np.arange(states), np.diff(starts)), columns] = values
    return dense


def check(
    game: Subject,
    *,
    claim: Names = (),
    bound: Formulas = (),
    bounds: Files = (),
    given: Formulas = (),
    for_: Variables = (),
    let: Definitions = (),
    rule: Names = (),
    all: bool = False,
    certify: bool = False,
    **settings: Unpack[Settings],
) -> Result:
    """Claims and bounds: each of `claims` has an `id`, `rule`, `verdict`, `measured`, `bound`, `slack` and `reason`.

    `claim` picks by the ids that `claims()` lists. Without `beta`, a claim with a threshold on β is checked at
    that threshold. See `Settings` for the other keywords.

    In place of the paper's claims, `bound` states your own as formulas in the `quantities()`, and `bounds` reads
    them from TOML files, or from "library". `given` adds hypotheses, and `let` names values. With `for_`, as in
    `{"t": range(100)}`, a bound must hold for each value, and `where` gives the worst.

    With `certify`, each verdict is `certified`, or else undecided. The page and the plot show what is violated or
    undecided and the tightest bounds, and with `all` every verdict; `claims` always has them all.

    >>> check(Game([[1, 0], [0, 2]]), beta=4, bound="regret <= log(states)/beta").claims[0].verdict
    'holds'
    """
    claims = native_bounds(claim=claim, bound=bound, bounds=bounds, given=given, for_=for_, let=let)
    return Result(_core.check(*prepare(game, settings, certify), claims, listed(rule), all))


def compare(
    first: Subject, second: Subject, *, rule: str | None = None, certify: bool = False, **settings: Unpack[Settings]
) -> Result:
    """Two games under one rule, or two matrices: `stationary_distance_l2`, `matrix_distance_l2`, and Lemma 8.

    Both games are played at one β; by default it is Eq 6 for the first. See `Settings` for the other keywords.

    `accuracy` has the `error`, `relative`, `basis` and `method` of each field. `certify` proves those errors.
    """
    subject, native = prepare(first, settings, certify)
    return Result(_core.compare(subject, as_subject(second)._native, native, rule))


def landscape(
    game: Subject,
    *,
    rule: str | None = None,
    passages: int | None = None,
    full: bool = False,
    **settings: Unpack[Settings],
) -> Result:
    """Why a chain is slow: `wells`, `largest_barrier`, `stochastically_stable`, `least_beta` and `fastest_beta`.

    As the noise vanishes, each of `states` has its mass in the `limit`, its `stochastic_potential` and its place in
    `decay_rates`; `recurrent_classes` has the `resistances` between the classes of the chain without noise.

    The passage times are given among the best `passages` (10) wells. `full` computes every part, even one that
    takes long on a large game. See `Settings` for the other keywords.
    """
    return Result(_core.landscape(*prepare(game, settings), rule, passages, full))


def simulate(
    game: Subject,
    *,
    rule: str | None = None,
    runs: Number | None = None,
    steps: Number | None = None,
    every: Number | None = None,
    paths: int = 0,
    observe: Definitions = (),
    anneal: str | None = None,
    **settings: Unpack[Settings],
) -> Result:
    """Seeded runs of a rule: `counts` of where they ended, `visits`, and Φ over them as `curve`.

    There are `runs` (1,000) of `steps` (1,000) each, observed `every` so many steps (a hundredth of a run).
    The first `paths` of them are given in full. `observe` is as in `curve`, and adds each mean and its standard error
    to `curve`. So is `anneal`. A compact game of over 2²² profiles is played without tables, and has `ends` in place
    of `counts`, `visits` and `paths`. See `Settings` for the other keywords.
    """
    keywords: dict[str, Any] = {"rule": rule, "runs": runs, "steps": steps, "every": every, "paths": paths}
    keywords |= {"observe": assignments(observe), "anneal": anneal}
    return Result(_core.simulate(*prepare(game, settings), keywords))
