"""Modifiers that a chart must state beside a thing: the setting of a treatment, and the grade of a toxicity."""

from dataclasses import replace

from chartsift.engine.eligibility.wording.quantities import EXACTLY
from chartsift.engine.eligibility.wording.syntax import NEGATIONS, PERIODS, TENSES, Phrase
from chartsift.engine.eligibility.wording.words import Word, having, listed, text_of
from chartsift.engine.facts.knowledge import Knowledge

_ADVANCED = ("metastatic", "advanced", "recurrent", "relapsed")
_ADJUVANT = ("adjuvant", "neoadjuvant", "neo")


def with_setting(phrase: Phrase, knowledge: Knowledge) -> tuple[Phrase, tuple[str, ...]]:
    """Reads "for metastatic breast cancer". With it go the other cancers, for which a treatment does not count."""
    cancers = [word for word in having(phrase.tail, "concept") if word.value in knowledge.cancers]
    idle = [*cancers, *having(phrase.tail, "link", "filler", "generic", "or", ",", "now")]
    idle += [word for word in having(phrase.tail, "aside") if _only_names_therapies(word, knowledge)]
    said = set(text_of(word for word in phrase.tail if word not in idle).lower().split()) - {"setting", "locally"}
    if not (cancers or said) or not (said <= set(_ADVANCED) or said <= set(_ADJUVANT)):
        return phrase, ()
    if any(word.value in knowledge.metastases for word in cancers) or said & set(_ADVANCED):
        setting = [Word("qualifier", "", "advanced setting")]
    else:
        setting = [Word("qualifier", "", "adjuvant setting")] if said else []
    own = " ".join(f"{word.text} {word.value.name}" for word in cancers if word.value not in knowledge.unsited_cancers)
    others = tuple(name for name in sorted(listed("cancers")) if own and name.lower() not in own.lower())
    tense = [] if phrase.having(*TENSES) else [Word("ever", "")]
    if any(word.value.startswith("current") for word in having(phrase.tail, "now")) and not phrase.having(*PERIODS):
        # An old treatment may have been for something else.
        tense.append(Word("recent", "", "illness"))
    return replace(phrase, words=[*phrase.words, *setting, *tense], tail=[]), others


def _only_names_therapies(aside: Word, knowledge: Knowledge) -> bool:
    named = having(aside.value, "concept")
    is_plain = not having(aside.value, *NEGATIONS, *PERIODS, "except", "allowed", "bound", "if")
    return is_plain and bool(named) and all(word.value in knowledge.cancer_therapies for word in named)


def with_grade(phrase: Phrase, *, is_exclusion: bool) -> tuple[Phrase, bool]:
    """ "Neuropathy > grade 1" is said to be of grade 2 or more. True if it must not be, as in "grade 1 or less"."""
    for word in phrase.having("bound"):
        (than, grade), *more = word.value.bounds.items()
        is_ceiling = than in ("below", "at_most")
        lowest = grade + (than in ("above", "at_most"))
        # What rules a patient out at "grade 2" has lost its ≥.
        is_floor = is_exclusion != bool(phrase.having(*NEGATIONS))
        is_open = (than != EXACTLY or is_floor) and (not more or (not is_ceiling and more[0][1] >= 4))
        if "grade" in word.text.lower() and is_open and lowest in (2, 3):
            qualifier = Word("qualifier", word.text, f"of grade {lowest:g} or more")
            return replace(phrase, words=[qualifier if each is word else each for each in phrase.words]), is_ceiling
    return phrase, False
