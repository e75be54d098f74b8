import pytest

from tests.support.insights import examined


@pytest.fixture
def insights(tmp_path, sandbox):
    return lambda frame, focus=None: examined(frame, tmp_path, sandbox, focus)


@pytest.fixture
def findings(insights):
    return lambda frame, focus=None: [it for it in insights(frame, focus) if it.held]
