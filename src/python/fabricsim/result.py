"""What a command returns."""

from __future__ import annotations

import html
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

from . import worker

if TYPE_CHECKING:
    import pandas

# A frame keeps the page's styles from the notebook's. The page has no script, and the sandbox allows none.
FRAME = ('<iframe title="fabricsim" sandbox="allow-same-origin" style="width:100%;height:800px;border:0" '
         'onload="this.style.height=this.contentDocument.documentElement.scrollHeight+\'px\'" srcdoc="{}"></iframe>')


def columns_of(record: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in record.items():
        if isinstance(value, list) and len(value) == 2 and "_range_" in prefix + key:
            value = {"low": value[0], "high": value[1]}
        if isinstance(value, dict):
            yield from columns_of(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


class Result(dict[str, Any]):
    """Every key of the command's `--json`. It prints as the command does, and a notebook shows its charts."""

    def __init__(self, reply: Mapping[str, Any], page_request: dict[str, Any] | None = None) -> None:
        super().__init__(reply["json"])
        self.answer: str = reply["answer"]  # in one sentence
        self.text: str = reply["text"]  # all that the command prints
        self.command: str = reply["command"]  # for a shell
        self._page: str = reply["page"]
        self._page_request = page_request

    def to_frame(self) -> pandas.DataFrame:
        """The rows and columns of `--csv`: a row for each of the `results` or `tasks`, or else one row."""
        try:
            import pandas
        except ImportError as error:
            raise ImportError("to_frame() needs pandas; install it, or read result['results']") from error
        return pandas.DataFrame([dict(columns_of(row)) for row in self.get("results", self.get("tasks", [self]))])

    def to_html(self) -> str:
        """The page of `--html`, with its charts. Empty for a command that has none."""
        if self._page_request is not None:
            reply = worker.run(self._page_request)
            if reply["text"] != self.text:
                raise RuntimeError("a file of this job has changed since it ran; run it again for its charts")
            self._page, self._page_request = reply["page"], None
        return self._page

    def _repr_html_(self) -> str | None:
        page = self.to_html()
        return FRAME.format(html.escape(page)) if page else None

    def __repr__(self) -> str:
        return self.text.rstrip("\n")
