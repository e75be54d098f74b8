import pytest

from tests.support.sandboxes import stored
from tools.sandbox.limits import Limits
from tools.sandbox.pool import Sandbox


@pytest.fixture(scope="session")
def unchecked_sandbox():
    """With the AST check off and small limits, so that only the guards behind it are left."""
    made = Sandbox(Limits(seconds=60, memory_mb=512, disk_mb=1, result_mb=1), check_code=False)
    yield made
    made.close()


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "conversation"


@pytest.fixture
def sales(folder):
    return stored(folder)


@pytest.fixture
def session(sandbox, folder, sales):
    return sandbox.session(folder, [sales])


@pytest.fixture
def unchecked(unchecked_sandbox, folder, sales):
    return unchecked_sandbox.session(folder, [sales])


@pytest.fixture
def new_sandbox():
    made = []

    def make(confine=True, **limits):
        made.append(Sandbox(Limits(**limits), confine=confine, check_code=False))
        return made[-1]

    yield make
    for item in made:
        item.close()
