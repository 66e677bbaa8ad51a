"""Runs requests in `fabricsim worker` processes, whose protocol is in src/cli/worker.hpp.

SimGrid aborts on what it dislikes and exports MPI's symbols, so it is never loaded into the interpreter.
"""

from __future__ import annotations

import atexit
import contextlib
import json
import os
import shutil
import subprocess
import tempfile
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any


class InputError(ValueError):
    """Bad input, with the program's message. `key`, `file` and `line` say where, as far as that is known."""

    key = ""
    file = ""
    line = 0


class SimulationWarning(UserWarning):
    """What the program would have printed as a warning."""


def find_program() -> str:
    if chosen := os.environ.get("FABRICSIM_PROGRAM"):
        return chosen
    package = Path(__file__).resolve().parent
    # In a wheel, in a prefix that holds lib/python3/dist-packages, and in the checkout.
    for place in ("bin", "../../../../bin", "../../../build"):
        if program := shutil.which("fabricsim", path=package / place):
            return program
    raise RuntimeError("the fabricsim program is not beside this package; install the package with pip, build the "
                       "checkout with tools/run, or name the program in FABRICSIM_PROGRAM")


def chosen_installation() -> tuple[str | None, str | None]:
    return os.environ.get("FABRICSIM_PROGRAM"), os.environ.get("FABRICSIM_DATA")


class Worker:
    def __init__(self) -> None:
        self.installation = chosen_installation()
        self.errors = tempfile.TemporaryFile()
        # In a session of its own, Ctrl-C reaches only the interpreter, which ends just the worker that it waits for.
        self.process = subprocess.Popen([find_program(), "worker"], stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                                        stderr=self.errors, start_new_session=True)

    def ask(self, request: dict[str, Any], on_progress: Callable[[float], None]) -> list[dict[str, Any]]:
        """The lines of the reply but for its progress. The last is the result or the error."""
        assert self.process.stdin and self.process.stdout
        with contextlib.suppress(BrokenPipeError):  # what it printed as it ended says more
            self.process.stdin.write(json.dumps(request).encode() + b"\n")
            self.process.stdin.flush()
        lines = []
        for text in self.process.stdout:
            if not text.endswith(b"\n"):
                break
            line = json.loads(text)
            if "progress" in line:
                on_progress(line["progress"])
                continue
            lines.append(line)
            if "result" in line or "error" in line:
                return lines
        status = self.process.wait()
        self.errors.seek(0)
        last_words = self.errors.read()[-2000:].decode(errors="replace")
        raise RuntimeError(f"the simulator ended without an answer (status {status})\n{last_words}".strip())

    def close(self) -> None:
        self.process.terminate()  # at once, but for removing a file that is half written
        with contextlib.suppress(BrokenPipeError), self.process, self.errors:
            pass


# Each thread that asks takes one. A list's pop and append need no lock.
idle: list[Worker] = []


def take_worker() -> Worker:
    while True:
        try:
            worker = idle.pop()
        except IndexError:
            return Worker()
        if worker.process.poll() is None and worker.installation == chosen_installation():
            return worker
        worker.close()


@atexit.register
def close_idle_workers() -> None:
    """After a fork this closes only the child's ends of the pipes: Popen signals no process that is not its child."""
    while idle:
        idle.pop().close()


os.register_at_fork(after_in_child=close_idle_workers)


def run(request: dict[str, Any], on_progress: Callable[[float], None] = lambda share: None) -> dict[str, Any]:
    """The worker's `result`. Whatever interrupts the wait also stops the work."""
    worker = take_worker()
    try:
        *notes, last = worker.ask(request, on_progress)
    except BaseException:
        worker.close()
        raise
    idle.append(worker)
    for note in notes:
        if "warning" in note:
            warnings.warn(note["warning"], SimulationWarning, stacklevel=4)
    if "result" in last:
        result: dict[str, Any] = last["result"]
        return result
    found = last["error"]
    if not found.get("is_input"):
        raise RuntimeError(found["message"])
    if found["file"] in request.get("files", {}):  # the user wrote no such file, and its lines mean nothing
        found.update(file="", line=0, message=": ".join(filter(None, (found["key"], found["problem"]))))
    error = InputError(found["message"])
    error.key, error.file, error.line = found["key"], found["file"], found["line"]
    raise error
