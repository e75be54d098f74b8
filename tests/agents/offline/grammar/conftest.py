from datetime import date

import pytest

from agents.offline.grammar.reader import Reader
from agents.offline.grammar.state import DataContext
from tests.support import shop
from tools.analysis.schema import Schema
from tools.analysis.wording import reading
from tools.sandbox.conventions import TABLES_FOLDER


@pytest.fixture(scope="module")
def uploaded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shop")
    return shop.upload(folder, orders=shop.orders()), folder / TABLES_FOLDER


@pytest.fixture
def read(uploaded):
    """How the last of some questions is read: the first sentence of its reading."""

    def last_reading(*questions):
        state = DataContext()
        for question in questions:
            state = Reader(*uploaded, state, date(2026, 6, 1)).read(question).state
        return reading(state.plan, Schema(state.plan, uploaded[0])).split(". ")[0].rstrip(".")

    return last_reading
