import re
from pathlib import Path

import scoring


def test_what_a_release_exported_stays():
    assert scoring.__all__ == ["CommitWeeks", "Facts", "Stars", "assess", "classify", "load_taxonomy"]
    assert all(callable(getattr(scoring, name)) for name in scoring.__all__)


def test_the_manuals_example_prints_what_it_says(capsys):
    page = (Path(__file__).parents[2] / "docs/architecture.md").read_text(encoding="utf-8")
    (example,) = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    exec(example, {})
    said = re.findall(r"^print.*  # (.*)$", example, re.MULTILINE)
    assert said
    assert capsys.readouterr().out.splitlines() == said
