from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def in_the_root(monkeypatch):
    """The tests name fixtures as the docs do."""
    monkeypatch.chdir(Path(__file__).parents[2])
