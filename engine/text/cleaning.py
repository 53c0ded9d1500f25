"""A note as its writer meant it: without page footers, wraps, ligatures, entities or wrongly decoded characters.

Stored text never changes. The clean copy remembers how its offsets map back.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from functools import cache, lru_cache

from ahocorasick_rs import AhoCorasick, MatchKind

from chartsift.engine.records import Note
from chartsift.engine.text.spacing import plainly_spaced
from chartsift.engine.text.symbol_fonts import pasted_glyphs
from chartsift.engine.text.wordlists import word_set

Edit = tuple[int, int, str]
Seam = tuple[int, int, int, int]
"""Where an edit starts and ends in the new text, and then in the old."""

FEWEST_OCR_WRAPS, FEWEST_DOUBLED_BREAKS = 3, 4
_ENTITY = re.compile(r"&(?:amp;)?(?:[a-zA-Z]{2,8}\d?|#\d{2,6}|#x[0-9a-fA-F]{2,5});")
_INVISIBLE = "\xad\u200b\u200c\u200d\u2060\ufeff"
_ODD = re.compile(rf"[ÂÃÎÏâ][^\x00-\x7f]+|[ÂÃ] |[ﬀ-ﬆ！-～{_INVISIBLE}]+")
_LINE_END_HYPHEN = re.compile(r"‐(?=\s)")
# Scraps of markup, in a note that is not HTML as a whole.
_TAG = re.compile(
    r"<(?:(?P<line>br ?/?|/(?:p|tr|li|div))|(?P<cell>/t[dh]><t[dh])|/?(?:p|tr|li|div|t[dh]|b|i|u|em|strong))>"
)
_APOSTROPHES = frozenset("´ʼ\ufffd\x92")
_ASCII = bytes(range(128))
_LOST_APOSTROPHE = re.compile(r"[?´`ʼ\ufffd\x92](?<=[a-z]n.)(?=t\b)")
_PAGE_NUMBER = r"(?i:page:? *\d+(?: *(?:of|/) *\d+)?)|- ?\d{1,2} ?-|\f"
_RUNNING_HEAD = (
    r"(?i:\b(?:mrn|dob|mr ?#|acct|printed|confidential|continued|cont'd|accession|patient name)\b|(?:name|patient):)"
)
_FOOTER_LINE = re.compile(
    rf"[ \t\[(]*(?:(?:{_PAGE_NUMBER})\W*|(?=.{{0,110}}$).*(?:{_RUNNING_HEAD}|(?i:page \d+ of \d)).*|\W*)"
)
_PAGE = re.compile(
    r"[Pp](?:age|AGE):? *\d|\n[ \t]*- ?\d{1,2} ?-[ \t\r]*\n|\f|[Cc]ontinued (?:on|from) [a-z]+ page|Printed (?:on|by) "
)
_PAGE_MARKS = AhoCorasick(
    [
        "Page",
        "PAGE",
        "page",
        "Printed ",
        *(f"{digit}{end}" for digit in range(10) for end in ("-\n", "-\r", " -\n", " -\r")),
    ],
    MatchKind.LeftmostFirst,
)
_PAGE_IN_LINE = re.compile(r"(?i)page:? *\d+ *(?:of|/) *\d+\.? ?")
_MID_SENTENCE = re.compile(
    r"\n(?<=[a-z, \t\r]\n)(?<![.:\n]\r\n)(?:(?:[^a-z\n].{0,110}+)?\n){1,8}?(?=[a-z]|\d{2,}[. ](?!of))"
)
_OF_A_PAGE = re.compile(
    rf"{_PAGE_NUMBER}|^ *\d(?: of \d\d?)? *$|\b(?:pg\.?|p\.) ?\d|page break|turn over|confidential"
    r"|^\W*(?:name|patient|re):"
    r"|\b(?:mrn|dob|mr ?#|acct|accession|patient name|fax|nhs|hospital no|chart copy|do not copy|rev\. \d+)\b"
    r"|\b(?:signed|generated|printed|dictated|transcribed)(?: by| on|:| \d)|electronically signed"
    r"|\bcont(?:inued|.d)\b(?! (?!on|from|over)[a-z])|^\W*(?:\w+ \d\d?, |\d\d?/\d\d?/)\d{4}[\d :]*$"
    r"|^(?:st\. )?[^,.:]*\b(?:hospital|clinic|cent(?:er|re)|health(?:care| system)?)\s*(?:$|\|)",
    re.IGNORECASE,
)
_BROKEN_WORD = re.compile(r"-[ \t\r]*\n\s*(?=([a-z]+))")
_DOUBLE_BREAK = re.compile(
    r"\n(?<![.:\n\d)]\n)[ \t\r]*\n"
    r"(?=[ \t]*([A-Za-z]{2,}|\d[\d,.]*\d|\d(?= [a-z]))\b(?!(?<=\d)\.\s[A-Z]|\)|[A-Za-z ]{0,25}:))"
)
_DOUBLE_SPACED = re.compile(r"(?>(?:[^\n]{1,45}+\n\r?\n)+)[^\n]{0,45}\s*")
_BLANK_LINE = re.compile(r"(?<=\n)\r?\n")
_OCR_WRAP = re.compile(r"\. (?=[a-z]{2,}\b|a [a-z])")
_STOP = re.compile(r"\. (?=[A-Za-z(\d])")
_LAST_WORD = re.compile(r"[A-Za-z/]*\Z")


class CleanNote(Note, frozen=True):
    passes: tuple[tuple[Seam, ...], ...] = ()

    def stored_span(self, start: int, end: int) -> tuple[int, int]:
        for seams in reversed(self.passes):
            if at := bisect_right(seams, start, key=lambda seam: seam[0]):
                _, new_end, old_start, old_end = seams[at - 1]
                start = old_start if start < new_end else start - new_end + old_end
            if at := bisect_left(seams, end, key=lambda seam: seam[0]):
                _, new_end, _, old_end = seams[at - 1]
                end = old_end + max(0, end - new_end)
        return start, max(start, end)


def cleaned(note: Note) -> Note:
    note = plainly_spaced(note)
    text, passes = note.text, []
    for find in _PASSES:
        if edits := sorted(find(text)):
            text, seams = _edited(text, edits)
            passes.append(seams)
    return CleanNote(note.patient_id, note.note_id, note.date, text, note.revision, tuple(passes)) if passes else note


def _edited(text: str, edits: list[Edit]) -> tuple[str, tuple[Seam, ...]]:
    pieces, seams, reached, length = list[str](), list[Seam](), 0, 0
    for start, end, new in edits:
        if start >= reached:
            pieces += text[reached:start], new
            length += start - reached + len(new)
            seams.append((length - len(new), length, start, end))
            reached = end
    return "".join([*pieces, text[reached:]]), tuple(seams)


def _odd_characters(text: str) -> Iterator[Edit]:
    # Looking among these few is far quicker than through the whole note.
    unusual = "" if text.isascii() else text.encode(errors="ignore").translate(None, _ASCII).decode()
    yield from pasted_glyphs(text) if max(unusual, default="") >= "\uf000" else ()
    for mark in (
        _LOST_APOSTROPHE.finditer(text) if "?" in text or "`" in text or not _APOSTROPHES.isdisjoint(unusual) else ()
    ):
        yield *mark.span(), "'"
    for at in _LINE_END_HYPHEN.finditer(text) if "‐" in unusual else ():
        yield *at.span(), "-"
    for tag in _TAG.finditer(text) if "<" in text else ():
        yield *tag.span(), "\n" if tag["line"] else " | " if tag["cell"] else ""
    for pattern, may_hold in ((_ENTITY, "&" in text), (_ODD, bool(_ODD.search(unusual + " ")))):
        for odd in pattern.finditer(text) if may_hold else ():
            if (mended := _mended(odd[0])) != odd[0]:
                yield *odd.span(), mended


@lru_cache(maxsize=1024)
def _mended(piece: str) -> str:
    # Slow to import, and few notes need it.
    from ftfy import fix_text

    return fix_text(piece).translate(dict.fromkeys(map(ord, _INVISIBLE))).replace("\xa0", " ")


def _footers(text: str) -> Iterator[Edit]:
    """A page number, with the running heads and blank lines around it."""
    reached = 0
    for page in _PAGE.finditer(text) if "\f" in text or _PAGE_MARKS.find_matches_as_strings(text) else ():
        if page.start() < reached:
            continue
        start = end = text.rfind("\n", 0, page.start() + 1) + 1
        while (stop := text.find("\n", end)) >= 0 and _FOOTER_LINE.fullmatch(text[end:stop]):
            end = stop + 1
        if end < page.end():
            if in_line := _PAGE_IN_LINE.match(text, page.start()):
                yield *in_line.span(), ""
            continue
        while start > reached and _FOOTER_LINE.fullmatch(text[(top := text.rfind("\n", 0, start - 1) + 1) : start - 1]):
            start = top
        # The head of the first page says who the patient is.
        if start:
            goes_on = text[end : end + 1].islower()
            yield start - goes_on, end, " " * goes_on
        reached = end


def _interruptions(text: str) -> Iterator[Edit]:
    """Whatever a page's edge put in the middle of a sentence: a fax line, a letterhead, a name and number."""
    for gap in _MID_SENTENCE.finditer(text):
        line = text[text.rfind("\n", 0, gap.start()) + 1 : gap.start()].rstrip()
        is_open = line.endswith(",") or (
            " " in line and _word_before(line, len(line)).islower() and ":" not in line[-25:]
        )
        between = [each.strip(" \r") for each in gap[0].split("\n") if each.strip(" \t\r")]
        if is_open and between and all(map(_OF_A_PAGE.search, between)):
            yield *gap.span(), " "


