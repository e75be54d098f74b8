"""Inside a worker: turns what the code left behind into plain JSON and CSV."""

import datetime
import decimal
import json
import math
import numbers
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
import plotly.express as px
import plotly.graph_objects as go
import plotly.io

from tools.sandbox.conventions import DOWNLOADS, FIGURE, RESULT, ROWS_USED
from tools.sandbox.limits import MB, Limits

CELL_CHARACTERS = 10_000

# Plotly copies its template into every figure, which is most of the time that a chart takes.
plotly.io.templates.default = go.layout.Template(layout={"colorway": px.colors.qualitative.Plotly})


class OutputError(Exception):
    """The code left something unusable. The text never holds a cell value."""


def collect(written: Mapping[str, Any], limits: Limits) -> tuple[dict[str, Any], list[bytes]]:
    if written.get(RESULT) is None:
        raise OutputError("Set `result` to a DataFrame, Series, dict or single value")
    frame = as_frame(written[RESULT])
    if len(frame.columns) > limits.result_columns:
        raise OutputError(f"Keep `result` within {limits.result_columns:,} columns")
    shown = frame.head(limits.result_rows)
    files = _download_files(written.get(DOWNLOADS))
    figure = None if written.get(FIGURE) is None else figure_json(written[FIGURE])
    too_large = figure is not None and len(figure) > limits.figure_mb * MB
    reply = {
        "columns": list(frame.columns),
        "rows": list(zip(*(_cells(shown[name]) for name in shown.columns), strict=True)),
        "row_count": len(frame),
        "rows_used": _count(written.get(ROWS_USED)),
        "figure": None if too_large else figure,
        "figure_too_large": too_large,
        "downloads": [{"name": name, "size": len(content)} for name, content in files.items()],
    }
    return reply, list(files.values())


def as_frame(value: Any) -> pd.DataFrame:
    """A table with unique text headers, whose index has become columns if it meant anything."""
    frame = _make_frame(value)
    labels = frame.index
    if labels.nlevels > 1 or labels.name is not None or not pd.api.types.is_integer_dtype(labels):
        frame = frame.reset_index(drop=True)
        levels = [
            pd.Series(labels.get_level_values(depth), name="label" if name is None else name)
            for depth, name in enumerate(labels.names)
        ]
        new = [level for level in levels if not _is_in(level, frame)]
        frame = pd.concat([*new, frame], axis=1)
    return frame.set_axis(_headers(list(frame.columns)), axis=1)


def figure_json(figure: Any) -> str:
    if not isinstance(figure, go.Figure):
        raise OutputError("Set `figure` to a Plotly figure, or leave it unset")
    # Piece by piece, because the figure's own methods encode arrays as base64.
    layout = figure.layout.to_plotly_json()
    layout.pop("template", None)
    plain = {"data": [trace.to_plotly_json() for trace in figure.data], "layout": layout}
    return json.dumps(plain, default=_encode_for_plot, separators=(",", ":"))


def _encode_for_plot(value: Any) -> Any:
    """Unlike Plotly's own encoder, this takes periods and bins too."""
    if not isinstance(value, np.ndarray):
        return _cell(value)
    return (value.astype("datetime64[us]") if value.dtype.kind == "M" else value).tolist()


def _make_frame(value: Any) -> pd.DataFrame:
    if type(value).__name__ == "DuckDBPyRelation":
        value = value.df()
    if isinstance(value, pd.DataFrame):
        return value
    if isinstance(value, pd.Series):
        if value.name is None and value.index.names == [None]:
            positional = value.index.equals(pd.RangeIndex(len(value)))
            value = value if positional else value.rename_axis("label")
        return pd.DataFrame(value.rename("value") if value.name is None else value)
    if hasattr(value, "_asdict"):
        value = {name: part for name, part in value._asdict().items() if name[0] != "_"}
    if isinstance(value, Mapping):
        return _from_mapping(value)
    if pd.api.types.is_list_like(value):
        items = sorted(value, key=str) if isinstance(value, set) else list(value)
        nested = items and all(pd.api.types.is_list_like(item) for item in items)
        return pd.DataFrame(items if nested else {"value": items})
    if not pd.api.types.is_scalar(value) and not isinstance(value, np.ndarray):
        raise OutputError("Set `result` to a DataFrame, Series, dict or single value")
    return pd.DataFrame({"value": [value]})


def _from_mapping(value: Mapping[Any, Any]) -> pd.DataFrame:
    parts = list(value.values())
    if any(isinstance(part, pd.DataFrame) for part in parts):
        raise OutputError("Make `result` one table, not a dict of tables")
    if parts and all(isinstance(part, Mapping) for part in parts):
        return pd.DataFrame(parts, index=pd.Index(list(value), name="label", tupleize_cols=False))
    if all(pd.api.types.is_list_like(part) for part in parts) and len(set(map(len, parts))) == 1:
        return pd.DataFrame(value)
    return pd.DataFrame([parts], columns=list(value))


def _is_in(level: "pd.Series[Any]", frame: pd.DataFrame) -> bool:
    return level.name in frame and level.equals(frame[level.name])


def _headers(labels: list[Any]) -> list[str]:
    headers: dict[str, None] = {}
    for label in labels:
        parts = label if isinstance(label, tuple) else (label,)
        base = header = " ".join(str(_cell(part)) for part in parts if str(part)) or "value"
        copies = 1
        while header in headers:
            copies += 1
            header = f"{base} {copies}"
        headers[header] = None
    return list(headers)


def _cells(column: "pd.Series[Any]") -> list[Any]:
    if column.dtype.kind == "M" and not column.dropna().eq(column.dropna().dt.normalize()).all():
        return [None if pd.isna(moment) else moment.isoformat() for moment in column]
    return [_cell(value) for value in column]


def _cell(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        value = value.tolist()
    if isinstance(value, Mapping):
        value = [f"{key}: {_cell(part)}" for key, part in value.items()]
    if pd.api.types.is_list_like(value):
        return ", ".join(str(_cell(part)) for part in value)[:CELL_CHARACTERS]
    if pd.isna(value):
        return None
    if isinstance(value, bool | np.bool_):
        return bool(value)
    if isinstance(value, numbers.Integral) and not isinstance(value, np.timedelta64):
        return int(value)
    if isinstance(value, float | np.floating | decimal.Decimal):
        return float(value) if math.isfinite(value) else None
    if isinstance(value, datetime.datetime | np.datetime64):
        moment = pd.Timestamp(value)
        return (moment.date() if moment == moment.normalize() else moment).isoformat()
    return str(value)[:CELL_CHARACTERS]


def _count(value: Any) -> int | None:
    if value is not None and not (isinstance(value, int | np.integer) and value >= 0):
        raise OutputError("Set `rows_used` to a whole number, such as len(rows)")
    return None if value is None else int(value)


def _download_files(downloads: Any) -> dict[str, bytes]:
    if downloads is None:
        return {}
    if not isinstance(downloads, Mapping):
        raise OutputError("Set `downloads` to a dict from a name to a DataFrame")
    return {
        str(name): as_frame(table).to_csv(index=False, lineterminator="\r\n").encode()
        for name, table in downloads.items()
    }
