"""Threads, signals, forks and clusters, and the examples of the docs."""

import doctest
import multiprocessing
import signal
import subprocess
import sys
import threading
import time

import numpy as np
import pandas as pd
import pytest

import logitchain as lc

GAME = lc.Game([[1, 0], [0, 0.5]])
ENDLESS = {
    "simulate": lambda: lc.simulate(GAME, beta=1, runs=2, steps=4e11),
    "sweep": lambda: lc.sweep(family="planted", seed="1..200000"),
    "analyze": lambda: lc.analyze(lc.generate("wells", actions=20), digits=500),
    "hunt": lambda: lc.hunt("theorem-3", budget=1e9),
}


def gap(beta):
    return lc.analyze(GAME, beta=beta, rule="log-linear", only="gap").rules[0].gap


@pytest.mark.parametrize("job", ENDLESS)
def test_another_thread_runs_during_a_call_and_its_ctrl_c_ends_the_work(job):
    # The timer is Python code, so it fires only if the call has let go of the GIL.
    timer = threading.Timer(0.3, signal.raise_signal, [signal.SIGINT])
    with pytest.raises(KeyboardInterrupt):
        timer.start()
        ENDLESS[job]()
    timer.join()
    for _ in range(300):
        before = time.process_time()
        time.sleep(0.1)
        if time.process_time() - before < 0.001:
            break
    else:
        pytest.fail("the work goes on in the background")
    assert gap(0) == pytest.approx(0.5)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks safely")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_process_computes_after_its_parent_did():
    expected = [gap(beta) for beta in range(4)]
    with multiprocessing.get_context("fork").Pool(2) as pool:
        assert pool.map_async(gap, range(4)).get(timeout=60) == expected


def test_the_dask_example_gives_the_whole_sweep(tmp_path):
    file = tmp_path / "rows.csv"
    line = [sys.executable, "examples/dask_sweep.py", "--games", "6", "--shards", "4", "--output", file]
    assert "fixed-share" in subprocess.check_output(line, text=True, timeout=300)
    whole, rows = lc.sweep(family="planted", seed=range(6), only="convergence_time").table(), pd.read_csv(file)
    assert tuple(rows.id) == whole.id
    np.testing.assert_allclose(rows.convergence_time, whole.convergence_time, rtol=1e-15)


def test_the_examples_of_the_docs_and_the_docstrings():
    pages = [f"docs/{page}.md" for page in ("python", "game-classes", "welfare")]
    outcomes = [doctest.testfile(page, module_relative=False, optionflags=doctest.ELLIPSIS) for page in pages]
    outcomes += [doctest.testmod(module) for module in (lc, lc._subjects, lc._values)]
    assert all(outcome.attempted and not outcome.failed for outcome in outcomes)
    assert all(getattr(lc, name).__doc__ for name in lc.__all__)
