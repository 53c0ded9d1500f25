"""What a phrase asks that names a finding, a drug or a procedure, known to the terminology or not."""

from dataclasses import replace as changed
from functools import cache
from typing import Any

from msgspec.structs import replace

from chartsift.engine.eligibility.wording.logic import all_of, any_of, negated
from chartsift.engine.eligibility.wording.measures import open_measurement
from chartsift.engine.eligibility.wording.qualifiers import with_grade, with_setting
from chartsift.engine.eligibility.wording.quantities import EXACTLY, MG_A_DAY, barred_period
from chartsift.engine.eligibility.wording.syntax import LEVELS, NAMES, NEGATIONS, PERIODS, Phrase, phrases_in
from chartsift.engine.eligibility.wording.words import (
    Word,
    concept_named,
    having,
    is_clinical,
    listed,
    text_of,
    wording_data,
)
from chartsift.engine.facts.cancer.results import reading_of
from chartsift.engine.facts.knowledge import Knowledge
from chartsift.engine.facts.phrases import is_spread, site_named, word_list
from chartsift.engine.questions.criteria import Condition
from chartsift.engine.terminology.concepts import Concept, Kind
from chartsift.engine.terminology.sites import site_annotator
from chartsift.engine.text.assertion import read_around
from chartsift.engine.text.numbers import ROMAN
from chartsift.engine.text.stems import stem
from chartsift.engine.text.wordlists import phrases

LONGEST_PHRASE = 4
RECENT, THIS_ILLNESS = "1 month", "2 years"
_STATES = ("uncontrolled", "poorly controlled", "symptomatic", "unstable", "decompensated")
_PRESENT = ("currently", "current", "now", "active", "ongoing", "concurrent", "concomitant")
_OF_A_STAGE = ("invasive", "advanced", "locally advanced")
_AILING = ("disease", "disorder", "condition", "illness", "problem")
_SIGNS = {"above": ">", "at_least": ">=", "below": "<", "at_most": "<="}
_ABOUT = {"family": "family", "allergy": "allergy", "contraindication": "allergy", "planned": "planned"}


