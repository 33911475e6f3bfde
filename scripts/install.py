"""Makes .venv from the pinned versions, with the extras named, unless it is there already."""

import hashlib
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def run(command: list[str | Path], advice: str) -> None:
    # Standard output is kept for the results of the command that follows.
    if subprocess.run(command, cwd=ROOT, stdout=sys.stderr, check=False).returncode:
        sys.exit(advice)


def main(extras: list[str]) -> None:
    pins = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt"))
    version = hashlib.sha256(pins + bytes(ROOT)).hexdigest()[:12]
    stamps = [VENV / f".installed-{version}-{part}" for part in ("base", *extras)]
    if PYTHON.exists() and all(stamp.exists() for stamp in stamps):
        return
    print(f"Installing into {VENV}. This happens once.", file=sys.stderr)
    if not (PYTHON.exists() and any(VENV.glob(".installed-*"))):
        run(
            [sys.executable, "-m", "venv", VENV],
            "Python could not make a virtual environment. On Debian or Ubuntu, install python3-venv.",
        )
    target = f".[{','.join(extras)}]" if extras else "."
    run(
        [
            PYTHON,
            "-m",
            "pip",
            "install",
            "-q",
            "--disable-pip-version-check",
            "-c",
            "constraints.txt",
            "-e",
            target,
        ],
        "The install failed. It needs the network the first time; pip's reason is above.",
    )
    for stamp in stamps:
        stamp.touch()


if __name__ == "__main__":
    main(sys.argv[1:])
