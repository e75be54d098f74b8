"""Words that turn a statement's meaning: negation, direction, period and certainty."""

import re


def _any(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{pattern})\b", re.IGNORECASE)


NEGATION = _any(
    r"not(?! (?:only|just|least|until)\b)|\w+n['’]t(?! just)|cannot|never"
    r"|no(?!\.|,| (?:more|less|fewer) than)"
    r"|none|neither|nobody|nothing|without|fail(?:s|ed)? to|unable|yet to|unlikely"
    r"|nicht(?! nur)|kein\w*|nie|niemals|ohne|nunca|sin|ning[uú]n\w*|pas|jamais|aucun\w*|sans"
)
IMPLIED_NEGATION = _any(
    r"den(?:y|ies|ied)|reject\w*|refus\w*|declin\w+ to|lack\w*|fail\w*|ban(?:s|ned)?|barr?(?:ed|s)"
    r"|prohibit\w*|forbid\w*|prevent\w*|avoid\w*|absen\w+|exclud\w+|exempt|rule[sd]? out|free|zero"
    r"|stop\w*|ceas\w+|halt\w*|cancel\w*|miss(?:ed|es|ing)|short of|instead|rather|only|same|flat"
    r"|steady|\w{3,}less|non-?\w+|un(?!der|i[toqvf])\w{4,}"
    r"|i[nml](?:effect|suffic|signif|poss|leg|elig|conclus)\w+"
)
REFUTING = _any(
    r"myths?|misconception|hoax|debunk\w*|(?:false|wrong|incorrect|mistaken)ly|untrue"
    r"|false(?= claim| that|\W*$|:)|not true|no evidence|den(?:y|ies|ied)"
)
REFUTES_LAST = re.compile(
    r"(?:but |however,? )?(?:this|that|it)(?: \w+)?(?: is|['’]s| was) (?:simply |completely )?"
    r"(?:false|wrong|untrue|not true|a myth|incorrect)|(?:false|wrong|not true)\W*$",
    re.IGNORECASE,
)
FORECAST = _any(
    r"will|would|forecasts?|forecasted|project(?:ed|ions?)|projects(?= that| an? | \W?\d)"
    r"|expect(?:s|ed)?(?<!than expected)(?<!as expected)|predict\w*|anticipat\w+"
    r"|plan(?:s|ned|ning)? to|aims? to"
    r"|intends? to|(?:set|due|on track|poised|scheduled|slated|going) to|propos(?:es|ed)|hopes? to"
    r"|wird voraussichtlich|soll|prognos\w+|erwartet|prevé|previsto|devrait|prévoit"
)
HABITUAL = _any(r"will|would|set to|due to")
LATER = _any(r"next|soon|later|coming|future|tomorrow|said|says|announc\w+")
PAST = re.compile(r"(?<!\bis )(?<!\bare )\b\w+ed\b")
POSSIBILITY = re.compile(r"\b(?:may|might|could|possibly|perhaps|allegedly|alleg\w+|rumou?r\w*)\b")
TENTATIVE = _any(
    r"may|might|could|can|should|likely|possib\w+|potential\w*|suggest\w*|appear\w*|seem\w*"
    r"|estimat\w+|plan(?:s|ned|ning)?|target\w*|goal|outlook|guidance|expect\w*|project\w*|propos\w+|sees?"
    r"|future|next|upcoming|wants?|seeks?|aim\w*|alleg\w+|accus\w+|claim\w*|reported\w*|by 20\d\d"
    r"|said|says?|according|believe\w*|think\w*|thought|pledg\w+|promis\w+|intend\w*"
)
CONTESTED = _any(
    r"(?:claim|argue|allege|insist|contend|believe)[sd]? that|claim(?:s|ed)? (?=the |it |an? )\w+"
    r"|(?:critics|opponents|s[ck]eptics|some|many)(?: \w+)? (?:say|argue|claim|believe|think)"
)
RISE = (
    r"r[io]s(?:e|es|en|ing)|increas\w+|gr[eo]w(?:s|n|ing|th)?|up(?! to)|higher|gain\w*|climb\w*"
    r"|jump\w*|surg(?:e|es|ed|ing)|soar\w*|rais\w+|boost\w*|expan[ds]\w*|lift\w*|widen\w*|hike[sd]?"
    r"|more(?! than \W?\d)|greater"
    r"|stieg\w*|gestiegen|wuchs|aument\w+|subi\w+|creci\w+|augment\w+|hausse"
)
FALL = (
    r"f[ae]ll(?:s|en|ing)?|decreas\w+|declin\w+|down|lower\w*|drop\w*|shr[aiu]nk\w*|cuts?|cutting"
    r"|reduc\w+|plung\w+|slump\w*|s[au]nk|slid|slipp\w+|dipp?(?:ed)?|tumbl\w+"
    r"|contracted|narrow(?:ed|s)"
    r"|eas(?:ed|es)|los(?:t|es)|shed|(?:less|fewer)(?! than \W?\d)"
    r"|gesunken|fiel\w*|disminu\w+|baj\w+|cayó|baiss\w+|diminu\w+"
)
OPPOSITES = [
    (_any(one), _any(other))
    for one, other in (
        (RISE, FALL),
        (r"highest|largest|biggest|most|greatest|maximum", r"lowest|smallest|least|fewest|minimum"),
        (r"larger|bigger|longer|taller|heavier|wider", r"smaller|shorter|lighter|narrower"),
        (r"above|exceed\w*|beat|ahead of", r"below|missed|short of|behind"),
        (r"better|best|improv\w+|outperform\w*", r"wors\w+|deteriorat\w+|underperform\w*"),
        (r"fast\w*|quick\w*|accelerat\w+|sped|speeds? up", r"slow\w*|decelerat\w+"),
        (r"strong\w*|strength\w*", r"weak\w*"),
        (r"before|earlier|prior to", r"after|later"),
        (r"older|oldest", r"younger|youngest|newer|newest"),
        (r"warm\w*|hott?\w{0,3}", r"cool\w*|cold\w*"),
        (r"high", r"low"),
        (r"cheap\w*|less expensive", r"dearer|costlier|more expensive"),
        (r"profits?|surplus", r"loss(?:es)?|deficit"),
        (r"won|wins?|victory", r"lost|loses?"),
        (r"approv\w+|accept\w*|passed|upheld", r"reject\w*|blocked|overturn\w*"),
        (r"allow\w*|permitt\w+", r"bann?(?:ed|s)|prohibit\w*"),
        (r"support\w*|in favou?r", r"oppos\w+|against"),
        (r"positive\w*", r"negative\w*"),
        (r"import(?:s|ed|er|ers)?", r"export\w*"),
        (r"bought|buys?|acquired", r"sold|sells?"),
        (r"open(?:ed|s)", r"clos(?:ed|es)|shut"),
        (r"north(?:ern|wards?)?", r"south(?:ern|wards?)?"),
        (r"east(?:ern|wards?)?", r"west(?:ern|wards?)?"),
        (r"majority", r"minority"),
    )
]  # fmt: skip
PERIODS = [
    _any(
        rf"(?:per|a|an|each|every) {noun}(?! (?:ago|earlier|later|before|after|of)\b)|{adjectives}"
    )
    for noun, adjectives in (
        ("hour", "hourly"),
        ("day", "daily"),
        ("week", "weekly"),
        ("month", "monthly|month[ -]o(?:n|ver)[ -]month"),
        ("quarter", "quarterly|quarter[ -]o(?:n|ver)[ -]quarter"),
        ("year", "yearly|annual(?:ly)?|per annum|year[ -]o(?:n|ver)[ -]year"),
    )
]