class Things:
    def __init__(self, knowledge: Knowledge, *, is_exclusion: bool, spares_own_cancer: bool) -> None:
        self._knowledge, self._is_exclusion = knowledge, is_exclusion
        self._spares_own_cancer = spares_own_cancer
        """A cancer trial that excludes "malignancy" means another one."""
        self.is_whole = False
        """Whether the phrase at hand is all of its criterion."""

    def condition(self, phrase: Phrase) -> Condition | None:
        """None where too little of it is understood to look for anything."""
        names = self._names(phrase)
        markers = [word for word in having(names, "concept") if word.value.kind is Kind.BIOMARKER]
        if any(word.value.kind is Kind.DRUG for word in having(names, "concept")) or phrase.having(
            "generic", "now", "ever"
        ):
            # "Anti-HER2 therapy" asks for no result.
            markers = markers if phrase.having("positive", "negative") else []
        attributes = [word.value for word in having(names, "asked")]
        names = [word for word in names if word not in markers and word.role != "asked"]
        stage = [each for word in phrase.having("stage") for each in word.value]
        parts = [
            *(self._marker(word, phrase) for word in markers),
            *(Condition(**fields) for fields in attributes),
        ]
        head = next(reversed(having(names, "concept")), None)
        narrowing = [word for word in names if word is not head and word.role != "generic"]
        is_cancer = not head or head.value in self._knowledge.cancers
        if is_cancer and (stage or phrase.having("metastatic")):
            fields: dict[str, Any] = {
                "stage": tuple(dict.fromkeys(stage or ["IV"])),
                "concepts": (head.value.name,) if head else (),
            }
            narrowing += [w for w in phrase.having("qualifier", *PERIODS, "bound") if w.value not in _OF_A_STAGE]
            return all_of([*parts, Condition(**fields, check=text_of([*narrowing, *phrase.tail]))])
        if head:
            narrowing += phrase.having("stage", "metastatic", *LEVELS)
            return all_of([*parts, self._known(head, narrowing, phrase, has_marker=bool(markers))])
        if parts:
            left = text_of([*narrowing, *phrase.having("qualifier", "bound"), *phrase.tail])
            return all_of([*parts, Condition(check=left) if left else None])
        return self._open(names, phrase)

    def _names(self, phrase: Phrase) -> list[Word]:
        """With the words that name one concept together made one: "infection with HIV", "chronic renal disease"."""
        names, terminology = phrase.having(*NAMES), self._knowledge.terminology
        if not names and phrase.having("allergy") and not phrase.tail:
            return [Word("concept", "allergy", self._knowledge.named("allergy"))]
        if len(names) > 1 and (whole := concept_named(text_of(names), terminology)):
            return [Word("concept", text_of(names), whole)]
        is_organ = names and all(word.role == "generic" and word.value.startswith(_AILING) for word in names[1:])
        if (
            is_organ
            and names[0].role == "unknown"
            and (organ := concept_named(f"{names[0].text} disease", terminology))
        ):
            return [Word("concept", text_of(names), organ)]
        concepts = having(names, "concept")
        if len(concepts) == 2 and self._knowledge.are_related(concepts[0].value, concepts[1].value):
            names.remove(max(concepts, key=lambda word: len(self._knowledge.below(word.value))))
        return names

    def _marker(self, word: Word, phrase: Phrase) -> Condition:
        is_negative = phrase.having("negative") or reading_of(word.value.name, "", word.text, "").result == "negative"
        result = "negative" if is_negative else "positive"
        return Condition(concepts=(word.value.name,), result=result, when="ever")  # type: ignore[arg-type]

    def _known(self, head: Word, narrowing: list[Word], phrase: Phrase, *, has_marker: bool) -> Condition | None:
        concept, knowledge = head.value, self._knowledge
        if phrase.having("contraindication") and concept.kind is not Kind.DRUG:
            return None
        is_own = self._spares_own_cancer and concept == knowledge.named("cancer") and not phrase.having("family")
        is_own &= self._is_exclusion or bool(phrase.having(*NEGATIONS))
        is_rest_of_list = phrase.joint and all(word.value == "other" for word in phrase.having("another"))
        is_another = concept in knowledge.cancers and bool(phrase.having("another")) and not is_rest_of_list
        leave_out, unless = self._exceptions(phrase, concept)
        fields: dict[str, Any] = {"concepts": (concept.name,), "another": is_another or is_own, "leave_out": leave_out}
        if self._spares_own_cancer and concept == knowledge.named("CNS disease"):
            fields["concepts"] += (knowledge.named("CNS metastases").name,)
        by_route = wording_data("routes")
        routes = [word for word in phrase.words if concept.kind is Kind.DRUG and word.text.lower() in by_route]
        fields["not_with"] = tuple(each for word in routes[:1] for each in phrases(by_route[word.text.lower()]))
        narrowing = [word for word in narrowing if word not in routes]
        if concept in knowledge.cancer_therapies:
            phrase, other_cancers = with_setting(phrase, knowledge)
            fields["not_with"] += other_cancers
        phrase, is_ceiling = (
            (phrase, False) if concept in knowledge.cancers else with_grade(phrase, is_exclusion=self._is_exclusion)
        )
        if wording_data("umbrellas").get(concept.name, "") not in head.text.lower():
            narrowing = [*narrowing, head]
        usual = self._usual_time(concept, phrase)
        # "Non-smoker" is a term that says more than its concept's name.
        habit = read_around("", head.text.removesuffix("s"), "") if concept in knowledge.habit_of else None
        if habit and habit.assertion in ("negated", "stopped"):
            usual = "formerly" if habit.assertion == "stopped" else "ever" if "never" in habit.cue else usual
        if concept.kind is Kind.OTHER and phrase.having("negative", "positive") and not has_marker:
            # A test that is named need not have been positive.
            narrowing = [*narrowing, Word("unknown", "positive")]
        found = self._leaf(fields, concept.kind, narrowing, phrase, usual)
        if found and phrase.having("negative") and not has_marker:
            # Only a test shows that someone is negative.
            found = replace(found, absent=True, if_silent="unknown")
        if found and unless and concept.name in listed("excepted_if_settled") and not found.only_with:
            return any_of(
                [replace(found, only_with=("symptomatic",)) if found.is_leaf else None, all_of([found, unless])]
            )
        return all_of([negated(found) if is_ceiling or (habit and habit.assertion == "negated") else found, unless])

    def _open(self, names: list[Word], phrase: Phrase) -> Condition | None:
        """A name that the terminology lacks is looked for by its own words."""
        name = text_of(word for word in phrase.words if word in names or word.role in LEVELS)
        is_name = having(names, "unknown") and len(name.split()) <= LONGEST_PHRASE and name[0].isalnum()
        last = name.lower().rpartition(" ")[2]
        is_vague = all(word.text.lower() in listed("vague") for word in having(names, "unknown")) or _is_everyday(name)
        if {"study", "trial", "protocol", "adequate"} & set(name.lower().split()):
            return None
        if is_name and (field := open_measurement(name, phrase)):
            return field
        is_verb = last.endswith(("ed", "ly", "ous", "ular", "ic", "cal")) or (last.endswith("ing") and phrase.tail)
        if (
            not is_name
            or ((is_vague or is_verb) and not (self.is_whole and " " in name))
            or phrase.having("contraindication", "bound", "negative", "normal")
            or len(name) < 3
        ):
            return None
        if is_spread(name) and site_named(text_of(phrase.tail)):
            name, phrase = f"{name} {text_of(phrase.tail)}", changed(phrase, tail=[])
        fields: dict[str, Any] = {"phrases": (name, *(word.text for word in phrase.having("abbreviation")))}
        is_sure = (self.is_whole and not phrase.tail) or is_clinical(name, self._knowledge.terminology)
        # A chart names what a thing is, and seldom what it is not.
        fields["if_silent"] = None if is_sure and not name.lower().startswith("non") else "unknown"
        unless = self._exceptions(phrase, None)[1]
        found = self._leaf(dict(fields), Kind.CONDITION, [], phrase, "ever")
        # A chart that has its most telling word may be saying it in other words.
        telling = max(
            (w for w in name.split() if not (_is_everyday(w) or w in word_list("empty"))), key=len, default=name
        )
        if telling != name and not phrase.tail and not site_annotator().annotate(name):
            found = any_of([found, self._leaf({"phrases": (telling,)}, Kind.CONDITION, names, phrase, "ever")])
        return all_of([found, unless])

    def _leaf(
        self, fields: dict[str, Any], kind: Kind, narrowing: list[Word], phrase: Phrase, usual: str
    ) -> Condition | None:
        qualifiers = (phrases(wording_data("qualifiers")[word.value]) for word in phrase.having("qualifier"))
        fields["only_with"] = tuple(dict.fromkeys(word for words in qualifiers for word in words))
        fields["about"] = next((_ABOUT[word.role] for word in phrase.having(*_ABOUT)), "patient")
        narrowing = [*narrowing, *self._counted(fields, kind, phrase), *self._ordered(fields, phrase.tail)]
        fields["check"] = text_of(narrowing)
        period = {word.role: word.value for word in phrase.having(*PERIODS)}
        barred = {word.role: barred_period(word.role, word.text, word.value) for word in phrase.having(*PERIODS)}
        fields["within"], fields["lasting"] = barred.get("window"), period.get("lasting")
        is_free = any("free" in word.value or word.value == "off" for word in phrase.having("not"))
        if fields["lasting"] and (is_free or (kind is not Kind.CONDITION and phrase.having(*NEGATIONS))):
            # To be free of it for a year is to have had none within one.
            fields["within"], fields["lasting"] = barred["lasting"], None
        for word in phrase.having("onset"):
            fields["onset_before" if word.value.is_ceiling else "onset_from"] = _first_age(word.value.bounds)
        when = "ever" if fields["about"] != "patient" else self._time(phrase, usual)
        is_active = any(word.value == "active" for word in phrase.having("now"))
        leaf = Condition(**fields, when=None if fields["within"] and not is_active else when)  # type: ignore[arg-type]
        if phrase.having("suspected") or (phrase.having("undergoing") and kind is not Kind.CONDITION):
            other = replace(leaf, about="uncertain" if phrase.having("suspected") else "planned", when="ever")
            return any_of([leaf, other])
        if "since" in period:
            # "With full recovery" does not narrow the treatment that is to be waited out.
            check = "" if "recover" in leaf.check else leaf.check
            return negated(replace(leaf, when=None, within=barred["since"], check=check))
        if "ago" in period:
            return all_of([replace(leaf, when="ever"), negated(replace(leaf, when=None, within=barred["ago"]))])
        if "brief" in period:
            return all_of([leaf, negated(replace(leaf, lasting=period["brief"]))])
        if "recent" in period and not leaf.within:
            # A month ago is recent by any measure. Whether more is, a reader must say.
            within, doubt = (THIS_ILLNESS, "for this cancer") if period["recent"] == "illness" else (RECENT, "recent")
            return any_of(
                [replace(leaf, when=None, within=within), replace(leaf, check=f"{leaf.check} {doubt}".strip())]
            )
        return leaf

    def _counted(self, fields: dict[str, Any], kind: Kind, phrase: Phrase) -> list[Word]:
        """ "Two or more" drugs are different ones, and two or more attacks are separate. Other bounds are left over."""
        left = []
        for word in phrase.having("bound"):
            (than, number), *more = word.value.bounds.items()
            leads = phrase.words[: phrase.words.index(word)]
            is_count = (
                not (more or word.value.unit)
                and not having(leads, *NAMES)
                and word.text[:5].lower() not in ("grade", "class")
                and word.text.lower() not in ROMAN
            )
            if word.value.unit == MG_A_DAY and not more and than in _SIGNS and kind is Kind.DRUG:
                fields["daily_dose"] = f"{_SIGNS[than]} {number:g} mg"
            elif is_count and than in ("above", "at_least", EXACTLY) and number in range(1, 13):
                fields["distinct" if kind is Kind.DRUG else "times"] = int(number) + (than == "above")
            else:
                left.append(word)
        return left

    def _ordered(self, fields: dict[str, Any], tail: list[Word]) -> list[Word]:
        """ "After a transplant" is an order of events. Any other tail is left over."""
        words = [word for word in tail if word.role not in ("filler", "ever")]
        if [word.role for word in words] in (["after", "concept"], ["before", "concept"]):
            fields[words[0].role] = words[1].value.name
            return []
        return tail

    def _exceptions(self, phrase: Phrase, whole: Concept | None) -> tuple[tuple[str, ...], Condition | None]:
        """The concepts to leave out, and what is left of the exceptions for a reader to check."""
        leave_out, left = [], []
        for excepted in phrases_in(phrase.exceptions):
            names = self._names(excepted)
            concepts = [word.value for word in having(names, "concept")]
            rest = [*having(names, "unknown"), *excepted.having("bound", *PERIODS), *having(excepted.tail, *NAMES)]
            is_plain = all(word.text.lower() in listed("of_excepted") for word in rest) and not excepted.beside
            is_plain &= not any(concept.name in listed("excepted_if_settled") for concept in concepts)
            is_minor = bool(concepts) and concepts[-1] in self._knowledge.minor_cancers
            if whole and concepts and (is_plain or is_minor) and whole not in self._knowledge.below(concepts[-1]):
                leave_out += [concept.name for concept in concepts[-1:]]
            elif not (is_plain and not names):
                left.append(text_of(excepted.source))
        return tuple(dict.fromkeys(leave_out)), Condition(
            check=f"except {', '.join(dict.fromkeys(left))}"
        ) if left else None

    def _usual_time(self, concept: Concept, phrase: Phrase) -> str:
        is_state = any(word.value in _STATES for word in phrase.having("qualifier"))
        # The words that were not understood may put the drug in the past, as in "imatinib failure".
        is_taken = concept.kind is Kind.DRUG and (self._is_exclusion or not phrase.having("unknown"))
        is_present = is_taken or concept in self._knowledge.present or concept in self._knowledge.devices or is_state
        is_had = phrase.having("have") and concept.kind is Kind.CONDITION and concept not in self._knowledge.episodes
        return "now" if is_present or is_had or phrase.having("undergoing") else "ever"

    def _time(self, phrase: Phrase, usual: str) -> str:
        if phrase.having("formerly") or usual == "formerly":
            return "formerly"
        if any(word.value in _PRESENT for word in phrase.having("now")) and not phrase.having("never"):
            return "now"
        return "ever" if phrase.having("ever", "never") else "now" if phrase.having("now") else usual


def _first_age(bounds: dict[str, float]) -> int:
    """The first whole age on the far side of a bound, or on its near side for a floor."""
    ((than, age),) = bounds.items()
    return int(age) + (than in ("above", "at_most"))


def _is_everyday(word: str) -> bool:
    return stem(word.lower()) in _everyday_stems()


@cache
def _everyday_stems() -> frozenset[str]:
    return frozenset(map(stem, listed("vague") | listed("everyday")))
