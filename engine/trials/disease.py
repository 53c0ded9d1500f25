"""Which disease a trial is for. A record's conditions say what is studied, and its inclusions who may take part."""

import re
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from itertools import takewhile

from chartsift.engine.eligibility.wording.syntax import NEGATIONS
from chartsift.engine.eligibility.wording.words import concepts_in, flattened, words_of
from chartsift.engine.facts.knowledge import Knowledge
from chartsift.engine.questions.criteria import Criterion
from chartsift.engine.terminology.concepts import Concept, Kind
from chartsift.engine.text.wordlists import data_file, phrases
from chartsift.engine.trials.filing import has_exclusions_as_inclusions
from chartsift.engine.trials.organs import is_barely_known, organs_of

# The disease comes early. Later inclusions are about fitness and earlier treatment.
INCLUSIONS_READ, CHARACTERS_READ = 6, 1000
MOST_PROCEDURES, MOST_KINDS = 3, 25
_HEALTHY = re.compile(r"(?i)\b(?<!otherwise )(?<!medically )(?<!physically )healthy\b")
# In a title, PD is pharmacodynamics more often than Parkinson's disease.
_INITIALS = re.compile(r"(?<![\w-])(?!AF|RA|HF)[A-Z]{2}\b")
_OR_AT_RISK = re.compile(r"(?is)\bor\b.*\b(?:risk factors?|at (?:\w+ )?risk)\b")
_LIST = re.compile(r"(?i)following|cohort|\n")
_DETAIL = re.compile(r"(?i) (?:with|who|and) |[.;] |\n")
_CHOICE = re.compile(rf"{_LIST.pattern}|\bor\b|/")
_COORDINATED = re.compile(
    r"(?i)\b([a-z]{4,})(?=(?:,| or\b|/| and/or\b)[^.;:<>]*(?:cancer|oma|tumou?r|malignan|neoplas))"
)
_ASIDE = re.compile(r"\([^()]*\)")
_NAMES_A_DISEASE = re.compile(r"(?i)\b(?:syndrome|disease|disorder|deficiency|\w+(?:itis|osis|pathy|emia))s?\b")
_SAYS_WHO = re.compile(r"(?i)\b(?:diagnos|confirmed|undergo|scheduled|recipient|admitted|hospitali[sz]ed)")
_SAYS_HOW = re.compile(r"(?i)\b(?:undergo|underwent|scheduled|recipient|elective|planned)")
_TESTED_NEGATIVE = re.compile(r"(?i)[\w-]+(?=[ -](?:(?:sero)?negative|uninfected))")
_RISK_FACTORS = re.compile(r"(?i)^(?:(?!\b(?:with|and)\b).)*following risk factors:$")
_COHORT = re.compile(r"(?i)\W*(?:cohort|group|arm|part|stratum)\b")
_NOT_ASKED = re.compile(
    r"(?i)\b(?!triple)[\w-]+(?: antibod\w+| antigen| test| serology)?[ -]"
    r"(?:(?:sero)?negative|uninfected|free|na[iï]ve)\b"
    r"|\bnon[- ]?(?:smok|drink|cirrho|malig|diabet|pregnan|obese|hypertens)\w*"
    r"|(?:criteria|standards?|evaluation|recist)\W+(?:in|for|of) solid tumou?rs?"
)


def signs_list(name: str) -> list[str]:
    return phrases(data_file("signs", __package__)[name])


def find_disease(title: str, criteria: Sequence[Criterion], knowledge: Knowledge) -> tuple[str, ...]:
    """The names of its diseases, any of which will do. None, if it takes people with no disease that is known."""
    names = _named(title, criteria, knowledge) or _operation(criteria, knowledge)
    cohorts = (
        _required(each.question) for each in criteria if each.role == "inclusion" and _COHORT.match(each.question)
    )
    if names and (others := [each for text in cohorts for each in _diseases_in(text[:CHARACTERS_READ], knowledge)]):
        names = tuple(dict.fromkeys([*names, *_names(others, knowledge)]))
    concepts = [*filter(None, map(knowledge.terminology.find, names))]
    if _is_for_those_without(concepts, criteria, knowledge):
        return ()
    if not concepts or not all(is_barely_known(each, knowledge) for each in concepts):
        return names
    if not any(organs_of(each, knowledge) for each in concepts):
        return ()
    # Its chart may name only what is to be done about it.
    return tuple(dict.fromkeys([*names, *_operations_in(title, knowledge)]))