def _double_spacing(text: str) -> Iterator[Edit]:
    """Where every short line has a blank one after it, a blank line ends nothing."""
    if _DOUBLE_SPACED.fullmatch(text) and text.count("\n") >= FEWEST_DOUBLED_BREAKS:
        yield from ((*blank.span(), "") for blank in _BLANK_LINE.finditer(text))


def _wraps(text: str) -> Iterator[Edit]:
    for wrap in _BROKEN_WORD.finditer(text):
        first = _word_before(text, wrap.start())
        if len(first) > 1 and first[1:].islower():
            is_compound = not word_set("sentences", "hyphenated").isdisjoint((first.lower(), wrap[1]))
            yield *wrap.span(), "-" * is_compound
    for wrap in _DOUBLE_BREAK.finditer(text):
        line = text[text.rfind("\n", 0, wrap.start()) + 1 : wrap.start()].rstrip()
        is_open = line.endswith(",") or _word_before(line, len(line)).lower() in word_set(
            "sentences", "never_end_a_line"
        )
        is_open &= not line.lower().endswith((": no", ": never", ": denies", ": denied"))
        if is_open or (
            (wrap[1].islower() or line.endswith(" type"))
            and line.count(" ") > 3
            and line[-1].isalpha()
            and not line.isupper()
        ):
            yield *wrap.span(), " "
    if "\n" not in text:
        yield from _scanned_wraps(text)


