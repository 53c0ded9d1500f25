"""The Facts of the patient's death. Most deaths that notes tell of are other people's."""

import re
from collections.abc import Iterator, Sequence

from chartsift.engine.facts.demographics import from_patient_table
from chartsift.engine.facts.fact import Fact
from chartsift.engine.records import ROW, Assertion, Chart, Note
from chartsift.engine.terminology.concepts import Concept, Kind
from chartsift.engine.text.assertion import Context
from chartsift.engine.text.cues import cue_list, holds_any, words_of
from chartsift.engine.text.dates import dates_in
from chartsift.engine.text.sections import section_at
from chartsift.engine.text.sentences import sentence_around
from chartsift.engine.text.spacing import fold

DEATH = Concept("death of the patient", "death", Kind.OTHER)
DEATH_BY_TODAY = Concept("death of the patient, even after the index date", "death", Kind.OTHER)
# A note tells of its own patient's death within months, and of a relative's after many years.
LONGEST_DAYS_TO_TELL = 400

_WORDS = (
    *("dea", "died", "expir", "pass", "ceased", "pronounc", "autopsy", "succumbed", "mortem", "tod ", "tod:"),
    *("morgue", "mortuary", "funeral", "widow", "demise", "coroner", "examiner", " battle", " fight"),
)
_CLOCK = r"(?:\d\d?:\d\d|[0-2]\d[0-5]\d\b|\d\d? ?[ap]\.?m)"
_ADVERBIAL = r"at|on|in|this|last|yesterday|today|over|early|despite|from|of|due|after|\w+ly|with|as of"
_ENDS = r" *(?:[.,;)\n]|$)"
_DIED = (
    r"died(?! down)|passed away|succumbed|ceased to breathe|lost (?:his|her) (?:\w+ )?(?:battle|fight) (?:with|against)"
    r"|(?:pronounced|found|declared) (?:brain[ -])?(?:dead|deceased)|dead on arrival"
    rf"|(?:expired|deceased)(?={_ENDS}| (?:{_ADVERBIAL})\b| [\d@])"
    rf"|passed(?= (?:peacefully|at home|last night|this morning|yesterday|on \w+day){_ENDS}| peacefully| on \d)"
)
_FIELD = (
    r"disposition|(?:vital |patient |discharge |(?<!\w ))status|condition (?:at|on) discharge|discharge condition"
    r"|outcome|reason for discharge[a-z ]{0,30}"
)
_RECORDED = (
    r"(?:time|date)(?:/time)? of death(?: (?:was|is|at|called))*[: ]+(?:\d|[a-z]+\.? \d)"
    rf"|(?:{_FIELD}) *[:=-]\s*(?:expired|deceased|dead|died|death)|deceased *[:?] *y(?:es)?\b"
    rf"|(?:pronounced|tod)(?: (?:was|at|@|called))*[: ]+{_CLOCK}|(?<=found )(?:him|her) dead"
    r"|death (?:was )?(?:pronounced|confirmed|declared|verified|occurred)"
    r"|(?:body|remains|discharged|transported) (?:\w+ ){0,3}to:? (?:the )?(?:morgue|mortuary)"
    r"|(?:body|remains) (?:\w+ ){0,3}to (?:the )?(?:funeral home|medical examiner|coroner)"
    r"|(?:death|expiration) (?:note|summary|pronouncement)|death certificate (?:was )?(?:signed|completed)"
    r"|(?:autopsy|post[ -]?mortem) (?:report|findings|care)|cause of death *(?::|is|was) *(?!n/?a)[a-z]"
    r"|(?:death|passing) of (?:the|this|our|your) patient\b(?!'s)|(?:patient|pt|veteran)'s widow(?:er)?\b"
)
_NAMED = (
    r"(?:(?:patient|pt|veteran)(?:'s)?|(?:mrs?|ms)\.? \w+'s) (?:death|passing|demise)"
    rf"(?={_ENDS}| (?:on|at|this|last|yesterday|today|was|from)\b)"
    rf"|(?:patient|pt|veteran) (?:(?:is|was) (?:now )?(?:brain[ -])?dead|has passed)(?={_ENDS})"
)
_DEATH = re.compile(rf"\b(?:(?P<recorded>{_RECORDED})|(?P<named>{_NAMED})|{_DIED})")
# No list of phrasings is complete, so any other word of death is left for a person to check.
_HINT = re.compile(
    r"\b(?:death(?! *: *(?:n/?a|none)?\s*$)|dead(?! (?:space|tired|tissue|skin|bowel))"
    r"|deceased(?![ -]donor| *[:?] *no?\b)|demise|morgue|obituary"
    rf"|(?:his|her) passing|(?:s?he|patient|pt) (?:ha[sd] )?passed(?={_ENDS})"
    r"|condolences?|sympathy card|bereavement|funeral|cremat\w+|coroner"
    r"|pronounce (?:the )?(?:patient|pt)|(?:pt|patient|was|arrived) doa|(?:no|without|obtain|achieve) rosc"
    r"|(?:was|been) killed|not be revived|medical examiner"
    r"|(?:organ|tissue) procurement|did not survive|no longer (?:living|alive|with us)"
    r"|(?:efforts|resuscitation|cpr|code) (?:was |were )?(?:ceased|terminated|stopped|unsuccessful))\b"
)
_SIGN_OF_LIFE = re.compile(
    r"\b(?:seen (?:today|in clinic)|presents|returns|here for|denies|complains|feels|(?:doing|feeling) (?:well|better)"
    r"|tolerating|on exam|bp:? \d|ecog\W+[0-4])\b"
)
_AGE = re.compile(r"\b(?:year[ -]old|y/?o)\b")
_PATIENT = frozenset({"patient", "pt", "veteran", "resident", "mr", "mrs", "ms", "miss", "decedent"})
_ADULTS = frozenset({"man", "woman", "male", "female", "gentleman", "lady"})
_PRONOUNS = frozenset({"he", "she"})
_SUPPOSED = frozenset({"if", "should", "whether", "unless", "dreamt", "thought", "wishes", "wish", "feels"})
_FORESEEN = re.compile(
    r"\b(?:event of|upon|until|prepar|anticipat|expect|risk|fear|afraid|discuss|thoughts?\b|thinking|ideation|wish"
    r"|denie|sudden cardiac|imminent|plan|including|may\b|can\b|could(?! not)|will\b|if\b|works)"
)
_DENIED = frozenset(
    {"would", "could", "might", "not", "never", "nearly", "almost", "error", "erroneously", "incorrectly"}
)
_HINT_DENIED = _DENIED - {"could", "not"} | {"no"}


