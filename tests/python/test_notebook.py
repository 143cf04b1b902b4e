"""Results in a notebook: tables, frames, Matplotlib's axes, progress, and the example."""

import math
import pickle
import re
import subprocess
from pathlib import Path

import matplotlib
import nbclient
import nbformat
import numpy as np
import pytest
from markdown_it import MarkdownIt
from matplotlib.figure import Figure

import logitchain as lc

NAMES = ["<b>&$x$", "_a|*b*"]
GAME = lc.Game([[1, 0], [0, 0.9]], actions=[NAMES, ["stag", "hare"]])
PLANTED = "fixtures/planted-4x4.json"
matplotlib.use("agg")


def drawn(result, panels=1, **options):
    figure = Figure()
    ax = result.plot(ax=figure.subplots(1, panels), **options)
    figure.draw_without_rendering()
    return ax


def run_notebook(notebook):
    nbclient.NotebookClient(notebook, timeout=600, resources={"metadata": {"path": "."}}).execute()
    return [output for cell in notebook.cells for output in cell.get("outputs", [])]


def test_a_game_and_a_result_are_tables_whose_names_stay_text():
    law = lc.stationary(GAME, beta=1000)
    for shown in GAME, law, pickle.loads(pickle.dumps(law)):
        assert "<table>" in (html := shown._repr_html_())
        assert "&lt;b&gt;&amp;" in html and "<b>" not in html and "$x$" not in html
    assert "5.07596×10⁻⁴³⁵" in law._repr_html_()
    assert lc.stationary("fixtures/planted-10x10.json")._repr_html_().count("<tr>") == 22
    ring = {"graphical": {"players": 90, "edges": [[1, 2]], "matrix": [[1, 0], [0, 1]]}}
    assert "90 players" in lc.Game.from_json(ring)._repr_html_()


def test_markdown_reads_back_as_the_names():
    tokens = MarkdownIt("commonmark").enable("table").parse(lc.stationary(GAME, beta=1).to_markdown())
    cells = [[(child.type, child.content) for child in token.children] for token in tokens if token.type == "inline"]
    assert all([("text", name)] in cells for name in NAMES)


def test_a_frame_is_indexed_by_its_labels():
    law = lc.stationary(GAME, beta=1).to_pandas()
    assert law.loc[(NAMES[0], "stag"), "stationary"] == pytest.approx(math.e / (math.e + 2 + math.exp(0.9)))
    assert lc.curve(GAME, beta=[1, 2], times=[0, 1]).to_pandas().index.names == ["beta", "rule", "t"]
    assert lc.analyze(GAME, beta=1, only="gap").to_pandas().index.name == "rule"
    assert lc.sweep(PLANTED, beta=[1, 2], rule="binary", only="gap").to_pandas().index.tolist() == [1, 2]


def test_several_games_starts_and_values_are_the_curves_alone():
    games, starts = {"mine": GAME, "flat": lc.Game(np.zeros((2, 2)))}, ["uniform", (0, 1), [0.5, 0.5, 0, 0]]
    frame = lc.curve(games, starts=starts, beta=np.array([1, 2]), times=3).to_pandas()
    alone = [lc.curve(g, start=s, beta=b, times=3).curve.tv[0] for g in games.values() for s in starts for b in (1, 2)]
    assert frame.tv.tolist() == alone
    assert frame.index.unique("start").tolist() == ["uniform", f"{NAMES[0]},hare", "law 3", "1,2"]
    assert lc.curve(PLANTED, start=["1,1", "2,2"], times=0).curve.start == ["1,1", "2,2"]
    with pytest.raises(lc.InputError):
        lc.curve(GAME, beta=[])


def test_matplotlib_gets_the_values_and_never_one_style_twice():
    result = lc.curve(GAME, beta=range(1, 6), times=range(1, 20))
    ax = drawn(result, y="tv", yscale="log", xlim=(1, None), title="$a")
    assert (ax.get_xscale(), ax.get_yscale(), ax.get_xlim()[0]) == ("log", "log", 1)
    np.testing.assert_allclose(ax.lines[0].get_xydata().T, [result.curve.t[:19], result.curve.tv[:19]], rtol=1e-12)
    result.plot(ax=ax, y="tv", yscale="log")
    assert len({(line.get_color(), line.get_linestyle()) for line in ax.lines}) == 10


def test_every_kind_of_plot_reaches_matplotlib():
    far = drawn(lc.curve(GAME, beta=2000))
    assert any(re.fullmatch("10[⁰¹²³⁴-⁹]{3}", label.get_text()) for label in far.get_xticklabels())
    assert drawn(lc.stationary(GAME, beta=1000)).images[0].get_array().shape == (2, 2)
    assert len(drawn(lc.stationary(lc.Game(np.arange(8).reshape(2, 2, 2)), beta=2)).patches) == 8
    assert drawn(lc.simulate(GAME, beta=1, runs=5, steps=20)).collections
    assert drawn(lc.check(GAME, beta=1, bound="gap <= 1")).patches
    assert drawn(lc.landscape(GAME)).lines
    assert len(drawn(lc.curve(GAME, beta=1), 2, y=["tv", "optimal_mass"])) == 2
    with pytest.raises(lc.InputError, match="2 axes"):
        drawn(lc.curve(GAME, beta=1), y=["tv", "optimal_mass"])


def test_a_pdf_gives_back_its_text(tmp_path):
    with pytest.warns(lc.OptionWarning, match="font"):
        lc.stationary(GAME, beta=1).plot(tmp_path / "law.pdf", title="βξ Žofie (ж)", xlabel="鹿", size=(3.4, 3))
    text = subprocess.run(["pdftotext", tmp_path / "law.pdf", "-"], capture_output=True, text=True, check=True)
    assert text.stderr == "" and all(part in text.stdout for part in ["βξ Žofie (ж)", "鹿", *NAMES])


def test_long_work_shows_progress_and_clears_it():
    source = """
import time, logitchain as lc
from logitchain._progress import Progress
seen, show = [], Progress.show
Progress.show = lambda self, *line: seen.append(line) or show(self, *line)
def choose(u):
    while not seen:
        time.sleep(0.05)
    return u
lc.stationary(lc.Game([[1, 0], [0, 1]]), rule="custom", choose=choose, beta=1)
assert seen[0][0] >= 1
"""
    outputs = run_notebook(nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source)]))
    assert [output.data for output in outputs] == [{"text/plain": ""}]


def test_the_example_notebook_runs(tmp_path, monkeypatch):
    notebook = nbformat.read(Path("examples/curves.ipynb"), as_version=4)
    monkeypatch.chdir(tmp_path)
    kinds = {kind for output in run_notebook(notebook) for kind in output.get("data", ())}
    assert {"text/html", "image/svg+xml", "image/png"} <= kinds
    assert Path("mixing.pdf").read_bytes().startswith(b"%PDF") and "10^{400}" in Path("late.tex").read_text()