def _scanned_wraps(text: str) -> Iterator[Edit]:
    """Some scanners end every line with a full stop, so that sentences go on past it in small letters."""
    wraps = [stop.start() for stop in _OCR_WRAP.finditer(text) if not _is_short_form(text, stop.start())]
    if len(wraps) + text.count(",. ") < FEWEST_OCR_WRAPS or 3 * len(wraps) > 2 * text.count(". "):
        return
    for stop in _STOP.finditer(text):
        at = stop.start()
        word = _word_before(text, at)
        is_open = text[at - 1] in ",;-" or (len(word) > 1 and word.lower() in _open_words())
        if is_open or (_OCR_WRAP.match(text, at) and not _is_short_form(text, at)):
            yield at, at + 1, ""


@cache
def _open_words() -> frozenset[str]:
    """Words that are a field's answer, or a unit, may end a line."""
    return word_set("sentences", "never_end_a_line") - {"no", "not", "in", "denied", "never"}


def _is_short_form(text: str, stop: int) -> bool:
    word = _word_before(text, stop).lower()
    return len(word) == 1 or word in word_set("sentences", "abbreviations") | word_set("sentences", "never_last")


def _word_before(text: str, end: int) -> str:
    word = _LAST_WORD.search(text, max(0, end - 15), end)
    return word[0] if word else ""


_PASSES: tuple[Callable[[str], Iterator[Edit]], ...] = (
    _odd_characters,
    _interruptions,
    _footers,
    _wraps,
    _double_spacing,
)
