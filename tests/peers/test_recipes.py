"""The shell recipe of the docs runs as it is printed."""

import os
import re
import subprocess
from pathlib import Path

ROOT = Path(__file__).parents[2]


def run_recipe(language, script, *command):
    page = (ROOT / "docs" / "regression-tests.md").read_text()
    script.write_text(re.search(f"```{language}\n(.*?)```", page, re.DOTALL)[1])
    path = f"{Path(os.environ['LOGITCHAIN']).resolve().parent}{os.pathsep}{os.environ['PATH']}"
    return subprocess.run(command, cwd=ROOT, env={**os.environ, "PATH": path}, check=False).returncode


def test_the_shell_recipe_passes_until_the_saved_law_differs(tmp_path):
    script = tmp_path / "recipe.sh"
    assert run_recipe("sh", script, "sh", script, tmp_path) == 0
    (tmp_path / "wells.json").write_text(str([1 / 16] * 16))
    assert run_recipe("sh", script, "sh", script, tmp_path) == 1
