"""The likeliest subjects of a table whose names do not say which measure matters most."""

from pathlib import Path

import pandas as pd
import pyarrow.parquet as pq

from tools.analysis.insights.factors import TWINS, is_variant, list_entities
from tools.analysis.insights.metrics import Metric
from tools.tables.measures import AT_AN_END, interest, stands_at_an_end
from tools.tables.table import Table

SAMPLE_ROWS = 20_000
MOST_CANDIDATES = 20
CENTRAL = 0.2
SIZE_SPREAD = 20
"""Series whose levels differ so many times over mostly differ in how large they are."""


def rank_subjects(metrics: list[Metric], table: Table, folder: Path) -> list[Metric]:
    """One measure of each family that moves as one, the likeliest first."""
    own = {it.columns[0]: it for it in metrics[:MOST_CANDIDATES] if not it.is_outcome}
    if len(own) < 2 or any(it.only or not it.name for it in metrics):
        return metrics
    entities = list_entities(table)[:1]
    with pq.ParquetFile(table.path(folder)) as file:
        names = list({*own, *entities, *(table.series or [])})
        sample = next(file.iter_batches(SAMPLE_ROWS, columns=names)).to_pandas()
    values = sample[list(own)].astype(float)
    scores = pd.Series({name: interest(table[name], table) for name in own}, dtype=float)
    if table.series:
        levels = values.groupby([sample[name] for name in table.series]).mean()
        is_size = (levels.min() > 0) & (levels.max() > SIZE_SPREAD * levels.min())
        sizes = [name for name in own if is_size[name] and not own[name].is_total]
        rest = [it.name for it in table.columns if it.name in own and it.name not in sizes]
        scores[[it for it in sizes if stands_at_an_end(table[it], table)]] -= AT_AN_END
        scores[[it for it in rest[:1] if not stands_at_an_end(table[it], table)]] += AT_AN_END
    elif entities:
        # What is fixed for each person describes them, and what varies is what was measured.
        scores -= AT_AN_END * (values.groupby(sample[entities[0]]).nunique().max() == 1)
    # The few dates of a single series make any two that drift look like one measure.
    closeness = values.rank().corr().abs().fillna(0) * (table.series != [])
    # Where names and places say nothing, the measure that most others go with is the likeliest.
    scores += closeness.mean() * CENTRAL
    chosen: list[str] = []
    for name in sorted(own, key=lambda name: -scores[name]):
        if not any(
            closeness[name][it] > TWINS or is_variant(table[name], table[it]) for it in chosen
        ):
            chosen.append(name)
    first, *others = (own[name] for name in chosen)
    return [first, *(it for it in metrics if it.is_outcome), *others]
