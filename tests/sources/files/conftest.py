import io
from datetime import date

import pytest

from bot.sources.files.reader import check_file


@pytest.fixture(scope="session")
def check(tmp_path_factory):
    folder = tmp_path_factory.mktemp("files")

    def run(content, name="history.csv", **options):
        path = folder / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return check_file(path, io.BytesIO(), date(2026, 9, 21), **options)

    return run


@pytest.fixture(scope="session")
def read(check):
    """A file's known values, by repo, day and column."""

    def run(*arguments, **options):
        return {
            repo.name: {
                day.isoformat(): {
                    key: cells[i] for key, cells in repo.columns.items() if cells[i] is not None
                }
                for i, day in enumerate(repo.days)
            }
            for repo in check(*arguments, **options).spool.histories()
        }

    return run
