"""Bounds and values as formulas."""

import math
import tomllib
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

import logitchain as lc

COIN, PLANTED = lc.Game([0, 1]), "fixtures/planted-4x4.json"


def test_a_formula_is_not_split_at_its_commas():
    (found,) = lc.check(COIN, beta=2, bound="min(mu_min, 1) >= 1/4", given=["reversible", "max(beta, 0) > 1"]).claims
    assert (found.id, found.rule, found.verdict) == ("bound-1", "log-linear", "violated")
    assert found.measured == pytest.approx(1 / (1 + math.exp(2)), rel=1e-12)


@pytest.mark.parametrize(
    "for_", ["t=0..10", ["t=1,5"], {"t": range(1, 11, 2)}, {"t": range(9, 0, -1)}, {"t": np.arange(9)}, {"t": 5}]
)
def test_the_worst_value_is_found_in_any_kind_of_list(for_):
    (found,) = lc.check(COIN, bound="t*(10 - t) <= most", for_=for_, let={"most": Fraction(49, 2)}).claims
    assert (found.verdict, found.where["t"], found.bound) == ("violated", 5, 24.5)


def test_named_values_are_fields_and_columns():
    (record,) = lc.analyze(COIN, beta=2, rule="log-linear", let="n=1/mu_min", only="n").rules
    assert record.n == pytest.approx(1 + math.exp(2), rel=1e-12)
    rows = lc.sweep(COIN, beta=[0, 2], let={"n": "1/mu_min"}, only="n", bound="n <= 3").rows
    assert list(rows.bound_1_verdict) == ["holds", "violated"]
    assert rows.n[1] == record.n


def test_files_and_the_library(tmp_path):
    copy = tmp_path / "copy.toml"
    copy.write_text(lc.bounds(), encoding="utf-8")
    assert "cheeger" in [bound["id"] for bound in tomllib.loads(lc.bounds())["bound"]]
    files = ["library", copy, [copy, "fixtures/my-bounds.toml"]]
    found = [lc.check(PLANTED, beta=1, bounds=file, claim="cheeger").claims[0] for file in files]
    assert [(one.verdict, one.status) for one in found] == [("holds", "known")] + [("holds", "conjecture")] * 2
    with pytest.raises(FileNotFoundError):
        lc.check(PLANTED, bounds=Path("library"))


def test_errors_show_the_place_and_name_keywords():
    with pytest.raises(lc.InputError, match=r"bound: nothing is named `gapp`\n    gapp < 1\n    \^{4}\nhelp: .*`gap`"):
        lc.check(PLANTED, bound="gapp < 1")
    with pytest.raises(lc.LimitError, match="for_: .* the limit is 100000"):
        lc.check(PLANTED, bound="t < 1", for_={"t": range(10**15)})


def test_every_listed_quantity_can_be_named():
    listed = [one for one in lc.quantities().quantities if one.kind != "parameter"]
    calls = [f"{one.name}(1)" if len(one.arguments) else one.name for one in listed]
    claims = lc.check(PLANTED, beta=20, rule="binary", bound=[f"{call} >= -1" for call in calls]).claims
    assert set(claims.verdict) == {"holds"}
