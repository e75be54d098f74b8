"""A Jupyter notebook of the questions, the code that worked and its outputs."""

import base64
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import Any

import nbformat
import pandas as pd
import pyarrow.parquet
from nbformat import v4

from research.exports.material import Files, Material, results_of
from research.report import Report
from research.report.markdown import escape, render_prose
from research.report.numbering import EvidenceIndex
from tools.evidence import Computation
from tools.sandbox import conventions
from tools.sandbox.limits import fits_pandas
from tools.sandbox.names import names_in

Node = Any
"""A cell or an output, which nbformat leaves untyped."""

SHOWN_ROWS = 60
KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
PLOTLY = "application/vnd.plotly.v1+json"


def notebook_files(material: Material, stem: str) -> Files:
    writer = _Writer(material, f"{stem}-data")
    body = [cell for report in material.reports for cell in writer.answer(report)]
    cells = [*writer.opening(), *body]
    for count, cell in enumerate((cell for cell in cells if cell.cell_type == "code"), start=1):
        cell.execution_count = count
    notebook = v4.new_notebook(cells=cells, metadata={"kernelspec": KERNEL})
    return {f"{stem}.ipynb": nbformat.writes(notebook).encode(), **writer.data}


class _Writer:
    def __init__(self, material: Material, folder: str) -> None:
        self.data: Files = {}
        self._material, self._folder = material, folder
        self._reads: dict[str, str] = {}
        """The expression that loads each table, by hash."""
        self._holders: dict[str, str] = {}
        """The key of the computation that last set each variable."""
        self._needed = {"pd", "np"}

    def opening(self) -> Iterator[Node]:
        """Call last, when it is known what the cells use."""
        beside = f" Keep the folder {escape(self._folder)} beside it." if self.data else ""
        yield _words(
            f"# {escape(self._material.title)}\n\nRun this notebook from top to bottom.{beside}"
            " Its code runs here with your own rights, outside Citecrew's sandbox."
        )
        names = [name for name in conventions.LIBRARIES if name in self._needed]
        yield v4.new_code_cell("\n".join(map(conventions.import_line, names)))

    def answer(self, report: Report) -> Iterator[Node]:
        index = EvidenceIndex(report)
        yield _words(f"## {escape(report.question)}")
        for result in results_of(report):
            if not self._is_ready(result):
                for earlier in self._material.ancestors(result):
                    yield _words(f"Needed below: {escape(earlier.title)}")
                    yield v4.new_code_cell(self._code(earlier))
            yield _words(f"**[{index.number(result.key)}] {escape(result.title)}**")
            yield v4.new_code_cell(
                f"{self._code(result)}\n\n{conventions.RESULT}", outputs=[_table(result)]
            )
            if result.figure:
                yield v4.new_code_cell(conventions.FIGURE, outputs=[self._chart(result)])
        yield _words(render_prose(report).strip())

    def _is_ready(self, result: Computation) -> bool:
        """Whether each variable that it reads still holds what it held when the code first ran."""
        earlier = self._material.ancestors(result)
        sources = {name: item.key for item in earlier for name in names_in(item.python).writes}
        wanted = names_in(result.python).reads.intersection(sources) - result.inputs.keys()
        return all(self._holders.get(name) == sources[name] for name in wanted)

    def _code(self, result: Computation) -> str:
        """As in the sandbox, each piece of code starts from fresh tables and the same seed."""
        names = names_in(result.python)
        self._holders |= dict.fromkeys(names.writes, result.key)
        self._needed |= names.reads
        lines = [f"{name} = {self._read(name, sha256)}" for name, sha256 in result.inputs.items()]
        if result.query:
            ran = f"The stored result of this SQL, which ran in {result.query.database!r}:"
            remarks = (f"# {line}" for line in (ran, *result.code.splitlines()))
            return "\n".join([*remarks, *lines, result.python])
        lines.append(conventions.SEED)
        if "random" in names.writes | names.reads or "from random " in result.code:
            lines.append("__import__('random').seed(0)")
        return "\n".join([*lines, "", result.code.strip()])

    def _read(self, variable: str, sha256: str) -> str:
        if sha256 not in self._reads:
            path = self._material.data_file(variable, sha256)
            name = f"{self._folder}/{variable}.parquet"
            name = name.replace(".parquet", f"-{sha256[:8]}.parquet") if name in self.data else name
            self.data[name] = path.read_bytes()
            shape = pyarrow.parquet.read_metadata(path)
            in_pandas = fits_pandas(shape.num_rows, shape.num_columns)
            self._needed |= set() if in_pandas else {"duckdb"}
            self._reads[sha256] = conventions.table_expression(PurePosixPath(name), in_pandas)
        return self._reads[sha256]

    def _chart(self, result: Computation) -> Node:
        picture = base64.b64encode(self._material.picture(result).content).decode()
        shown = {PLOTLY: result.figure, "image/png": picture}
        return v4.new_output("display_data", shown, metadata={"image/png": {"width": 720}})


def _words(markdown: str) -> Node:
    # Jupyter would read the text between two dollar signs as mathematics.
    return v4.new_markdown_cell(markdown.replace("$", "\\$"))


def _table(result: Computation) -> Node:
    frame = pd.DataFrame(result.rows, columns=result.columns)
    rest = f"{result.row_count:,} rows in all" if result.row_count > SHOWN_ROWS else ""
    shown = frame.head(SHOWN_ROWS)
    forms = {
        "text/plain": f"{shown.to_string(index=False)}\n{rest}".rstrip(),
        "text/html": shown.to_html(index=False) + rest,
    }
    return v4.new_output("display_data", forms)
