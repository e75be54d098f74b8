"""Everyday and business words that a question may use, whatever the table."""

import re

from agents.offline.grammar.keywords import PHRASES
from agents.offline.grammar.names import key
from agents.offline.grammar.words import SYNONYMS, word_set
from tools.parsing.months import MONTHS, WEEKDAYS

COLOURS = word_set("red green blue orange purple black grey gray teal pink yellow brown navy gold")

GLUE = word_set(
    """a an the of in on at for from to into with and or but as is are was were be been being am s
    do does did done doing have has had having we our ours us i me my you your can could would will
    should please show give tell see get got let lets want need know like how where whose all any
    during among through so then if yes ok okay thanks out up down , ; : = - & ? . ! ' " re ve d ll
    one ones some about both $ € £ ` [ ] here"""
)
"""Never the name of anything, unless it is quoted or spelt with the same capitals."""

POOLING = re.compile("combined|together|in total|between them|all told", re.IGNORECASE)
AUXILIARIES = word_set("is are was were do does did has have had")

LIGHT = word_set(
    """calculate compute find determine check identify display plot chart graph draw visualise
    visualize view look looks looking looked report data dataset table file spreadsheet sheet column
    columns variable field values figure figures number provided given recorded listed come came
    comes coming go goes went gone take takes took taken taking receive received receives getting
    gets gotten place placed handle handles handled handling work works working worked employ
    employed based located log logged raise raised submit submitted file filed opened create
    created run ran running use used uses using see seen saw incurred account accounts accounted
    represent represents belong belongs carry carries offer offers give gives gave giving achieve
    achieved produce produced produces deliver delivered delivers drive drives drove driven perform
    performs performed performing performance company business organisation organization firm
    really actually exactly roughly approximately still currently far whole entire individual
    single via put end ended ends turn turned tend tends rack racked clock clocked process
    processed marked flagged classed classified considered make makes made making colour color
    method test analysis follow follows adhere adheres terms there exist exists sit sits hey hi
    quick quickly wondering curious kind thing things result results group groups side
    yet team anyone someone everything stuff sure either whether let
    pull grab help understand say ask possible able raises files logs submits creates opens right
    win won wins score play played appear appears held overall level back
    pls plz thx kindly hello remind base sitting assigned send sends sent
    actual blended generally basically anyway finally else
    provide tabulate carried counting w honestly exact precisely ballpark
    consider considering calculated computed measured expressed ie telling apply pulled
    remain remains attached targeting"""
)
"""These add nothing to a question, unless the table has a column or a value of that name."""

COMMANDS = word_set(
    """state express present return outline derive quantify assess measure evaluate establish obtain
    retrieve extract fetch supply prepare build confirm specify indicate"""
)
"""These add nothing where they open a request: "state the total", but not "the best state"."""

GROUPINGS = word_set(
    "team company business firm organisation organization group level field kind method side thing"
    " colour color"
)
"""Light as they are, after "by" or "which" these ask for a column."""

HINTS = {
    "revenue quantity": "sell sells sold selling buy buys bought purchase purchased ordered",
    "revenue": "generate generates generated bring brings brought bringing",
    "revenue amount spend": "money dollar dollars",
    "salary revenue": "earn earns earned earning earner earners",
    "salary spend amount": "pay pays paid paying",
    "spend amount revenue": "spend spends spent spending spender spenders",
    "cost spend amount": "cost costs",
    "amount revenue": "charged billed invoiced",
    "amount": "claim claimed claiming expensed reimburse reimbursed",
    "age": "old aged",
    "rating satisfaction": "scored scores",
    "duration": "long fast wait waits waited waiting",
}
"""A verb that says what to measure when nothing else does: the first concept that the table has."""

FORMULAS = {
    "margin, profit margin, gross margin, margin percent, margin percentage, gross profit margin": [
        "profit / revenue %"
    ],
    "profit, gross profit, profitable": ["revenue - cost"],
    "revenue, sale, turnover": ["quantity * price"],
    "cost": ["quantity * unit cost"],
    "stock value, inventory value": ["stock * unit cost", "quantity * unit cost"],
    "ctr, click through rate, clickthrough rate, click rate": ["click / impression %"],
    "conversion rate, cvr": [
        "conversion / click %",
        "conversion / visit %",
        "conversion / session %",
    ],
    "put into, invest, invested": ["spend"],
    "cpc": ["spend / click"],
    "cpm": ["spend / ( impression * 0.001 )"],
    "cpa, cost per acquisition": ["spend / conversion"],
    "roas, return on ad spend, return on spend": ["revenue / spend"],
    "roi, return on investment": ["( revenue - spend ) / spend %"],
    "budget variance, overspend": ["actual - budget", "spend - budget"],
    "unprofitable, loss making, lost money, lose money, losing money, at a loss, made a loss,"
    " make a loss, lost us money, lose us money, losing us money": ["profit < 0"],
    "aov": ["revenue / order"],
}
"""What a business word means when no column has its name. A final % makes it a percentage."""

ROW_NOUNS = [
    word_set(
        "employee staff person worker headcount colleague hire joiner starter workforce member"
    ),
    word_set("order purchase transaction sale deal"),
    word_set("ticket case issue request query problem"),
    word_set("customer client account subscriber"),
    word_set("expense claim submission transaction"),
    word_set("product item sku"),
    word_set("campaign ad"),
]
"""If a table's rows are one of a set, they answer to all of it."""
ANY_ROW = word_set("row record entry observation")
TOPICS = {
    "ticket": word_set("support helpdesk customer customers people user users"),
    "campaign": word_set("marketing advertising ad"),
}
"""Words that say only what all of the rows are about."""


HINT_WORDS = {word: tuple(said.split()) for said, verbs in HINTS.items() for word in verbs.split()}
FORMULA_NAMES = {
    key(name): texts for names, texts in FORMULAS.items() for name in names.split(", ")
}
GRAMMAR_WORDS = {word for phrase in [*PHRASES, *FORMULA_NAMES] for word in phrase}
GRAMMAR_WORDS |= (
    GLUE
    | LIGHT
    | {*HINT_WORDS, *SYNONYMS.split(), "women", "men", *map(str.lower, MONTHS + WEEKDAYS)}
)
