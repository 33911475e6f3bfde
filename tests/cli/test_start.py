"""What can go wrong before a command has begun."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
INTERRUPTED_WHILE_LOADING = """
import sys

class Interrupt:
    def find_spec(self, name, *_):
        if name in ("typer", "pydantic"):
            raise KeyboardInterrupt

sys.meta_path.insert(0, Interrupt())
from bot.cli import main
main()
"""


def test_ctrl_c_while_the_libraries_load_shows_no_traceback():
    ran = subprocess.run([sys.executable, "-c", INTERRUPTED_WHILE_LOADING], capture_output=True, text=True)
    assert (ran.returncode, ran.stderr) == (130, "")


@pytest.mark.skipif(not shutil.which("sh"), reason="needs a POSIX shell")
def test_a_named_python_that_is_unusable_is_not_passed_over(tmp_path):
    scripts = shutil.copytree(ROOT / "scripts", tmp_path / "scripts")
    env = os.environ | {"PYTHON": str(tmp_path / "mistyped")}
    ran = subprocess.run(["sh", scripts / "run", "demo"], env=env, capture_output=True, text=True)
    assert ran.returncode == 78
    assert "mistyped" in ran.stderr
