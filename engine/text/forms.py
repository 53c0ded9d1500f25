"""What stands outside a term's sentence and still speaks of it: a field's answer, and the stem over a list."""

import re
from functools import cache
from itertools import pairwise

from chartsift.engine.text.wordlists import data_file, phrases

MOST_ITEMS, LONGEST_ITEM, LONGEST_BARE_ITEM, LONGEST_FIELD = 25, 90, 5, 160
LONGEST_LABEL = 25
_TICKED, _EMPTY = r"(?:[\[(] ?[x✓✔] ?[\])]|[☑☒●◉]|_+x_+)", r"(?:\[ *\]|\( +\)|[☐○◯]|_{2,})"
_NEXT_WORD = r"(?:[ /-]{1,2}|\n(?=by |of |in ))(?!and |but |with |which |is |was )[a-z]++"
_REST_OF_LABEL = rf"(?:'s|\(s\))?(?:{_NEXT_WORD}){{0,5}}(?: [<>≥] ?\d+ ?mg)?(?: ?\([^()\n]{{2,60}}\))?"
_PARTING = (
    r"(?:[ *]*(?:(?:=|-+)>|[:?=|\[])|(?: ?\.){2,}|\t|  | -+(?= )| (?=0 ?[,;)])| ?_{3,}|(?P<weak>\. | *\n))[\s:?|*.]*"
    r"(?:(?:a|answer|(?:patient )?response): *|(?:pt|patient) (?:states|says|answers|reports) )?"
)
_CLOSES = r"(?= *(?:[.,;|\n\t()\[\]-]|$)|  | / | [a-z][a-z /-]{1,40}[:?=]| \d)"
_CHOICES = re.compile(
    rf"{_REST_OF_LABEL}[\s:?|.]*(?:(?:(?:{_EMPTY} ?[a-z/]+(?: [a-z]+)?\s+)*{_TICKED} ?(?P<led>[a-z]+(?: [a-z]+)?)"
    rf"|(?:[a-z]+ ?{_EMPTY}\s*)*(?P<trailed>[a-z]+) ?{_TICKED})|(?:yes ?/? ?)?\((?P<ringed>no|yes(?=\) ?/? ?no))\)"
    rf"|(?P<blank>(?:{_EMPTY} ?(?:yes|no)\s*){{2}}"
    rf"|(?:(?:yes|no) ?{_EMPTY}\s*){{2}}|y(?:es)? ?/ ?no?\b(?! ?[:?)])))"
)
_MAY_BE_CHOICE = re.compile(r"\[|☐|☑|☒|○|◯|_|\([ x✓✔]|/ ?\(?n")
_LEADING_ANSWER = re.compile(
    rf"^(?:[ \[(]*(y|n|yes|no)(?:[\])|:] *|\t| {{2,}})|(?:{_EMPTY} ?yes +)?{_TICKED} ?(yes|no) +(?:{_EMPTY} ?no +)?)\Z",
    re.MULTILINE,
)
# With nothing between its fields, a form is known by having several answers, and by opening or ending with one.
_BARE_ANSWER = re.compile(r"(?<![\w/'.-])(yes|no|y|n|denied)(?![\w/'-])|\( ?([-+]) ?\)")
_STATEMENT = re.compile(
    r"(?!\W*(?:ha[sd]|have|is|was|any|do|does|did)\s(?:you|the|s?he)\b).*\b(?:has|with|show[se]|reveal|diagnosed)"
)
_SET_OFF = re.compile(r"[\[(]|[yn]\w* [-/]")
_BOX_BETWEEN = re.compile(r"[\Wx]*|\sor\s")
_QUESTION_GOES_ON = r"[^.?:\n]{0,90}+(?:\? \([^()\n]{1,30}\)|(?=\?))"
_LAST_FIELD = re.compile(r"(?s).*[:=?] ?\S.*?(?:  |\t| / | \| )(?=[^:=?]*\Z)")
_OWN_LABEL = re.compile(r"[\w ]{0,25}[:=?]")
_STEM_ENDS = (":", " -", " of", " for", " have", " with", " following", " following.", "pertinent negatives")
_BARE_STEMS = ("denies", "denied", "negatives", "pertinent negatives", "patient denies")
_COLUMNS = re.compile(r"\S(?:  |\t)")
_BULLET = re.compile(r"[ \t]*(?:[-*•·o>]|\d{1,2}[.)]|[a-z]\))[ \t]+")


