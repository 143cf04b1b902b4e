"""One line that says how far a long call is, in a notebook or on a terminal."""

import shutil
import sys
import threading
from typing import Any

_is_wanted = True


def show_progress(show: bool = True) -> None:
    """Turns on or off the line of progress that a call shows after a second, in a notebook or on a terminal."""
    global _is_wanted
    _is_wanted = show


class Progress:
    """The native module makes one when a call has taken a second, and clears it at the end."""

    def __init__(self) -> None:
        # The calls of other threads would write over each other.
        is_shown = _is_wanted and threading.current_thread() is threading.main_thread()
        shell = sys.modules["IPython"].get_ipython() if is_shown and "IPython" in sys.modules else None
        self._output: Any = sys.modules["IPython.display"].DisplayHandle() if hasattr(shell, "kernel") else None
        self._on_terminal = is_shown and self._output is None and hasattr(sys.stderr, "isatty") and sys.stderr.isatty()
        self._line = ""

    def show(self, seconds: int, step: str) -> None:
        line = f"{seconds} s  {step}"
        if self._output is not None:
            (self._output.update if self._line else self._output.display)({"text/plain": line}, raw=True)
        elif self._on_terminal:
            line = line[: shutil.get_terminal_size().columns - 1]
            print(f"\r{line:{len(self._line)}}", end="", file=sys.stderr, flush=True)
        self._line = line

    def clear(self) -> None:
        if self._output is not None:
            self._output.update({"text/plain": ""}, raw=True)
        elif self._on_terminal:
            print(f"\r{'':{len(self._line)}}\r", end="", file=sys.stderr, flush=True)
