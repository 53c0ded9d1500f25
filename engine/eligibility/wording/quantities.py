"""A criterion's numbers: bounds, periods, scales and counts. Patterns are for lower case."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from chartsift.engine.terminology.labs import LOWER_LIMIT, UPPER_LIMIT
from chartsift.engine.text.dates import PERIOD, Period
from chartsift.engine.text.numbers import COMPARATOR, NUMBER, NUMBER_WORDS, ROMAN, count_of, number_of
from chartsift.engine.text.units import UNIT


class Limits(NamedTuple):
    bounds: dict[str, float]
    """A number with no comparator is under `EXACTLY`."""
    unit: str = ""
    second: float | None = None
    """The 90 of 140/90."""

    @property
    def is_floor(self) -> bool:
        return self.bounds.keys() <= {"above", "at_least"}

    @property
    def is_ceiling(self) -> bool:
        return self.bounds.keys() <= {"below", "at_most"}


EXACTLY, MG_A_DAY = "exactly", "mg a day"
# What protocols write beyond the comparators of notes.
_MORE = r"(?:greater|more|higher|older|longer|larger|superior|above|over|>)"
_LESS = r"(?:less|lower|younger|fewer|shorter|smaller|inferior|below|under|<)"
_OR_EQUAL = r"(?: than)? or (?:equal|=)(?: to| than)?"
_COMPARATORS = {
    "at_least": (
        rf"{_MORE}{_OR_EQUAL}|(?:equal(?: to)?|=|at) or {_MORE}(?: than| to)?|not? {_LESS}(?: than)?"
        r"|(?:a )?minimum(?: of)?"
    ),
    "at_most": (
        rf"{_LESS}{_OR_EQUAL}|(?:equal(?: to)?|=|at) or {_LESS}(?: than| to)?|not? {_MORE}(?: than)?"
        r"|(?:a )?maximum(?: of)?|up to|not (?:to )?exceed(?:ing)?"
    ),
    "above": rf"{_MORE}(?: than)?|in excess of|beyond",
    "below": rf"{_LESS}(?: than)?",
}
_KINDS = [(re.compile(words), name) for name, words in _COMPARATORS.items()]
_OF_NOTES = re.compile(COMPARATOR)


def _unnamed(pattern: str) -> str:
    return re.sub(r"\(\?P<\w+>", "(?:", pattern)


_THAN = "|".join([_COMPARATORS["at_least"], _COMPARATORS["at_most"], _unnamed(COMPARATOR), *_COMPARATORS.values()])
_COMPARED = rf"(?P<than>{_THAN})(?: ?\((?:{_THAN})\))? ?"
_OR_BEYOND = rf"(?:(?:or|and) (?:(?P<up>{_MORE}|up)|(?P<down>{_LESS}))\b(?! than| ?\d)|(?P<plus>\+))"
_NUMERAL = rf"(?:−?{NUMBER}|(?:{'|'.join(NUMBER_WORDS)}|iv|i{{1,3}})\b)"
_NORMAL = (
    r"(?:(?:the|of|institutional|institution's|local|laboratory|lab) )*(?:i?uln|unl|lln|n\b|(?:upper|lower) "
    r"(?:(?:limits?|level|range) of (?:the )?(?:institutional )?(?:normal|reference)(?: range| values?)?"
    r"|(?:(?:institutional|normal|reference) )*limits?)|normal(?: values?"
    r"| upper limit)?(?<=[xs] normal))(?: ?[(\[]i?[ul][ln]+[)\]])?"
)
_TIME_UNIT = r"(?:years?|yrs?|y|months?|weeks?|days?|hours?)(?=old|\b)"
DAILY = r"(?: ?/ ?d(?:ay)?| (?:per|a) day| daily)\b"
_UNIT = (
    rf"(?:(?:[x×*]|times|-?fold)? ?(?:above |greater than )?{_NORMAL}|kg ?/ ?m\^?[2²]|[cf]\b"
    rf"|mg{DAILY}|ml/min(?:ute)?(?: ?(?:/|per) ?1[.,]73 ?m\^?[2²])?"
    rf"|{UNIT}|{_TIME_UNIT}|drinks (?:a|per) week|(?:mm|g|mg|ml|l|s|cc|seconds|min(?:utes)?|(?:beats|breaths"
    r"|events|times)? ?(?:/|per )(?:min(?:ute)?|h(?:ou)?r?))\b)"
)
_AMOUNT = (
    rf"(?P<number>{_NUMERAL})(?: ?\(\d+\))?(?: ?/ ?(?P<second>\d{{2,3}})\b)?[ -]?(?P<unit>{_UNIT})?"
    r"(?P<old>[ -]*(?:old|of age|age|/o))?"
)
_GRADE = r"(?:(?:grade|class|stage|score|level) )?"
_BOUNDS = [
    re.compile(rf"(?:{form})(?![^\W_])")
    for form in (
        rf"{_COMPARED}(?P<the_age>(?:the )?age (?:of )?)?{_GRADE}{_AMOUNT}",
        rf"(?:{_COMPARED}|(?=within))(?:within )?(?P<unit>{_NORMAL})",
        rf"{_GRADE}{_AMOUNT} ?{_OR_BEYOND}",
        r"(?:between (?:the )?(?P<the_age>ages? (?:of )?)?"
        rf"|from )?{_GRADE}(?P<first>{_NUMERAL}) ?(?P<first_unit>{_UNIT})?(?: old| of age)? ?"
        rf"(?:(?:, ?{_NUMERAL})+ and|-|to|through|and|or|/(?= ?i)|(?:, ?{_NUMERAL})*,(?!\d{{3}})(?: ?or| ?and)?)"
        rf" ?{_GRADE}{_AMOUNT}",
        rf"(?:= ?|equal to )?{_GRADE}(?!i\b(?<!class i)(?<!grade i)|one\b(?! prior| line)){_AMOUNT}",
    )
]

# Every moment at which a patient joins a trial is taken to be now.
_JOINING = (
    r"(?:study|trial|screening|visit|enrol+(?:ment|ing)|entry|randomi[sz]ation|registration|inclusion"
    r"|baseline|consent(?:ing)?"
    r"|dos(?:e|ing)|day [01]|c1d1|start(?:ing)?|initiation|index date|protocol|recruitment|admission"
    r"|treatment|participation)"
)
_WORD_OF_ANCHOR = (
    r" (?!(?:and|or|with|without|except|unless|is|are|must|will|that|which|who|if|as|by|for|such"
    r"|including|other)\b)[\w'-]+"
)
_ANCHOR = (
    rf"(?: (?:(?:immediately )?(?:prior to|before|preceding)(?:{_WORD_OF_ANCHOR}){{0,9}}|prior|ago"
    rf"|(?:of|from)(?! age)(?:{_WORD_OF_ANCHOR}){{0,5}} {_JOINING}(?:{_WORD_OF_ANCHOR}){{0,4}})\b)"
)
_NOW = re.compile(
    r"(?:at|on|upon|during|prior to|before|for|in|into)(?: (?:the|time|day|date|moment|of|signing"
    r"|entering|joining|starting|informed|initial|first|this|present))*"
    rf" (?!treatment|dose|start|admission){_JOINING}(?: (?:{_JOINING}|period|form|drug|medication|therapy))*\b"
    r"(?:(?<=visit) \d\b)?"
)
_AT_THE_TIME = re.compile(rf"at (?:the )?(?:time|moment) of(?:{_WORD_OF_ANCHOR}){{1,4}}(?<! diagnosis)\b")
_BEFORE_ITS_NAME = re.compile(rf"(?P<number>{NUMBER}) ?(?P<than><=|≤|<) ?(?=[a-z]+ ?[<≤])")
_SPAN = rf"(?P<span>{_unnamed(PERIOD)})"
_LONG = _SPAN.replace("<span>", r"<span>(?=\d|\w+[ -])")
_PAST = r"(?:past|last|previous|preceding|prior|recent)"
_PERIODS = [
    (role, re.compile(pattern))
    for role, pattern in (
        ("window", rf"(?:(?:with)?in|during|over|for)(?: the)? {_PAST} {_SPAN}{_ANCHOR}?"),
        (
            "window",
            (
                rf"(?:within(?: the)?|in the|during the|in(?= ?<| less)) ?(?:{_THAN})? ?{_SPAN}(?! after"
                rf"| following){_ANCHOR}?"
            ),
        ),
        ("ago", rf"(?:(?:completed|ended|finished|stopped|discontinued) )?(?:{_COMPARED})?{_LONG}{_ANCHOR}"),
        (
            "since",
            (
                rf"{_COMPARED}{_SPAN} (?:(?:must|should|have|has|elapsed|passed) )*(?:since|(?:out |removed )?from"
                r"|after|post|off)(?: (?:the"
                r"|last|completion|end|dose|of))*\b"
            ),
        ),
        (
            "lasting",
            (
                rf"(?:for|lasting|(?:of |with )?(?:a )?duration(?: of)?) (?:a period of )?(?:{_COMPARED})?{_LONG}(?:"
                rf" {_OR_BEYOND})?{_ANCHOR}?"
            ),
        ),
        ("lasting", rf"(?:of )?{_COMPARED}{_SPAN}'?(?: in| of)? duration"),
    )
]
_ANY_COMPARED = re.compile(rf"(?<![a-z]){_COMPARED}(?={_SPAN})")
_DAYS_IN = {"day": 1, "week": 7}
_ONSET = re.compile(
    r"(?:with )?(?:diagnosed|(?:age (?:at|of) )?onset|age at diagnosis|starting|beginning) (?:at )?"
    rf"(?:(?P<early>before|prior to)|(?P<late>after)|{_COMPARED}) ?(?:(?:the )?age (?:of )?)?(?P<number>\d\d?)\b"
    r"(?! ?(?:months|weeks|days|years (?:ago|prior|before)))(?: years?)?(?: old| of age)?"
)
_ECOG_WORDS = r"(?:performance|physical|status|scale|score|ps|who|ecog|kps|zubrod|grade)"
_SCALES = {
    "Karnofsky": re.compile(
        rf"(?:performance status[ :(-]*)?(?:karnofsky|kps)(?:[ /-]*(?:{_ECOG_WORDS}\b|\((?:kps|ps)\)))*"
    ),
    "ECOG": re.compile(
        r"(?:(?:performance status[ :-]*)?(?:eastern co-?operative oncology group|ecog|zubrod|swog(?= p)"
        r"|(?:who|world health organi[sz]ation)(?= p| \(who\) p))|performance (?:status|score))"
        rf"(?:[ /-]*(?:{_ECOG_WORDS}\b|[(\[](?:{_ECOG_WORDS}[ /-]?)+[)\]]))*"
    ),
    "lines of therapy": re.compile(
        r"(?:(?:prior|previous|systemic|cytotoxic) )*(?:lines? of (?:(?:prior|previous|systemic|palliative"
        r"|cytotoxic) )*(?:therapy|treatment|chemotherapy)"
        r"|(?:chemotherapy|treatment|therapy) (?:lines|regimens?)|(?<=[rs] )(?:lines?|regimens?))\b"
    ),
}
_NEED = re.compile(
    rf"(?:(?:at least|>=|≥|any) ?)?(?P<number>{_NUMERAL})(?: or more)? of(?: the following| these|(?= ?:))"
)
_COULD_START = re.compile(
    r"[\d.−<>=≤≥⩽⩾≦≧＜＞]|(?:at|on|up|in|no|of|for|from|to|a|i+|iv|any|who|kps|ecog)\b|with|during|over"
    r"|prior|prev|before|upon|into|last|dura"
    r"|great|more|high|old|long|larg|sup|above|less|low|young|few|short|small|infer|below|under|equal|not"
    r"|mini|maxi|bey|exceed|bet|worse"
    r"|grade|class|stage|score|level|diagnosed|age|onset|start|begin|perf|karn|east|zub|swog|world|syst"
    r"|cyto|line|chemo|treat|ther|regi"
    rf"|compl|ended|fini|stop|disc|{'|'.join(NUMBER_WORDS)}"
)


def quantities_at(text: str, start: int) -> Iterator[tuple[str, int, Any]]:
    """The role, end and value of each reading of what starts here."""
    if not _COULD_START.match(text, start):
        return
    for now in filter(None, (_NOW.match(text, start), _AT_THE_TIME.match(text, start))):
        yield "filler", now.end(), ""
    if floor := _BEFORE_ITS_NAME.match(text, start):
        yield (
            "bound",
            floor.end("than"),
            Limits({"above" if floor["than"] == "<" else "at_least": _number(floor["number"])}),
        )
    for role, pattern in _PERIODS:
        if (match := pattern.match(text, start)) and (period := _period(match["span"])):
            is_short = _comparison(match) in ("below", "at_most")
            if role == "lasting":
                yield "brief" if is_short else role, match.end(), period
            elif role == "window" or is_short or _comparison(match) == EXACTLY:
                yield "window", match.end(), period
            else:
                yield role, match.end(), period
    if onset := _ONSET.match(text, start):
        than = "below" if onset["early"] else "above" if onset["late"] else _comparison(onset)
        yield "onset", onset.end(), Limits({than: float(onset["number"])})
    for name, pattern in _SCALES.items():
        if scale := pattern.match(text, start):
            yield "scale", scale.end(), name
    if need := _NEED.match(text, start):
        yield "need", need.end(), int(_number(need["number"]))
    for pattern in _BOUNDS:
        if (bound := pattern.match(text, start)) and (limits := _limits(bound)):
            yield "bound", start + len(bound[0].rstrip(" -")), limits


def barred_period(role: str, written: str, period: str) -> str:
    """A window holds its last day. "At least 2 weeks since" and "under 2 weeks before" bar only 13 days."""
    compared = _ANY_COMPARED.search(written.lower())
    than = _comparison(compared) if compared else EXACTLY
    count, _, unit = period.partition(" ")
    days = float(count) * _DAYS_IN.get(unit.removesuffix("s"), 0) if unit else 0
    is_short_of_it = than == "below" if role == "window" else than in ("at_least", EXACTLY)
    return f"{days - 1:.0f} days" if is_short_of_it and 2 < days <= 1000 else period


def _period(written: str) -> str:
    try:
        return str(Period.parse(written))
    except ValueError:
        return ""


def _number(written: str) -> float:
    if written.startswith("−"):
        return -_number(written[1:])
    return ROMAN.get(written) or (count_of(written) if written[0].isalpha() else number_of(written))


def _comparison(match: re.Match[str]) -> str:
    parts = match.groupdict()
    if than := parts.get("than"):
        known = _OF_NOTES.fullmatch(than)
        return (known and known.lastgroup) or next((name for kind, name in _KINDS if kind.fullmatch(than)), "above")
    return "at_most" if parts.get("down") else "at_least" if parts.get("up") or parts.get("plus") else EXACTLY


def _limits(match: re.Match[str]) -> Limits | None:
    parts = match.groupdict()
    number, unit = _number(parts.get("number") or "1"), parts.get("unit") or parts.get("first_unit") or ""
    if re.fullmatch(f"mg{DAILY}", unit):
        unit = MG_A_DAY
    elif re.search(rf"(?<![a-wyz/]){_NORMAL}", unit):
        unit = LOWER_LIMIT if re.search("lln|lower", unit) else UPPER_LIMIT
    elif parts.get("old") or parts.get("the_age") or re.search("older|younger", match[0]):
        unit = f"{unit or 'years'} old"
    if not parts.get("first"):
        return Limits({_comparison(match): number}, unit, float(parts["second"]) if parts.get("second") else None)
    first, first_unit = _number(parts["first"]), parts["first_unit"] or unit
    if first_unit[:1] != unit[:1] and {first_unit[0], unit[0]} <= YEARS_IN.keys():
        first *= YEARS_IN[first_unit[0]] / YEARS_IN[unit[0]]
    # "1 or 3" is no range.
    has_gap = " or " in match[0] and "," not in match[0] and number - first > 1
    return None if first > number or has_gap else Limits({"at_least": first, "at_most": number}, unit)


YEARS_IN = {"y": 1, "m": 1 / 12, "w": 7 / 365.25, "d": 1 / 365.25, "h": 1 / 8766}
