"""One table saved in many ordinary ways: each must be read the same, or be refused."""

import csv
import tempfile
from collections.abc import Callable
from pathlib import Path

import pandas as pd

from harness.generated_sales import noise
from tools.errors import CitecrewError
from tools.tables.read import read_tables

Saver = Callable[[pd.DataFrame, Path], object]
SAVERS: dict[str, Saver] = {
    "excel.csv": lambda it, to: it.to_csv(
        to, index=False, encoding="utf-8-sig", lineterminator="\r\n"
    ),
    "western.csv": lambda it, to: it.to_csv(to, index=False, encoding="cp1252"),
    "unicode.tsv": lambda it, to: it.to_csv(to, index=False, sep="\t", encoding="utf-16"),
    "quoted.csv": lambda it, to: it.to_csv(to, index=False, quoting=csv.QUOTE_ALL),
    "german.csv": lambda it, to: it.to_csv(
        to, index=False, sep=";", decimal=",", date_format="%d.%m.%Y"
    ),
    "american.csv": lambda it, to: it.to_csv(
        to, index=False, date_format="%m/%d/%Y", float_format="${:,.2f}".format
    ),
    "japanese.csv": lambda it, to: it.to_csv(to, index=False, date_format="%Y年%m月%d日"),
    "guarded.csv": lambda it, to: ('="' + it.astype(str) + '"').to_csv(
        to, index=False, quoting=csv.QUOTE_NONE
    ),
    "packed.csv.gz": lambda it, to: it.to_csv(to, index=False),
    "plain.xlsx": lambda it, to: it.to_excel(to, index=False),
    "offset.xlsx": lambda it, to: it.to_excel(to, index=False, startrow=3, startcol=2),
    "as text.xlsx": lambda it, to: it.astype(str).to_excel(to, index=False),
    "open.ods": lambda it, to: it.to_excel(to, index=False),
    "page.xls": lambda it, to: it.to_html(to, index=False, encoding="utf-8"),
    "records.json": lambda it, to: it.to_json(to, orient="records", date_format="iso"),
}


def main() -> None:
    sales = noise(rows=200).replace("Central", "Zürich")
    outcomes = dict.fromkeys(("the same", "refused", "different"), 0)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for file, save in SAVERS.items():
            save(sales, folder / file)
            try:
                read = pd.read_parquet(read_tables(folder / file, folder)[0].path(folder))
                is_same = read.astype(str).equals(sales.astype(str))
                outcome = "the same" if is_same else "different"
            except CitecrewError:
                outcome = "refused"
            outcomes[outcome] += 1
            if outcome != "the same":
                print(f"{file}: {outcome}")
    print(", ".join(f"{count} {outcome}" for outcome, count in outcomes.items()))


if __name__ == "__main__":
    main()
