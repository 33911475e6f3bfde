import json
import sqlite3

import aiosqlite
import pytest


@pytest.fixture
def filled(starwatch, tmp_path):
    (tmp_path / "stars.csv").write_text("repo,date,stars\na/b,2026-09-01,5\na/b,2026-09-08,12\n")
    assert starwatch("import", "stars.csv").returncode == 0


def test_a_backup_answers_as_the_database_does(starwatch, filled, monkeypatch):
    assert starwatch("backup", "copy.db").returncode == 0
    monkeypatch.setenv("STARWATCH_DATABASE", "copy.db")
    assert json.loads(starwatch("repo", "a/b", "--json").stdout)["gained_week"] == 7


@pytest.mark.parametrize(
    ("target", "advice"),
    [
        ("stars.csv", "Name a new file"),
        ("starwatch.db", "Name a new file"),
        ("no/copy.db", "Choose a folder"),
        pytest.param("x" * 300, "Choose a folder", id="cannot be looked for"),
    ],
)
def test_a_backup_overwrites_nothing_and_leaves_no_part(starwatch, filled, tmp_path, target, advice):
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    refused = starwatch("backup", target)
    assert refused.returncode != 0
    assert advice in refused.stderr
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_backup_is_as_private_as_the_database(starwatch, filled, tmp_path):
    (tmp_path / "starwatch.db").chmod(0o600)
    assert starwatch("backup", "copy.db").returncode == 0
    assert (tmp_path / "copy.db").stat().st_mode == (tmp_path / "starwatch.db").stat().st_mode


def test_a_full_disk_is_blamed_on_the_copy(starwatch, filled, monkeypatch):
    async def fetch(connection, sql, parameters, real=aiosqlite.Connection.execute_fetchall):
        if sql.startswith("VACUUM"):
            full = sqlite3.OperationalError("database or disk is full")
            full.sqlite_errorcode = sqlite3.SQLITE_FULL
            raise full
        return await real(connection, sql, parameters)

    monkeypatch.setattr(aiosqlite.Connection, "execute_fetchall", fetch)
    refused = starwatch("backup", "copy.db")
    assert refused.returncode == 1
    assert "copy.db: its disk is full" in refused.stderr


@pytest.mark.parametrize("name", ["typo.db", "x" * 300], ids=["missing", "cannot be looked for"])
def test_a_mistyped_database_path_is_not_backed_up_as_an_empty_index(starwatch, tmp_path, monkeypatch, name):
    monkeypatch.setenv("STARWATCH_DATABASE", name)
    refused = starwatch("backup", "copy.db")
    assert refused.returncode == 1
    assert "STARWATCH_DATABASE" in refused.stderr
    assert not list(tmp_path.iterdir())
