"""What a table's columns suggest about the data that it lacks."""

from tools.analysis.insights.metrics import COST_WORDS, PROFIT_WORDS, numbers
from tools.analysis.insights.study import Study
from tools.analysis.periods import PER_YEAR
from tools.tables.names import words
from tools.tables.table import Table

FEW_ROWS = 50


def further_data(study: Study) -> list[str]:
    """Sentences, each naming something that is absent and what it would allow."""
    table, timeline, names = study.table, study.timeline, _names(study.table)
    measures = numbers(table)
    sells = (
        bool(names & {"revenue", "sales"})
        and table.series is None
        and any(it.role == "id" for it in table.columns)
    )
    is_short = timeline and timeline.length < 2 * PER_YEAR[timeline.grain]
    wishes = {
        "Dates would show whether these results are getting better or worse.": sells
        and not timeline,
        "At least two full years would tell a season from a lasting change.": is_short and sells,
        "Costs would show which sales earn the most, and not only which are largest.": (
            sells and not names & (COST_WORDS | PROFIT_WORDS | {"margin"})
        ),
        "A customer column would show how much rests on a few buyers.": (
            sells and not names & {"customer", "client", "account", "buyer"}
        ),
        "Targets or a budget would show whether these results are good enough.": (
            sells and not names & {"target", "budget", "plan", "quota"}
        ),
        "Exchange rates would let all the currencies be examined together.": any(
            it.unit_column and "currency" in words(it.unit_column) for it in measures
        ),
        "More rows would let smaller effects be told from chance.": (
            table.rows < FEW_ROWS and table.series is None
        ),
    }
    return [wish for wish, applies in wishes.items() if applies]


def _names(table: Table) -> set[str]:
    return {word for column in table.columns for word in words(column.name)}
