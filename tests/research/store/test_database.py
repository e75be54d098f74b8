import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from research.store.database import SCHEMA_VERSION, open_database
from research.store.schema import Row
from tools.errors import CitecrewError


def test_the_migrations_build_the_schema_that_the_code_expects(tmp_path):
    with open_database(tmp_path).connect() as connection:
        context = MigrationContext.configure(connection)
        assert context.get_current_revision() == str(SCHEMA_VERSION)
        assert compare_metadata(context, Row.metadata) == []


def test_a_store_from_a_newer_release_is_left_alone(tmp_path):
    with open_database(tmp_path).begin() as connection:
        connection.execute(sa.text("UPDATE alembic_version SET version_num = '999'"))
    with pytest.raises(CitecrewError, match="newer Citecrew"):
        open_database(tmp_path)
