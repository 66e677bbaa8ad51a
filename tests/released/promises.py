#!/usr/bin/python3
"""Holds a build to what each release promised: its commands still run and print every key, and its files open whole.

    promises.py PROGRAM                    check every release
    promises.py PROGRAM --record FOLDER    with the release's own program: write its files and keys

A release's folder has `stored.sh`, which writes the files that a user would keep, and `commands.txt`.
"""

import argparse
import json
import os
import shlex
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

# Which keys these hold depends on the answer, and a better answer may differ.
OPEN_MAPPINGS = {"assumed", "breakdown_s", "library", "links", "replanned_training", "training"}


def run(program: Path, folder: Path, arguments: list[str]) -> "subprocess.CompletedProcess[str]":
    return subprocess.run([program, *arguments], cwd=folder, capture_output=True, text=True, timeout=600, check=False)


def keys_of(value: Any, prefix: str = "") -> Iterator[str]:
    if isinstance(value, list):
        for item in value:
            yield from keys_of(item, prefix)
    elif isinstance(value, dict):
        for key, inner in value.items():
            yield prefix + key
            if key not in OPEN_MAPPINGS:
                yield from keys_of(inner, f"{prefix}{key}.")


def answers(program: Path, folder: Path) -> Iterator[tuple[str, set[str], str]]:
    """Each command, its exit status and keys, and what it complained of."""
    for command in (folder / "commands.txt").read_text().splitlines():
        done = run(program, folder, [*shlex.split(command), "--json"])
        yield command, {f"exit:{done.returncode}", *keys_of(json.loads(done.stdout or "null"))}, done.stderr


def lost_values(stored: Any, read: Any, path: str) -> Iterator[str]:
    if isinstance(stored, dict) and isinstance(read, dict):
        for key, value in stored.items():
            yield from lost_values(value, read.get(key), f"{path}.{key}")
    elif isinstance(stored, list) and isinstance(read, list) and len(stored) == len(read):
        for index, value in enumerate(stored):
            yield from lost_values(value, read[index], f"{path}.{index}")
    elif stored is not None and stored != read:
        yield f"{path} was stored as {stored}, and is read as {read}"


def faults(program: Path, folder: Path) -> Iterator[str]:
    promised = json.loads((folder / "keys.json").read_text())
    for command, keys, errors in answers(program, folder):
        if missing := set(promised[command].split()) - keys:
            yield f"{command}: lacks {' '.join(sorted(missing))[:400]}\n{errors}"
    for file in sorted(folder.glob("shown-*.yaml")):
        shown = run(program, folder, ["show", file.name]).stdout
        yield from lost_values(yaml.safe_load(file.read_text()), yaml.safe_load(shown), file.name)
    shards = sorted(folder.glob("shard-*.json"))
    merged = json.loads(run(program, folder, ["merge", *map(str, shards), "--json"]).stdout)["results"]
    for shard in shards:
        for row in json.loads(shard.read_text())["results"]:
            if all(any(lost_values(row, candidate, "")) for candidate in merged):
                yield f"{shard.name}: merging loses {row}"


def record(program: Path, folder: Path) -> None:
    subprocess.run(["bash", "stored.sh"], cwd=folder, env={**os.environ, "FABRICSIM": str(program)}, check=True)
    keys = {command: " ".join(sorted(found)) for command, found, _ in answers(program, folder)}
    (folder / "keys.json").write_text(json.dumps(keys, indent=1) + "\n")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("program", type=Path)
    parser.add_argument("--record", type=Path, metavar="FOLDER")
    options = parser.parse_args()
    if options.record:
        record(options.program.resolve(), options.record)
        return 0
    releases = sorted(file.parent for file in Path(__file__).resolve().parent.glob("*/keys.json"))
    found = [f"{folder.name}: {fault}" for folder in releases for fault in faults(options.program.resolve(), folder)]
    print("\n".join(found) or f"Releases checked: {len(releases)}")
    return 1 if found or not releases else 0


if __name__ == "__main__":
    sys.exit(main())
