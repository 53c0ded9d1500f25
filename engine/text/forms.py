"""What stands outside a term's sentence and still speaks of it: a field's answer, and the stem over a list."""

import re
from functools import cache

from chartsift.engine.text.wordlists import data_file, phrases

MOST_ITEMS, LONGEST_ITEM, LONGEST_BARE_ITEM, LONGEST_FIELD = 25, 90, 5, 160
_TICKED, _EMPTY = r"(?:[\[(] ?[x✓✔] ?[\])]|[☑☒])", r"(?:\[ *\]|\( +\)|☐|_{2,})"
_NEXT_WORD = r"(?:[ /-]{1,2}|\n(?=by |of |in ))(?!and |but |with |which |is |was )[a-z]++"
_REST_OF_LABEL = rf"(?:'s|\(s\))?(?:{_NEXT_WORD}){{0,5}}(?: ?\([^()\n]{{1,60}}\))?"
_PARTING = (
    r"(?:[ *]*[:?=|\[]|(?: ?\.){2,}|\t|  | -+(?= )| ?_{3,}|(?P<weak>\. | *\n))[\s:?|*.]*(?:(?:a|answer|response): *)?"
)
_CLOSES = r"(?= *(?:[.,;|\n\t()\[\]-]|$)|  | / | [a-z][a-z /-]{1,40}[:?=]| \d)"
_CHOICES = re.compile(
    rf"{_REST_OF_LABEL}[\s:?|.]*(?:(?:(?:{_EMPTY} ?[a-z/]+(?: [a-z]+)?\s+)*{_TICKED} ?(?P<led>[a-z]+(?: [a-z]+)?)"
    rf"|(?:[a-z]+ ?{_EMPTY}\s*)*(?P<trailed>[a-z]+) ?{_TICKED})|(?P<blank>(?:{_EMPTY} ?(?:yes|no)\s*){{2}}"
    rf"|(?:(?:yes|no) ?{_EMPTY}\s*){{2}}|y(?:es)? ?/ ?no?\b(?! ?[:?)])))"
)
_MAY_BE_CHOICE = re.compile(r"\[|☐|☑|☒|_|\([ x✓✔]|/ ?n")
_LEADING_ANSWER = re.compile(
    rf"^(?:[ \[(]*(y|n|yes|no)(?:[\])|:] *|\t| {{2,}})|(?:{_EMPTY} ?yes +)?{_TICKED} ?(yes|no) +(?:{_EMPTY} ?no +)?)\Z",
    re.MULTILINE,
)
# With nothing between its fields, a form is known by having several answers, and by ending in one.
_BARE_ANSWER = r"(?:(?<= )(?:yes|no|y|n)\b(?![/'-])|\( ?[-+] ?\))"
_RUN_ON_FORM = re.compile(rf"(?:.*?{_BARE_ANSWER}){{2}}(?:.*{_BARE_ANSWER})?\W*")
_NEXT_ANSWER = re.compile(rf"{_REST_OF_LABEL.replace('++', '++(?<! no)(?<! yes)(?<! [yn])')} ?({_BARE_ANSWER})")
_LAST_FIELD = re.compile(r"(?s).*[:=?] ?\S.*?(?:  |\t| / | \| )(?=[^:=?]*\Z)")
_OWN_LABEL = re.compile(r"[\w ]{0,25}[:=?]")
_ANSWER_ENDS = (" yes", " no", " y", " n", "-)", "+)", "- )", "+ )")
_BARE_STEMS = ("denies", "denied", "negatives", "pertinent negatives", "patient denies")
_BULLET = re.compile(r"[ \t]*(?:[-*•·o]|\d{1,2}[.)]|[a-z]\))[ \t]+")


def field_answer(folded: str, term: tuple[int, int], sentence: tuple[int, int], end: int) -> tuple[str, str] | None:
    """If a term is in a field's label, the assertion that the field's answer gives before `end`, and that answer."""
    (field, kinds), term_end = _answers(), term[1]
    reach = min(end, term_end + LONGEST_FIELD)
    if led := _LEADING_ANSWER.search(folded, max(0, term[0] - 18), term[0]):
        return kinds[led[1] or led[2]], led[1] or led[2]
    if choice := _MAY_BE_CHOICE.search(folded, term_end, reach) and _CHOICES.match(folded, term_end, reach):
        ticked = choice["led"] or choice["trailed"] or ""
        if choice["blank"]:
            return "set aside", "not filled in"
        if answer := next((answer for answer in (ticked, ticked.split()[0]) if answer in kinds), None):
            return kinds[answer], answer
    if not (found := field.match(folded, term_end, reach)):
        ends_in_answer = folded[max(sentence[0], sentence[1] - 6) : sentence[1]].rstrip(" .").endswith(_ANSWER_ENDS)
        bare = ends_in_answer and _RUN_ON_FORM.fullmatch(folded, *sentence) and _NEXT_ANSWER.match(folded, term_end)
        return (kinds[answer := bare[1].replace(" ", "")], answer) if bare else None
    answer = " ".join(found["answer"].split())
    # With no mark between them, a word on the next line may be anything.
    if found["weak"] and (len(answer) == 1 or folded[found.end() : found.end() + 1] not in ".\n"):
        return None
    return kinds[answer], answer


def own_field(before: str, after: str) -> str:
    """The words before a term in a label, without the earlier fields of its line."""
    earlier = _OWN_LABEL.match(after) and _LAST_FIELD.match(before)
    return before[earlier.end() :] if earlier else before


def stem_over(text: str, item_start: int) -> str:
    """The line that introduces the list in which an item starts, such as "No history of", or nothing."""
    end = text.rfind("\n", 0, item_start)
    if end < 0 or len(text[end + 1 : item_start].strip()) > 3:
        return ""
    line = text[end + 1 : end + 2 + LONGEST_ITEM].partition("\n")[0]
    is_bulleted = bool(_BULLET.match(line))
    for _ in range(MOST_ITEMS):
        is_bare = len(line.split()) <= LONGEST_BARE_ITEM and not line.rstrip().endswith(".")
        is_item = _BULLET.match(line) if is_bulleted else is_bare
        if end < 0 or ":" in line or not line.strip() or not (is_item or (is_bulleted and "  " in line.strip())):
            break
        start = text.rfind("\n", 0, end)
        if is_bulleted and start > 0 and not text[start:end].strip():
            end, start = start, text.rfind("\n", 0, start)
        line, end = text[start + 1 : end].rstrip(), start
        if line.lower().endswith((":", " of", " for")) or line.lower() in _BARE_STEMS:
            return line.removesuffix(":").rpartition(". ")[2]
    return ""


@cache
def _answers() -> tuple[re.Pattern[str], dict[str, str]]:
    kinds = {answer: kind for kind, listed in data_file("cues")["answers"].items() for answer in phrases(listed)}
    either = "|".join(re.escape(answer).replace(r"\ ", r"\s+") for answer in sorted(kinds, key=len, reverse=True))
    return re.compile(rf"{_REST_OF_LABEL}{_PARTING}(?P<answer>{either})(?![\w/]|-\w|\.\d){_CLOSES}"), kinds