def _is_for_those_without(diseases: Sequence[Concept], criteria: Sequence[Criterion], knowledge: Knowledge) -> bool:
    """Whether an inclusion asks for a negative test for them, or lists them among risk factors."""
    inclusions = [each.question[:CHARACTERS_READ] for each in criteria if each.role == "inclusion"]
    tested = (said[0] for text in inclusions for said in _TESTED_NEGATIVE.finditer(text))
    denied = {each for text in tested for each in _diseases_in(text, knowledge)}
    at = next((at for at, text in enumerate(inclusions) if _RISK_FACTORS.search(text)), None)
    earlier = [each for text in inclusions[:at] for each in _diseases_in(text, knowledge)]
    is_only_risk = at is not None and not any(
        knowledge.are_related(one, other) for one in earlier for other in diseases
    )
    return bool(diseases) and (set(diseases) <= denied or is_only_risk)


def _operation(criteria: Sequence[Criterion], knowledge: Knowledge) -> tuple[str, ...]:
    """A trial with no disease may be for those who have one operation, on one organ."""
    inclusions = [each.question[:CHARACTERS_READ] for each in criteria if each.role == "inclusion"][:INCLUSIONS_READ]
    asked = [_required(text) for text in inclusions if _SAYS_HOW.search(text) and not is_conditional(text)]
    if len(asked) != 1 or _CHOICE.search(asked[0]) or any(map(_HEALTHY.search, [*inclusions, *criteria[0].context])):
        return ()
    return () if "non-" in asked[0] else _operations_in(asked[0], knowledge)


def _operations_in(text: str, knowledge: Knowledge) -> tuple[str, ...]:
    found = [each for each in dict.fromkeys(concepts_in(text, knowledge.terminology)) if each.kind is Kind.PROCEDURE]
    if any(len(knowledge.below(each)) > MOST_KINDS and organs_of(each, knowledge) for each in found):
        return ()
    return tuple(each.name for each in found if organs_of(each, knowledge))


def _named(title: str, criteria: Sequence[Criterion], knowledge: Knowledge) -> tuple[str, ...]:
    conditions = criteria[0].context if criteria else ()
    inclusions = [each.question[:CHARACTERS_READ] for each in criteria if each.role == "inclusion"]
    required = [_required(text) for text in inclusions if not is_conditional(text)]
    required = required[: 2 if has_exclusions_as_inclusions(criteria) else INCLUSIONS_READ]
    if any(map(_HEALTHY.search, required)) or _any_of("healthy").search(" ".join([*conditions, title])):
        return ()
    listed = {text: _diseases_in(text, knowledge) for text in conditions}
    titled = _diseases_in(_INITIALS.sub("", _required(title)), knowledge)
    named = [*(concept for found in listed.values() for concept in found), *titled]
    if not named and (conditions or _NAMES_A_DISEASE.search(title)):
        return ()
    unknown = [text for text, found in listed.items() if not found]

    def is_asked(concepts: Sequence[Concept], text: str) -> bool:
        return any(knowledge.are_related(one, other) for one in _diseases_in(text, knowledge) for other in concepts)

    if text := next((text for text in required if is_asked(named, text)), ""):
        # "NSCLC or melanoma" widens the record's list. "Diabetes with neuropathy or retinopathy" does not.
        is_cancer = not knowledge.cancers.isdisjoint(named)
        if not is_cancer and _OR_AT_RISK.search(inclusions[[*map(_required, inclusions)].index(text)]):
            return ()
        is_list = _LIST.search(text) and (is_cancer or not is_asked(named, _LIST.split(text)[0]))
        parts = [text] if is_list else [part for part in _DETAIL.split(text) if is_asked(named, part)]
        others = [
            c for part in parts if _CHOICE.search(part) for c in _alternatives(_INITIALS.sub("", part), knowledge)
        ]
        others = [concept for concept in others if concept in knowledge.cancers or not is_cancer]
        others = [c for c in others if c.name == "solid tumor" or not _only_sums_up(c, named, knowledge)]
        leading = [] if _any_of("preventing").search(title) else next(iter(listed.values()), [])
        # A record also lists what the trial means to prevent or relieve.
        kept = [
            concept
            for concept in named
            if concept in knowledge.cancers
            or (not is_cancer and (others or concept in leading))
            or any(is_asked([concept], each) for each in (required if is_cancer else inclusions))
        ]
        return (*_names([*kept, *others], knowledge), *unknown)
    if named and not (_any_of("preventing").search(title) or _is_excluded(named, criteria, knowledge)):
        found = next(filter(None, (_alternatives(_INITIALS.sub("", text), knowledge) for text in required)), [])
        found = [concept for concept in found if concept in knowledge.cancers or not set(named) <= knowledge.cancers]
        found = [concept for concept in found if not _only_sums_up(concept, named, knowledge)]
        treated = [c for text in required for c in concepts_in(text, knowledge.terminology) if c.kind is Kind.PROCEDURE]
        # A complaint that no inclusion asks for is what the trial measures.
        outcomes = (knowledge.below(knowledge.named(name)) for name in signs_list("outcomes"))
        if not (found or treated) and set(named) <= set[Concept]().union(*outcomes):
            return ()
        return (*_names([*named, *found, *treated[:MOST_PROCEDURES]], knowledge), *unknown)
    for text in required:
        if any(_NAMES_A_DISEASE.search(part) and not _diseases_in(part, knowledge) for part in text.split(" or ")):
            break
        if found := [*_alternatives(_INITIALS.sub("", text), knowledge)]:
            later = required[required.index(text) + 1 :]
            if knowledge.cancers.isdisjoint(found):
                # The first to be named may be only the setting, or one of two choices.
                found += [each for one in later[:1] for each in _diseases_in(_INITIALS.sub("", one), knowledge)]
            return tuple(_names(found, knowledge))
        # Whom the trial is for was said in words that are not known, so a later disease is beside the point.
        if _SAYS_WHO.search(text) and not text.endswith(":"):
            break
    return ()