def death_facts(chart: Chart, notes: Sequence[Note]) -> list[Fact]:
    if chart.is_dead and not (chart.death_date and chart.index_date and chart.death_date > chart.index_date):
        return [from_patient_table(chart, DEATH, result=f"on {chart.death_date}" if chart.death_date else "")]
    facts = [fact for order, note in enumerate(notes) if note.revision != ROW for fact in _told_in(note, order)]
    if facts and (told := facts[-1].note.date):
        later = (note for note in notes if note.date and note.date > told)
        if visit := next((note for note in later if _reads_like_visit(fold(note.text))), None):
            for fact in facts:
                fact.context = Context(Assertion.UNCERTAIN, f"the note of {visit.date} reads like a visit")
    return facts or _hints(notes)


def _reads_like_visit(folded: str) -> bool:
    """The summary of a death gives an age too."""
    return bool(_SIGN_OF_LIFE.search(folded) or (_AGE.search(folded) and not _HINT.search(folded)))


def _hints(notes: Sequence[Note]) -> list[Fact]:
    """In the notes since the last that reads like a visit."""
    for order, note in reversed(list(enumerate(notes))):
        folded = fold(note.text) if note.revision != ROW else ""
        if _reads_like_visit(folded):
            break
        for said in _HINT.finditer(folded):
            start, end = sentence_around(note.text, *said.span())
            fact = Fact(note, order, DEATH, said.span(), (start, end), section_at(note.text, said.start()))
            before = words_of(fact.before)
            is_unreal = (
                _FORESEEN.search(folded, start, end)
                or not _HINT_DENIED.isdisjoint(before[-5:])
                or before[-1:] == ["not"]
            )
            is_others = fact.section.kind in ("family", "mixed", "social") or "relative" in (
                _subject(before if _DEATH.search(folded, start, end) else before[-4:]),
                _subject(words_of(fact.after)[:6], first=True) if re.match(" (?:of|on|for) ", fact.after) else "",
            )
            if not (is_others or is_unreal):
                fact.context = Context(Assertion.UNCERTAIN, "it may tell of the patient's death")
                return [fact]
    return []


