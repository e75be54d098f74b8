import pytest

from harness.databases import KINDS, scratch_database


@pytest.fixture(scope="module", params=KINDS)
def shop(request, tmp_path_factory):
    with scratch_database(request.param, tmp_path_factory.mktemp("shop")) as database:
        yield database
