"""Builds the wheel for pip (PEP 517): the package, with the program and its catalogs inside it.

It needs nothing but CMake and the standard library, since pip would fetch any other backend from the network.
"""

from __future__ import annotations

import base64
import hashlib
import os
import re
import subprocess
import sysconfig
import tarfile
import tempfile
import zipfile
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
VERSION = re.findall(r"project\(fabricsim VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[0]
NAME = f"fabricsim-{VERSION}"
METADATA = f"""Metadata-Version: 2.1
Name: fabricsim
Version: {VERSION}
Summary: A simulator of GPU clusters
License: Apache-2.0
Requires-Python: >=3.9
Provides-Extra: pandas
Requires-Dist: pandas; extra == "pandas"
"""


def files_under(folder: Path) -> Iterator[Path]:
    return (file for file in sorted(folder.rglob("*")) if file.is_file() and "__pycache__" not in file.parts)


def built_program(build: Path) -> bytes:
    try:
        if not (build / "CMakeCache.txt").exists():
            subprocess.run(["cmake", "-S", ROOT, "-B", build], check=True)
        cores = str(len(os.sched_getaffinity(0)))
        subprocess.run(["cmake", "--build", build, "--target", "fabricsim", "--parallel", cores], check=True)
    except (FileNotFoundError, subprocess.CalledProcessError) as error:
        raise SystemExit(f"{error}\nA build needs the Debian packages marked `run` in tools/packages.txt.") from error
    return (build / "fabricsim").read_bytes()


def record_line(name: str, content: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")
    return f"{name},sha256={digest},{len(content)}\n"


def build_wheel(wheel_directory: str, config_settings: dict[str, str] | None = None,
                metadata_directory: str | None = None) -> str:
    """The setting `build-dir` names a build tree to use, in place of a new one."""
    program = "fabricsim/bin/fabricsim"
    with tempfile.TemporaryDirectory() as scratch:
        contents = {program: built_program(Path((config_settings or {}).get("build-dir", scratch)))}
    for source, target in (("src/python/fabricsim", "fabricsim"),
                           ("topologies", "fabricsim/share/fabricsim/topologies"),
                           ("workloads", "fabricsim/share/fabricsim/workloads")):
        for file in files_under(ROOT / source):
            contents[f"{target}/{file.relative_to(ROOT / source)}"] = file.read_bytes()
    tag = "py3-none-" + re.sub(r"\W", "_", sysconfig.get_platform())
    info = f"{NAME}.dist-info"
    for name, text in (("METADATA", METADATA), ("LICENSE", (ROOT / "LICENSE").read_text()),
                       ("WHEEL", f"Wheel-Version: 1.0\nGenerator: fabricsim\nRoot-Is-Purelib: false\nTag: {tag}\n"),
                       ("entry_points.txt", "[console_scripts]\nfabricsim = fabricsim.__main__:main\n")):
        contents[f"{info}/{name}"] = text.encode()
    record = "".join(map(record_line, contents, contents.values())) + f"{info}/RECORD,,\n"
    contents[f"{info}/RECORD"] = record.encode()

    wheel = Path(wheel_directory, f"{NAME}-{tag}.whl")
    with zipfile.ZipFile(wheel, "w") as archive:
        for name, content in contents.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (0o100755 if name == program else 0o100644) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED, compresslevel=1)
    return wheel.name


def build_sdist(sdist_directory: str, config_settings: dict[str, str] | None = None) -> str:
    sdist = Path(sdist_directory, f"{NAME}.tar.gz")
    with tarfile.open(sdist, "w:gz") as archive, tempfile.NamedTemporaryFile("w") as metadata:
        print(METADATA, end="", file=metadata, flush=True)
        archive.add(metadata.name, f"{NAME}/PKG-INFO")
        for part in ("CMakeLists.txt", "LICENSE", "README.md", "pyproject.toml", "cmake", "docs", "src", "topologies",
                     "workloads", "tools/packages.txt", "tools/python"):
            archive.add(ROOT / part, f"{NAME}/{part}", filter=lambda one: None if "__pycache__" in one.name else one)
    return sdist.name