def _told_in(note: Note, order: int) -> Iterator[Fact]:
    folded = fold(note.text)
    for said in _DEATH.finditer(folded) if any(word in folded for word in _WORDS) else ():
        start, end = sentence_around(note.text, *said.span())
        fact = Fact(note, order, DEATH, said.span(), (start, end), section_at(note.text, said.start()))
        before = words_of(fact.before)
        is_old = note.date and any(
            (note.date - dated.latest).days > LONGEST_DAYS_TO_TELL
            for dated in dates_in(note.text, said.end(), min(end, said.end() + 25), note.date)
        )
        is_unreal = not _DENIED.isdisjoint(before[-3:]) or not _SUPPOSED.isdisjoint(before)
        if fact.section.kind in ("family", "mixed") or is_old or is_unreal or "in error" in fact.after:
            continue
        subject = _subject(before)
        if said["named"]:
            is_other = _subject(words_of(fact.after)[:3], first=True) == "relative"
            subject = "" if is_other or _FORESEEN.search(folded, start, said.start()) else "patient"
        if subject in _PRONOUNS or (not subject and start):
            # "Her father had CAD. He died at 60."
            earlier = sentence_around(note.text, *[max(0, start - 2)] * 2) if start else (0, 0)
            is_history = fact.section.kind == "social" or re.match(r" at (?:the )?(?:age|\d\d\b(?![:\d]))", fact.after)
            subject = (
                "relative"
                if is_history or _subject(words_of(note.text[slice(*earlier)]), first=True) == "relative"
                else subject
            )
        opens = not (before or said["named"]) and not said[0].startswith("expired")
        if subject in ("patient", *_PRONOUNS) or (not subject and (said["recorded"] or opens)):
            yield fact


def _subject(words: list[str], *, first: bool = False) -> str:
    """Who is spoken of: "patient", "relative", a pronoun, or no one."""
    relatives, subject = cue_list("family", "relatives"), ""
    for place, word in enumerate(words):
        earlier = [each for each in words[max(0, place - 3) : place] if each not in cue_list("grammar", "possessives")]
        following = words[place + 1 : place + 3]
        if word in relatives or " ".join(words[max(0, place - 1) : place + 1]) in relatives:
            came_along = earlier[-1:] in (["with"], ["by"], ["from"], ["including"], ["per"]) and "who" not in following
            is_last = place == len(words) - 1
            if is_last or not (came_along or holds_any(following, "family", "tellers")):
                subject = "relative"
        elif word in _PATIENT and following[:1] != ["s"] and not (subject and earlier[-1:] == ["of"]):
            subject = "patient"
        elif word in _ADULTS and earlier[-1:] in (["old"], ["yo"]):
            subject = subject or "patient"
        elif word in _PRONOUNS and subject != "relative":
            subject = subject or word
        elif word in ("dog", "cat", "pet", "baby", "infant", "fetus", "child", "battery", "prescription", "insurance"):
            subject = "relative"
        if first and subject:
            break
    return subject
