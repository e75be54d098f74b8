"""A number that fills a cell: 1.204,50 or ($250.50) or 12%."""

import re
from functools import lru_cache
from typing import NamedTuple

from tools.parsing import scales
from tools.parsing.numbers import find_decimal_marks
from tools.parsing.units import CURRENCY, SAME_CURRENCY, UNIT, is_currency

POWERS = scales.POWERS | {it.upper(): scales.LETTERS[it] for it in "kmb"}
LONGEST_INTEGER = 15
"""More digits than a float holds exactly: an id, not a quantity."""

_LOOKALIKES = str.maketrans(
    "０１２３４５６７８９．，（）％－−–’\u00a0\u202f\u2009", "0123456789.,()%---'   "
)
_FOOTNOTE = re.compile(
    r"(?<=[\d%)])(?: ?\[\w{1,3}\]| ?[*†‡]| ?\([a-zA-Z]{1,2}\)"
    r"| ?[(\[]-?[\d.,]+ ?(?:[-–;]|to|, ) ?-?[\d.,]+[)\]]| ?(?:±|\+/-) ?[\d.,]+%?)+$"
)
"""A mark, a flag or a range that qualifies the number before it."""
_SIDE = re.compile(r"(.*[\d€]) ?([CD]R)\.?", re.IGNORECASE)
_OTHER_MARK = re.compile(
    r"(?P<sign>-?)(?P<before>[^\s\d.,()<>=~+#≤≥-]{1,4}\.? ?)?(?P<number>-?\d(?:[\d.,' ]*\d)?)"
    r"(?P<after> ?(?:/[-=]|[^\s\d.,()<>=~+#/?-]{1,4}\.?))?"
)
_NUMBER = re.compile(
    rf"(?P<lead>[-+(]?) *(?P<before>{CURRENCY})? *(?P<inner>[-+(]?) *"
    r"(?P<digits>[.,]?\d(?:[\d.,' ]*\d)?\.?)(?:[eE](?P<exponent>[-+]?\d{1,3}))?(?P<close>\)?) *"
    rf"(?P<scale>{'|'.join(POWERS)})?? *(?P<after>{CURRENCY}|{UNIT})? *(?P<tail>[-)]?)",
    re.ASCII,
)
_AS_MONEY = re.compile(
    r"\d[,. ']\d{3}(?!\d)| \d+[.,]\d\d$|\d[.,]\d\d |/[-=]$|[円元원\u20a0-\u20c0]"
)


class Form(NamedTuple):
    """Everything about a written number but its size."""

    marks: str
    """The decimal marks with which it makes sense: both for 1,234, and none for plain 1234."""
    separators: str
    unit: str = ""
    sign: str = ""
    """How a negative was written, unless by a leading minus; or the side, Dr or Cr."""
    scale: str = ""
    exponent: bool = False
    footnote: bool = False
    code: bool = False
    """Zeros in front, or too many digits, for a quantity."""
    mark: str = ""
    """Letters or signs beside it that are no known unit: a local currency, a flag or a name."""


class Written(NamedTuple):
    form: Form
    negative: bool
    digits: str
    power: int


@lru_cache(maxsize=8192)
def written_number(text: str) -> Written | None:
    if len(text) > 80:
        return None
    if (side := _SIDE.fullmatch(text)) and (found := _known_number(side[1])):
        sided = found._replace(form=found.form._replace(sign=side[2].title()))
        return None if found.negative else sided
    return _known_number(text) or _marked_number(text)


def _marked_number(text: str) -> Written | None:
    parts = _OTHER_MARK.fullmatch(text.translate(_LOOKALIKES))
    if not parts or (parts["before"] and parts["after"] not in (None, "/-", "/=")):
        return None
    found = _known_number(parts["sign"] + parts["number"])
    mark = parts["before"] or parts["after"]
    if not found or not mark:
        return None
    if re.fullmatch(" [a-z]{1,2}", mark):  # A statistical flag, as in “130 p”.
        return found._replace(form=found.form._replace(footnote=True))
    return found._replace(form=found.form._replace(mark=mark.strip()))


def is_plainly_a_number(text: str) -> bool:
    """“RM 1,200” is, where “Q1” and “Room 12” are names."""
    found = written_number(text)
    return found is not None and (not found.form.mark or bool(_AS_MONEY.search(text)))


def _known_number(text: str) -> Written | None:
    bare = _FOOTNOTE.sub("", text).lstrip("*†‡")
    found = _NUMBER.fullmatch(bare.translate(_LOOKALIKES))
    if not found:
        return None
    digits = found["digits"]
    signs = found["lead"] + found["inner"] + found["close"] + found["tail"]
    marks = find_decimal_marks(digits)
    is_open_range = signs == found["tail"] == "-" and re.fullmatch(r"(19|20)\d\d", digits)
    if not marks or signs not in ("", "+", "-", "()") or is_open_range:
        return None
    unit, scale = found["after"] or "", found["scale"] or ""
    if found["before"]:
        if unit == "m" and not scale:
            scale = "m"
        elif unit and not is_currency(unit):
            return None
        unit = unit if is_currency(unit) else found["before"]
    separators = "".join(mark for mark in ".,' " if mark in digits)
    is_phone = signs == "+" and len(digits) > 8
    is_code = is_phone or len(digits) > LONGEST_INTEGER or (digits[0] == "0" and len(digits) > 1)
    form = Form(
        marks=marks if "." in digits or "," in digits else "",
        separators=separators,
        unit=SAME_CURRENCY.get(unit, re.sub(r"(?<=[byrt])s$", "", unit)),
        sign="brackets" if signs == "()" else "trailing" if found["tail"] == "-" else "",
        scale=scale,
        exponent=bool(found["exponent"]),
        footnote=bare != text,
        code=is_code and not separators and not unit,
    )
    power = int(found["exponent"] or 0) + POWERS.get(scale, 0) - (2 if unit == "%" else 0)
    return Written(form, signs in ("-", "()"), digits, power)
