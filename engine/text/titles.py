"""Names that hold a disease and do not find it: the title of an exam or an order, and a field left empty."""

import re

from chartsift.engine.text.outline import is_report, part_at

_MODALITIES = "ct cta ctpa mr mri mra us xr dxa dexa nm pet vas vasc duplex ultrasound doppler echo mammo ir fl"
_LABELS = "exam examination study order orders ordered procedure test protocol imaging"
_OPENERS = frozenset(f"{_MODALITIES} {_LABELS}".split())
_LABEL = r"(?:exam(?:ination)?|study|orders?|ordered|procedure|test|protocol|imaging(?= ordered))"
_TITLE = re.compile(
    rf"(?i)(?P<label>{_LABEL}(?: (?:name|type|description|placed|ordered|performed|requested))?:\s*)?"
    rf"(?:{'|'.join(_MODALITIES.split())})\b(?>(?:[^:;.\n-]|-(?=\w))*)\.?"
)
_FINDS = re.compile(
    r"(?i)\b(?:show\w*|reveal\w*|demonstrat\w+|confirm\w*|positive|pos|negative|no|consistent|c/w|evidence|findings?|found"
    r"|proven|guided|diagnos\w+|is|was|known|acute|new|of|(?:with|w)(?![ /]+(?:and|wo|iv|con|dop|per)))\b|\+"
)
_TECHNIQUE = re.compile(r"(?i)\b(?:w[/ ]?o|contrast|protocol|views?|screening)\b")
_NEXT_LABEL = r"\s*(?:[A-Z][A-Z /()-]{6,40}|[A-Z][a-z]+ [A-Za-z ]{3,30}):"
_UNFILLED = re.compile(rf"(?P<rest> (?i:of|by|in)(?: \w+){{1,3}})?\)?:(?:{_NEXT_LABEL}|\s*\Z)")


def is_in_title(text: str, sentence: tuple[int, int], before: str) -> bool:
    """As in "CT HEAD STROKE WO CONTRAST". Further down a note, "CT RLL PNEUMONIA" is a terse result."""
    if before[:12].partition(" ")[0].rstrip(":").lower() not in _OPENERS:
        return False
    title = _TITLE.fullmatch(text, *sentence)
    if not title or _FINDS.search(title[0]):
        return False
    heads_a_report = not part_at(text, sentence[0]).kind and (is_report(text) or not sentence[0])
    is_set_as_one = title[0].isupper() or (not title[0].endswith(".") and "\n" in text[sentence[1] :][:2])
    return bool(title["label"] or _TECHNIQUE.search(title[0]) or (heads_a_report and is_set_as_one))


def is_unfilled(text: str, end: int) -> bool:
    """Whether the term that ends here labels a field with no answer. In a visit's note, "Gout:" heads a problem."""
    label = _UNFILLED.match(text, end)
    return bool(label and (is_report(text) or (label["rest"] or "").isupper()))
