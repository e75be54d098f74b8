"""Real CSV files: does the first table have the rows and filled columns of the cleaned file?

The cleaned files keep rows of totals, which Citecrew sets aside on purpose, so the score is given
both as read by default and with `keep_totals`.
"""

import tempfile
from pathlib import Path

from benchmarks.messy import cases
from harness.table_cases import faults
from tools.errors import CitecrewError
from tools.tables.options import ReadOptions
from tools.tables.read import read_tables


def main() -> None:
    files = cases(__doc__, "pollock")
    for title, options in (
        ("by default", ReadOptions()),
        ("totals kept", ReadOptions(keep_totals=True)),
    ):
        right = 0
        for path, expected in files:
            with tempfile.TemporaryDirectory() as folder:
                try:
                    tables = read_tables(path, Path(folder), options={path.stem: options})
                except CitecrewError as error:
                    print(f"  {path.name}: {error}")
                    continue
            if found := faults(tables[0], expected):
                print(f"  {path.name}: {'; '.join(found)} (tables found: {len(tables)})")
            right += not found
        print(f"pollock, {title}: {right} of {len(files)} ({right / len(files):.0%})")


if __name__ == "__main__":
    main()
