from functools import cache

import pytest

from scoring.topics import load_taxonomy
from tests.alerting import Rig

shared_taxonomy = cache(load_taxonomy)


@pytest.fixture(autouse=True)
def one_taxonomy(monkeypatch):
    """Reading and indexing the topic rules would be half of each test's time."""
    monkeypatch.setattr("bot.app.load_taxonomy", shared_taxonomy)


@pytest.fixture
def rig(ctx):
    return Rig(ctx)
