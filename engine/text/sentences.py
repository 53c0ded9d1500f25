"""The sentence around a position. Notes are never split whole: most of their sentences hold no term."""

import re
from collections.abc import Iterator
from functools import cache
from string import ascii_letters

from chartsift.engine.text.wordlists import word_set

USUAL_REACH, LONGEST_REACH = 80, 260
# Editors that wrap text by hand or by width leave lines of about this length.
WRAPPED_LINE = range(52, 101)
# No one types a line this long: its line breaks were lost, and arrive as runs of spaces.
LONGEST_TYPED_LINE = 160

# A pattern skips ahead to its first characters only if each choice opens with a plain one.
_MARK = re.compile(r"\.|!|\?|\n|•|:(?=\s*1[.)]\s)")
_MARK_OR_GAP = re.compile(rf"{_MARK.pattern}|   +")
_LIST_NUMBER = re.compile(r"\d{1,2}[.)](?:\s|[A-Z])")
_NEW_ITEM = re.compile(r"[ \t]*(?:[-*•#>\[☐☑☒]|\d{1,2}[.)]\s|[A-Za-z][\w/ &]{0,30}:|\r?\n|$)")
_COLUMNS = re.compile(r"\S(?: {3,}|\t| \| )\S")
_PROTEIN_CHANGE = re.compile(r"\(?[A-Z][a-z]{0,2}\d")
# Most full stops are settled by this alone.
_BEFORE_A_SENTENCE = re.compile(r"(?<=\w\w)\.(?:\n| {1,2}[A-Z][^.]|[A-Z]{2})")
_GO_ON = ("with no", "no hx", "no h/o", "fam. hx", "nies hx", "neg. hx")
_OF_A_WORD = f"{ascii_letters}."


def sentence_around(text: str, start: int, end: int) -> tuple[int, int]:
    """The span of the sentence that holds `text[start:end]`, without the space around it."""
    first = _start_before(text, start)
    last = min(len(text), end + LONGEST_REACH)
    for mark in _candidates(text, end, last):
        if _ends_sentence(text, *mark.span()):
            last = mark.start() if mark[0] == "•" else mark.end()
            break
    else:
        last = last if last == len(text) else max(end, text.rfind(" ", end, last))
    sentence = text[first:last]
    return min(start, last - len(sentence.lstrip())), max(end, first + len(sentence.rstrip()))


def _start_before(text: str, position: int) -> int:
    # Most sentences start close by, and a short look is quicker.
    for reach in (USUAL_REACH, LONGEST_REACH):
        earliest = max(0, position - reach)
        for mark in reversed(list(_candidates(text, earliest, position + 3))):
            if mark.end() <= position and _ends_sentence(text, *mark.span()):
                return mark.end()
        if not earliest:
            return 0
    return text.find(" ", earliest, position) + 1 or earliest


def _candidates(text: str, start: int, end: int) -> Iterator[re.Match[str]]:
    """Spaces are so many that looking at each is worth avoiding."""
    return (_MARK_OR_GAP if text.find("   ", start, end) >= 0 else _MARK).finditer(text, start, end)


def _ends_sentence(text: str, start: int, end: int) -> bool:
    mark = text[start]
    if mark == ".":
        return _is_full_stop(text, start)
    if mark == "\n":
        return not is_wrapped(text, start)
    if mark == " ":
        return _is_lost_line_break(text, start, end)
    if mark == "?":
        # "?MI" doubts what follows, and "Smoker? No" is one statement.
        return text[end : end + 1] in (" ", "\n") and text[start - 1 : start].isalpha() and not _is_answer(text, end)
    return True


def _is_answer(text: str, position: int) -> bool:
    return text[position : position + 12].lstrip().lower().startswith(("no", "yes", "never", "["))


def _is_full_stop(text: str, at: int) -> bool:
    if _BEFORE_A_SENTENCE.match(text, at) and not text[max(0, at - 7) : at].lower().endswith(_going_on()):
        return True
    following = text[at + 1 : at + 5]
    if following.startswith(("..", " . .")) or text.endswith(("..", ". . "), 0, at):
        # Dots that lead to a field's answer.
        return False
    if following[:1].isdigit():
        return not text[at - 1 : at].isdigit() and bool(_LIST_NUMBER.match(following))
    word = _last_word(text, at).lower()
    if word in word_set("sentences", "never_last") or text[max(0, at - 7) : at].lower().endswith(_GO_ON):
        return False
    if word == "p" and _PROTEIN_CHANGE.match(text, at + 1):
        return False
    following = following.lstrip(" \xa0")
    if following[:1] in ",;)":
        return not following
    is_short_form = len(word) == 1 or "." in word or word in word_set("sentences", "abbreviations")
    if not is_short_form:
        return True
    # "b.i.d. Lasix" ends an item; "H. pylori" and the inside of "M.D." do not.
    return following[0] in "\r\n" or (following[0].isupper() and following[1:2] != ".")


@cache
def _going_on() -> tuple[str, ...]:
    return *word_set("sentences", "never_last"), *_GO_ON


def _last_word(text: str, end: int) -> str:
    before = text[max(0, end - 10) : end]
    return before[len(before.rstrip(_OF_A_WORD)) :]


def is_wrapped(text: str, at: int) -> bool:
    """Whether the line break at a position falls inside a sentence."""
    if _NEW_ITEM.match(text, at + 1):
        return False
    earliest = max(0, at - WRAPPED_LINE.stop)
    line = text[max(earliest, text.rfind("\n", earliest, at) + 1) : at].rstrip()
    if not line or line[-1] in ".!":
        return False
    if line[-1] == "," or line.rsplit(None, 1)[-1].lower() in word_set("sentences", "never_end_a_line"):
        return True
    following = text[at + 1 : at + 60].lstrip(" \t")
    if line[-1] in ":?":
        return _is_answer(following, 0)
    if _COLUMNS.search(line):
        return False
    if following[:1].islower():
        return len(line) >= WRAPPED_LINE.start // 2 or text[at + 1] == " "
    return len(line) in WRAPPED_LINE and not _NEW_ITEM.match(line.split(":")[-1]) and not line.isupper()


def _is_lost_line_break(text: str, start: int, end: int) -> bool:
    if text[start - 1 : start] == ":" or (text[end : end + 1].isdigit() and not _LIST_NUMBER.match(text, end)):
        return False
    if text[end : end + 14].split(" ")[0].lower() in word_set("sentences", "status_columns"):
        return False
    line_start = text.rfind("\n", max(0, start - LONGEST_TYPED_LINE), start) + 1 or max(0, start - LONGEST_TYPED_LINE)
    if text[end : end + 1].islower() or _last_word(text, start).lower() in word_set("sentences", "never_end_a_line"):
        return False
    return len(text) > line_start + LONGEST_TYPED_LINE and text.find("\n", end, line_start + LONGEST_TYPED_LINE) < 0
