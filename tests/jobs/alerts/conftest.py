import pytest

from tests.alerting import Rig


@pytest.fixture
def rig(ctx):
    return Rig(ctx)
