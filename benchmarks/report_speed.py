"""Seconds from a cold `citecrew report` on 100,000 rows to its PDF. The target is 10."""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from harness.generated_sales import PLANTED, noise

COMMAND = "import sys; from ui.cli import main; sys.exit(main())"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=100_000)
    parser.add_argument("--runs", type=int, default=3)
    arguments = parser.parse_args()
    sales = noise(rows=arguments.rows)
    sales["cost"] = (sales["revenue"] * 0.5 + sales["delivery_time"] * 0.1).round()
    for plant in PLANTED.values():
        sales = plant(sales)
    seconds = []
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        sales.to_csv(folder / "sales.csv", index=False)
        for run in range(arguments.runs):
            options = ["sales.csv", "--model", "built-in", "--out", f"{run}.pdf"]
            started = time.perf_counter()
            subprocess.run(
                [sys.executable, "-c", COMMAND, "report", *options],
                cwd=folder,
                env=os.environ | {"CITECREW_HOME": str(folder / f"home{run}")},
                capture_output=True,
                check=True,
            )
            seconds.append(time.perf_counter() - started)
        size = (folder / "0.pdf").stat().st_size
    print(
        f"{arguments.rows:,} rows to a PDF of {size // 1024:,} KB: median"
        f" {statistics.median(seconds):.1f} s, slowest {max(seconds):.1f} s"
    )


if __name__ == "__main__":
    main()
