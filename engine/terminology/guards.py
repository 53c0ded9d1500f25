"""What an ambiguous term needs around it, and what rules it out."""

import re
from functools import lru_cache

from msgspec import Struct

_CLAUSE = re.compile(r"(not )?(?:(after|before|near) (.+)|in capitals)")
_COULD_BE_A_WORD = re.compile(r"\w{1,2}|(?=.*[aeiouy])\w{3}", re.IGNORECASE)
_LONGEST_WORDLIKE = 3
_REACH = {"after": 70, "before": 40, "near": 120, "capitals": 20}
_GAP = r"(?:[^\w\n.;]|\.(?=\d)){0,12}"


class Clause(Struct, frozen=True):
    place: str
    words: str
    forbids: bool

    def holds(self, text: str, start: int, end: int) -> bool:
        reach = _REACH[self.place]
        left = max(0, start - reach)
        if self.place == "capitals":
            return (text[left:start] + text[end : end + reach]).isupper()
        pattern = _pattern(self.place, self.words)
        if self.place == "before":
            return bool(pattern.match(text[end : end + reach].lower()))
        if pattern.search(text[left:start].lower()):
            return True
        return self.place == "near" and bool(pattern.search(text[end : end + reach].lower()))


class Guard(Struct, frozen=True):
    """A term counts where no clause forbids it and, if any clauses call for it, one of them holds."""

    exact: str = ""
    """The term as it must be written, if its case matters."""
    clauses: tuple[Clause, ...] = ()
    in_notes_only: bool = False
    """Whether it is no name for its concept: "brain" means brain metastases only in a list of them."""

    @property
    def needs_context(self) -> bool:
        return any(not clause.forbids or clause.place == "capitals" for clause in self.clauses)

    def allows_alone(self, typed: str) -> bool:
        """Whether a person who types this means the term: "tia" is TIA, but "all" is not ALL, nor "aid" AIDS."""
        if self.in_notes_only or not self.exact:
            return not self.in_notes_only
        return self.exact in typed if self.needs_context else self.exact.lower() in typed.lower()

    def allows(self, text: str, start: int, end: int) -> bool:
        if self.exact and text[start:end] not in (self.exact, self.exact + "s"):
            return False
        wanted = None
        for clause in self.clauses:
            if clause.forbids:
                if clause.holds(text, start, end):
                    return False
            elif not wanted:
                wanted = clause.holds(text, start, end)
        return wanted is not False


def guard_for(term: str, context: str = "") -> Guard | None:
    """The guard for a term and its context, such as "near cardi*/stent; not before #"."""
    if len(term) > _LONGEST_WORDLIKE and not context:
        return None
    exact = term if _COULD_BE_A_WORD.fullmatch(term) and term != term.lower() else ""
    clauses, in_notes_only = [], False
    for written in filter(None, map(str.strip, context.split(";"))):
        if written == "as written":
            exact = term
        elif written == "in notes only":
            in_notes_only = True
        elif clause := _CLAUSE.fullmatch(written):
            clauses.append(Clause(clause[2] or "capitals", clause[3] or "", forbids=bool(clause[1])))
        else:
            raise ValueError(f"{written!r} is not a context: write after, before or near, then words")
    return Guard(exact, tuple(clauses), in_notes_only) if exact or context else None


@lru_cache(maxsize=4096)
def _pattern(place: str, words: str) -> re.Pattern[str]:
    either = "|".join(map(_word, words.lower().split("/")))
    return re.compile({"after": rf"(?:{either}){_GAP}\Z", "before": rf"{_GAP}(?:{either})", "near": either}[place])


def _word(word: str) -> str:
    body = re.escape(word).replace(r"\*", r"\w*").replace(r"\#", r"\d+(?:\.\d+)?").replace(r"\ ", r"[\s/-]*")
    body = body.replace(r"\.\.\.", r"[\w\s,/]*")
    # With its first letter ahead of the boundary, a search can skip to that letter.
    body = rf"{body[0]}(?<!\w.){body[1:]}" if word[0].isalnum() else body
    return body + (r"\b" if word[-1].isalnum() else "")