def field_answer(folded: str, term: tuple[int, int], sentence: tuple[int, int], end: int) -> tuple[str, str] | None:
    """If a term is in a field's label, the assertion that the field's answer gives before `end`, and that answer."""
    (field, kinds), term_end = _answers(), term[1]
    reach = min(end, term_end + LONGEST_FIELD)
    if answer := _in_run_on_form(folded, term, sentence):
        return kinds[answer], answer
    if led := _LEADING_ANSWER.match(folded, folded.rfind("\n", 0, term[0]) + 1, term[0]):
        return kinds[led[1] or led[2]], led[1] or led[2]
    if choice := _MAY_BE_CHOICE.search(folded, term_end, reach) and _CHOICES.match(folded, term_end, reach):
        ticked = choice["led"] or choice["trailed"] or choice["ringed"] or ""
        if choice["blank"]:
            return "set aside", "not filled in"
        if answer := next((answer for answer in (ticked, ticked.split()[0]) if answer in kinds), None):
            return kinds[answer], answer
    if not (found := field.match(folded, term_end, reach)):
        return None
    answer = " ".join(found["answer"].split())
    if _needs().get(answer, "") not in folded[term[0] : found.start("answer")]:
        return None
    # With no mark between them, a word on the next line may be anything.
    if found["weak"] and (
        len(answer) == 1
        or folded[found.end() : found.end() + 1] not in ".\n"
        or _STATEMENT.match(folded, sentence[0], term[0])
    ):
        return None
    return kinds[answer], answer


def _in_run_on_form(folded: str, term: tuple[int, int], sentence: tuple[int, int]) -> str | None:
    """As in "asthma N gout Y" and "(-) asthma (+) gout"."""
    line = folded[slice(*sentence)].rstrip(" .])")
    leads = _SET_OFF.match(line) and _BARE_ANSWER.search(line, 0, 5)
    if not (leads or line.endswith(("yes", "no", " y", " n", "(y", "(n", "[y", "[n", "-", "+"))) or "_" in line:
        return None
    answers = list(_BARE_ANSWER.finditer(folded, *sentence))
    if leads:
        own = [each for each in answers if each.end() <= term[0]][-1:]
    else:
        own = [each for each in answers if each.start() >= term[1]][:1]
    if len(answers) < 2 or not own or max(own[0].start() - term[1], term[0] - own[0].end()) > LONGEST_LABEL:
        return None
    if not leads and folded.count(":", term[1], own[0].start()) > 1:
        return None
    is_choice = any(_BOX_BETWEEN.fullmatch(folded, one.end(), other.start()) for one, other in pairwise(answers))
    return None if is_choice else own[0][1] or f"({own[0][2]})"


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
        if end < 0 or ":" in line or not line.strip() or not (is_item or (is_bulleted and _COLUMNS.search(line))):
            break
        start = text.rfind("\n", 0, end)
        if is_bulleted and start > 0 and not text[start:end].strip():
            end, start = start, text.rfind("\n", 0, start)
        line, end = text[start + 1 : end].rstrip(), start
        if (said := line.lower()).endswith(_STEM_ENDS) or said in _BARE_STEMS or " of the following " in said:
            return line.rstrip(" .-").rpartition(". ")[2]
    return ""


@cache
def _needs() -> dict[str, str]:
    return {
        answer: words for words, listed in data_file("cues")["answers_only_to"].items() for answer in phrases(listed)
    }


@cache
def _answers() -> tuple[re.Pattern[str], dict[str, str]]:
    kinds = {answer: kind for kind, listed in data_file("cues")["answers"].items() for answer in phrases(listed)}
    either = "|".join(re.escape(answer).replace(r"\ ", r"\s+") for answer in sorted(kinds, key=len, reverse=True))
    label = rf"(?:{_QUESTION_GOES_ON}|{_REST_OF_LABEL})"
    return re.compile(rf"{label}{_PARTING}(?P<answer>{either})_*(?![\w/]|-\w|\.\d){_CLOSES}"), kinds
