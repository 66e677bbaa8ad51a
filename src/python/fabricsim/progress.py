"""Shows how far long work has come, in a notebook or on a terminal."""

from __future__ import annotations

import sys
import time
from typing import Any

FIRST_DRAW_AFTER_S = 0.3


def is_in_notebook() -> bool:
    ipython = sys.modules.get("IPython")
    return ipython is not None and hasattr(ipython.get_ipython(), "kernel")


class ProgressBar:
    """Quick work shows nothing, and neither does a script whose errors go to a file."""

    def __init__(self, label: str) -> None:
        self.label = label
        self.first_draw = time.monotonic() + FIRST_DRAW_AFTER_S
        self.share = 0.0
        self.display: Any = None
        self.is_on_terminal = False

    def show(self, share: float) -> None:
        self.share = max(self.share, share)
        if time.monotonic() < self.first_draw:
            return
        text = f"{self.label} {self.share:4.0%}"
        if is_in_notebook():
            self.display = self.display or sys.modules["IPython.display"].display({}, raw=True, display_id=True)
            markup = f'<progress value="{self.share:.3f}"></progress> {text}'
            self.display.update({"text/html": markup, "text/plain": text}, raw=True)
        elif sys.stderr is not None and sys.stderr.isatty():
            self.is_on_terminal = True
            print(f"\r{text} [{'#' * int(24 * self.share):-<24}]", end="", file=sys.stderr, flush=True)

    def erase(self) -> None:
        if self.display:
            self.display.update({"text/plain": ""}, raw=True)
        if self.is_on_terminal:
            print("\r\033[K", end="", file=sys.stderr, flush=True)
