"""Turns a function's arguments into the words of its command, and runs it."""

from __future__ import annotations

import json
import os
from collections.abc import Callable, Iterable, Mapping
from datetime import timedelta
from typing import Any, Union

from . import worker
from .progress import ProgressBar
from .result import Result

Path = Union[str, "os.PathLike[str]"]
Source = Union[Path, Mapping[str, Any]]  # a preset's name, a file, or what the file would hold
Settings = Mapping[str, Any]  # by dotted key, as --set takes them
Values = Union[str, Iterable[Any]]
Progress = Union[bool, Callable[[float], None]]  # whether to show a bar, or what to tell the share that is done

# What these print is a scenario, and their JSON holds more than that.
WRITERS_OF_YAML = ("fabricsim import ", "fabricsim calibrate ", "fabricsim show ")


def plain(value: Any) -> Any:
    """In the types of JSON."""
    if hasattr(value, "tolist"):  # NumPy's, pandas' and PyTorch's
        value = value.tolist()
    if isinstance(value, timedelta):
        return f"{value.total_seconds()} s"
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, Mapping):
        return {str(key): plain(inner) for key, inner in value.items()}
    if isinstance(value, Iterable) and not isinstance(value, (str, bytes)):
        return [plain(item) for item in value]
    return value


def text_of(value: Any) -> str:
    value = plain(value)
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def list_text(values: Any) -> str:
    values = plain(values)
    return ",".join(map(text_of, values)) if isinstance(values, list) else text_of(values)


def option_words(name: str, value: Any) -> list[str]:
    if value is None or value is False:
        return []
    if value is True:
        return [name]
    if name == "--set" and not isinstance(value, Mapping):
        raise TypeError(f"settings are a dict such as {{'cluster.nodes': 8}}, not {type(value).__name__}")
    if isinstance(value, Mapping):
        write = list_text if name == "--vary" else text_of
        return [word for key, inner in value.items() for word in (name, f"{key}={write(inner)}")]
    return [name, list_text(value)]


def source_words(sources: Iterable[Any], files: dict[str, str]) -> list[str]:
    """What is no name or path goes into `files`, under a name of its own."""
    words = []
    for source in sources:
        if isinstance(source, (list, tuple)):
            words += source_words(source, files)
        elif isinstance(source, Mapping):
            words.append(f"<dict {len(files) + 1}>")
            is_yaml = isinstance(source, Result) and source.command.startswith(WRITERS_OF_YAML)
            files[words[-1]] = repr(source) if is_yaml else text_of(source)
        elif source is not None:
            word = os.fspath(source)
            # So that neither an option nor a preset of the same name is meant.
            is_ambiguous = word.startswith("-") or (isinstance(source, os.PathLike) and "." not in word)
            words.append(os.path.join(".", word) if is_ambiguous else word)
    return words


def call(command: str, sources: list[Any], options: dict[str, Any], outputs: dict[str, Any],
         progress: Progress) -> Result:
    """`outputs` are the options that name a file to write."""
    files: dict[str, str] = {}
    words = [command, *source_words(sources, files)]
    words += [word for name, value in options.items() for word in option_words(name, value)]
    output_words = [word for name, value in outputs.items() for word in option_words(name, value)]
    request = {"words": words, "files": files, "folder": os.getcwd(), "page": True}
    # Charts take longer to draw than a small job to simulate, so they wait until they are shown. Not those of a
    # search, which is too long to run again.
    draws_now = "--threads" in options or outputs.get("--html") is not None or "--html" not in outputs
    bar = ProgressBar(command)
    listener = progress if callable(progress) else bar.show if progress else lambda share: None
    try:
        reply = worker.run({**request, "words": words + output_words, "page": draws_now}, listener)
    finally:
        bar.erase()
    return Result(reply, None if draws_now else request)
