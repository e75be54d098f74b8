"""Small awkward files, each with its right reading."""

import argparse
import json
import tempfile
from pathlib import Path
from typing import Any

from harness.table_cases import faults
from tools.tables.read import read_tables


def cases(description: str | None, name: str) -> list[tuple[Path, dict[str, Any]]]:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--data", type=Path, required=True)
    folder = parser.parse_args().data / name
    lines = (folder / "expected.jsonl").read_text("utf-8").splitlines()
    return [(folder / case["file"], case) for case in map(json.loads, lines)]


def main() -> None:
    right, files = 0, cases(__doc__, "messy")
    with tempfile.TemporaryDirectory() as folder:
        for path, expected in files:
            if found := faults(read_tables(path, Path(folder))[0], expected):
                print(f"{path.name}: {'; '.join(found)}")
            right += not found
    print(f"messy: {right} of {len(files)} read right")


if __name__ == "__main__":
    main()
