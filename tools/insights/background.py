"""What a table's columns suggest about its subject, and about the data that it lacks."""

from tools.analysis.periods import PER_YEAR
from tools.analysis.wording import listed
from tools.insights.metrics import COST_WORDS, PROFIT_WORDS, numbers, spaced
from tools.insights.study import Study
from tools.tables.names import words
from tools.tables.table import Table

DOMAINS = {
    "sales": "revenue sales order orders product customer units quantity discount store sku",
    "marketing": "campaign clicks impressions conversions ctr channel spend sessions leads",
    "finances": "budget account expense expenses ledger invoice debit credit balance supplier",
    "market prices": "open close high low ticker volume",
    "staff": "employee salary department hire tenure attrition job wage manager",
    "health": "patient diagnosis bmi blood smoker disease vaccinations vaccine cases deaths",
    "the weather": "temperature temp humidity wind rain rainfall pressure precipitation baro",
    "education": "student school grade exam course teacher degree pupils",
    "travel": "passenger flight trip fare ticket cabin airline hotel booking",
    "property": "bedrooms bathrooms sqft rent property house rooms",
    "countries": "country continent gdp population pop",
    "elections": "votes candidate party election dem gop",
    "customer support": "ticket priority resolution agent resolved sla",
}
FEWEST_CLUES = 3
FEW_ROWS = 50
GAPPY = 0.2


def domain(table: Table) -> str:
    """Empty unless several column names point one way."""
    names = _names(table)
    clues = {subject: len(names.intersection(text.split())) for subject, text in DOMAINS.items()}
    best = max(clues, key=clues.__getitem__)
    return best if clues[best] >= min(FEWEST_CLUES, max(len(table.columns) // 2, 2)) else ""


def further_data(study: Study) -> list[str]:
    """Sentences, each naming something that is absent and what it would allow."""
    table, timeline, names = study.table, study.timeline, _names(study.table)
    measures = numbers(table)
    sells = bool(names & {"revenue", "sales", "turnover"})
    gappy = [spaced(it.name) for it in table.columns if it.missing > GAPPY * table.rows][:3]
    is_short = timeline and timeline.length < 2 * PER_YEAR[timeline.grain]
    wishes = {
        "Figures for several periods would allow trends, seasons and a forecast.": not timeline,
        "At least two full years would tell a season from a lasting change.": is_short,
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
            it.unit_column for it in measures
        ),
        "A column of categories would allow groups to be compared.": not study.labels,
        "A column of amounts or scores would allow more than counting rows.": not measures,
        f"Filling the gaps in {listed(gappy)} would let more of the rows be used.": gappy,
        "More rows would let smaller effects be told from chance.": table.rows < FEW_ROWS,
    }
    return [wish for wish, applies in wishes.items() if applies]


def _names(table: Table) -> set[str]:
    return {word for column in table.columns for word in words(column.name)}
