"""A workbench of the built program, started in a folder of its own."""

from __future__ import annotations

import http.client
import json
import os
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import urlsplit

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = os.environ.get("FABRICSIM_PROGRAM", str(ROOT / "build/fabricsim"))
SMALL_JOB = """# Two servers.
cluster: {node: dgx-h100, nodes: 2}  # as quoted
model: gpt2
training:
  global_batch: 64
  tokens: 100B
"""
Value = TypeVar("Value")


def until(condition: Callable[[], Value], patience_s: float = 120) -> Value:
    deadline = time.monotonic() + patience_s
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise AssertionError("waited in vain")
        time.sleep(0.02)
    return value


class Workbench:
    def __init__(self, *arguments: str, program: str = PROGRAM) -> None:
        self.scratch = tempfile.TemporaryDirectory()
        self.outside = Path(self.scratch.name)
        self.folder = self.outside / "work"
        self.folder.mkdir()
        (self.folder / "job.yaml").write_text(SMALL_JOB)
        self.process = subprocess.Popen([program, "ui", *(arguments or ("job.yaml", "--port", "0"))], cwd=self.folder,
                                        stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
        assert self.process.stdout
        self.address: str = self.process.stdout.readline().strip()
        self.port = urlsplit(self.address).port or 0
        self.token = self.address.partition("token=")[2]

    def close(self) -> None:
        with self.process:
            self.process.terminate()
        self.scratch.cleanup()

    def connect(self) -> http.client.HTTPConnection:
        return http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)

    def request(self, path: str, body: bytes | None = None, **headers: str) -> tuple[int, bytes]:
        connection = self.connect()
        try:
            connection.request("GET" if body is None else "POST", path, body,
                               {name.replace("_", "-"): value for name, value in headers.items()})
            response = connection.getresponse()
            return response.status, response.read()
        finally:
            connection.close()

    def run(self, *words: str, **more: Any) -> dict[str, Any]:
        """The last line of the reply: a result or an error."""
        status, body = self.request(f"/{self.token}/run", json.dumps({"words": words, **more}).encode())
        assert status == 200, body
        last: dict[str, Any] = json.loads(body.splitlines()[-1])
        return last

    def workers(self) -> list[int]:
        children = []
        for status in Path("/proc").glob("[0-9]*/stat"):
            try:
                if int(status.read_text().rpartition(")")[2].split()[1]) == self.process.pid:
                    children.append(int(status.parent.name))
            except OSError:  # it has just ended
                continue
        return children

    def command(self, *words: str) -> dict[str, Any]:
        """What the command line answers in the same folder."""
        printed = subprocess.run([PROGRAM, *words, "--json"], cwd=self.folder, capture_output=True, check=True)
        answer: dict[str, Any] = json.loads(printed.stdout)
        return answer