def cancers_asked_for(text: str, knowledge: Knowledge) -> list[Concept]:
    """Those that it names before any "no"."""
    asked = takewhile(lambda word: word.role not in NEGATIONS, flattened(words_of(text, knowledge.terminology)))
    return [word.value for word in asked if word.role == "concept" and word.value in knowledge.cancers]


def is_conditional(inclusion: str) -> bool:
    return bool(_any_of("conditional").search(_ASIDE.sub("", inclusion).replace(";", ".").split(".")[0]))


@cache
def _any_of(name: str) -> re.Pattern[str]:
    ending = r"\b" if name in ("disowning", "conditional") else ""
    return re.compile(rf"(?i)\b(?:{'|'.join(map(re.escape, signs_list(name)))}){ending}")


def _required(text: str) -> str:
    return _NOT_ASKED.sub("", _any_of("disowning").split(text)[0])


@lru_cache(maxsize=256)
def _diseases_in(text: str, knowledge: Knowledge) -> list[Concept]:
    terminology = knowledge.terminology
    # A registry writes "Carcinoma, Non-Small-Cell Lung".
    whole = terminology.find(text) or terminology.find(" ".join(reversed(text.split(", "))))
    found = [whole] if whole else concepts_in(text, terminology)
    return [
        concept
        for concept in found
        if (concept.kind is Kind.CONDITION or concept in knowledge.habit_of) and concept.name not in signs_list("vague")
    ]


def _only_sums_up(concept: Concept, named: Sequence[Concept], knowledge: Knowledge) -> bool:
    """As "leukemia" does in the inclusions of a trial for AML."""
    is_broader = concept not in named and not knowledge.below(concept).isdisjoint(named)
    return is_broader and concept in knowledge.cancers


def _is_excluded(named: Sequence[Concept], criteria: Sequence[Criterion], knowledge: Knowledge) -> bool:
    """Whether the trial is about what has yet to happen."""
    exclusions = (each.question for each in criteria if each.role == "exclusion" and len(each.question) < 60)
    return bool(named) and set(named) <= {concept for text in exclusions for concept in _diseases_in(text, knowledge)}


def _alternatives(text: str, knowledge: Knowledge) -> list[Concept]:
    """With the first of "gastric or esophageal adenocarcinoma"."""
    found = _diseases_in(text, knowledge)
    if knowledge.cancers.isdisjoint(found):
        return found
    sited = (knowledge.terminology.find(f"{word} cancer") for word in _COORDINATED.findall(text))
    return [*found, *(concept for concept in sited if concept and concept in knowledge.cancers)]


def _names(concepts: Iterable[Concept], knowledge: Knowledge) -> list[str]:
    """Without "lung disease" or "metastatic" beside "lung cancer", or a disease's kinds beside it."""
    found = list(dict.fromkeys(concepts))
    unsited = {knowledge.named("neoplasm"), *knowledge.unsited_cancers, *knowledge.metastases}
    has_site = not (knowledge.cancers - unsited).isdisjoint(found)

    def is_too_broad(concept: Concept) -> bool:
        kinds = knowledge.below(concept) - {concept}
        if concept in knowledge.cancers - unsited or concept == knowledge.named("solid tumor"):
            return False
        # A chart seldom says that a brain tumor is supratentorial.
        if concept in knowledge.below(knowledge.named("neoplasm")) - unsited and knowledge.cancers.isdisjoint(found):
            return False
        return (concept in unsited and has_site) or (len(kinds) > MOST_KINDS and not kinds.isdisjoint(found))

    kept = [concept for concept in found if not is_too_broad(concept)]
    return [c.name for c in kept if not any(c in knowledge.below(other) for other in kept if other != c)]
