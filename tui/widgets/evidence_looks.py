"""How each kind of evidence looks. Every kind has a sign and a word, so none relies on colour."""

from collections.abc import Iterable
from typing import NamedTuple

from chartsift.engine.records import Assertion, Evidence


class Look(NamedTuple):
    sign: str
    style: str
    meaning: str


DECIDING = Look("▌", "deciding", "decided the answer")
SUPPORTING = Look("│", "supporting", "bears on the question")
NEGATED = Look("×", "negated", "negated")
FAMILY = Look("⌂", "family", "about someone else")
OUT_OF_WINDOW = Look("«", "out_of_window", "out of the window")
SET_ASIDE = Look("~", "set_aside", "planned, stopped, uncertain or otherwise set aside")
TERM = Look("·", "none", "holds one of the question's terms (blind review)")
MARKED = Look("+", "marked", "marked as evidence by a reviewer")
LOOKS = (DECIDING, SUPPORTING, NEGATED, FAMILY, OUT_OF_WINDOW, SET_ASIDE, TERM, MARKED)


class Highlight(NamedTuple):
    evidence: Evidence
    look: Look

    @property
    def tag(self) -> str:
        """Why it does not count, else its date."""
        return "marked" if self.look is MARKED else str(self.evidence.mark or self.evidence.date or "undated")

    @property
    def term_style(self) -> str:
        return {NEGATED: "strike", TERM: "term"}.get(self.look, "bold underline")


def highlights(evidence: Iterable[Evidence], terms: Iterable[Evidence], marks: Iterable[Evidence]) -> list[Highlight]:
    return [
        *(Highlight(each, look_of(each)) for each in evidence),
        *(Highlight(each, TERM) for each in terms),
        *(Highlight(each, MARKED) for each in marks),
    ]


def look_of(evidence: Evidence) -> Look:
    """Why a sentence does not count is shown even when that is what decided the answer."""
    if evidence.assertion is not Assertion.AFFIRMED:
        return {Assertion.NEGATED: NEGATED, Assertion.FAMILY: FAMILY}.get(evidence.assertion, SET_ASIDE)
    if evidence.out_of_window:
        return OUT_OF_WINDOW
    return DECIDING if evidence.cited else SUPPORTING
