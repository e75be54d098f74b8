import json
from pathlib import Path

import pytest

from harness.table_cases import faults

FILES = Path(__file__).parent / "messy"
CASES = [json.loads(line) for line in (FILES / "expected.jsonl").read_text("utf-8").splitlines()]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["why"])
def test_a_messy_file_is_read_as_its_author_meant(read, case):
    assert faults(read(FILES / case["file"]).table, case) == []
