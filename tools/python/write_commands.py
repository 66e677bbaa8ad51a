#!/usr/bin/python3
"""Writes src/python/fabricsim/commands.py from the declarations of the built program's commands."""

import json
import keyword
import os
import subprocess
import textwrap
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
MODULE = ROOT / "src/python/fabricsim/commands.py"
HEADER = '''"""A function for each command.

Made by tools/python/write_commands.py from src/commands. Edit those, and make it again.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from datetime import timedelta

from .call import Path, Progress, Settings, Source, Values, call
from .result import Result
'''
# By the placeholder of an option's value, or the name of a positional argument.
TYPES = {"N": "int", "LIST": "Values", "TIME": "str | timedelta", "FILE": "Path", "FOLDER": "Path",
         "LOG": "Path", "KEY=VALUE": "Settings", "SHARE": "str | float", "USD": "str | float",
         "KEY": "str | Sequence[str]", "KEY=VALUES": "Mapping[str, Values]",
         "JOB": "Source", "CLUSTER": "Source", "GPU": "Source", "SHARD": "Source"}

Option = dict[str, Any]


def identifier(name: str) -> str:
    word = "settings" if name == "--set" else name.lstrip("-").lower().replace("-", "_")
    return word + "_" if keyword.iskeyword(word) else word


def parameter(option: Option) -> str:
    name, kind = identifier(option["name"]), TYPES.get(option["value"] or option["name"], "str")
    if option["name"].startswith("-") and not option["value"]:
        return f"{name}: bool = False"
    if not option["name"].startswith("-") and option["repeats"]:
        return f"*{name}: {kind} | Sequence[{kind}]"
    return f"{name}: {kind}" if option["required"] else f"{name}: {kind} | None = None"


def filled(start: str, items: list[str], end: str) -> str:
    """The items on as few lines as hold them, each line after the first under the first item."""
    text = ", ".join(item.replace(" ", "\0") for item in items) + end.replace(" ", "\0")
    lines = textwrap.wrap(text, 120, initial_indent=start, subsequent_indent=" " * len(start), break_on_hyphens=False)
    return "\n".join(lines).replace("\0", " ")


def function(command: dict[str, Any]) -> str:
    options = [option for option in command["options"] if option["name"] != "--csv"]  # to_frame() stands for it
    sources = [option for option in options if not option["name"].startswith("-")]
    leading = sources + [option for option in options if option["name"] == "--set"]
    keywords = [option for option in options if option not in leading]
    star = [] if any(option["repeats"] for option in sources) else ["*"]
    parameters = [*map(parameter, leading), *star, *map(parameter, keywords), "progress: Progress = True"]
    helps = [textwrap.fill(f"{identifier(option['name'])}: {option['help']}", 120, initial_indent=" " * 4,
                           subsequent_indent=" " * 8) for option in leading + keywords]

    def by_name(attaches: bool) -> str:
        named = [option["name"] for option in options if option not in sources and option["attaches"] == attaches]
        return filled(" " * 8 + "{", [f'"{name}": {identifier(name)}' for name in named], "},")

    summary = command["summary"] + ("" if command["summary"].endswith("?") else ".")
    docstring = "\n".join([f'    """{summary}', "", *helps]).replace("\\", "\\\\")
    return "\n".join([
        filled(f"def {identifier(command['name'])}(", parameters, ") -> Result:"), docstring, '    """',
        "    return call(",
        f'        "{command["name"]}", [{", ".join(identifier(option["name"]) for option in sources)}],',
        by_name(False), by_name(True), "        progress)"])


def module_text() -> str:
    program = os.environ.get("FABRICSIM_PROGRAM", ROOT / "build/fabricsim")
    reply = subprocess.run([program, "worker"], input=b'{"words": ["describe"]}\n', capture_output=True, check=True)
    commands = json.loads(reply.stdout)["result"]["json"]["commands"]
    names = filled("__all__ = [", [f'"{identifier(command["name"])}"' for command in commands], "]")
    return "\n\n\n".join([f"{HEADER}\n{names}", *map(function, commands)]) + "\n"


if __name__ == "__main__":
    MODULE.write_text(module_text())
