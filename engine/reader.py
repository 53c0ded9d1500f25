"""What a chart says that no terminology names: age, sex, stage and performance status."""

import re
from collections.abc import Container, Iterator
from functools import cached_property

from chartsift.engine.facts.fact import Amount, Mention
from chartsift.engine.facts.knowledge import Knowledge
from chartsift.engine.facts.mentions import read_hits
from chartsift.engine.facts.oncology import stages_in
from chartsift.engine.facts.person import Stated, stated_age, stated_ages, stated_sex
from chartsift.engine.performance.extractor import find_scores
from chartsift.engine.records import Chart, Note, Sex
from chartsift.engine.terminology.annotator import Annotator, Hit
from chartsift.engine.terminology.concepts import Concept, Kind
from chartsift.engine.text.assertion import Reading
from chartsift.engine.text.dates import Dated
from chartsift.engine.text.sections import has_medication_list
from chartsift.engine.text.sentences import sentence_around
from chartsift.engine.text.spacing import plainly_spaced

AGE, SEX, STAGE, PERFORMANCE = (
    Concept(name, name, Kind.OTHER) for name in ("age", "sex", "stage", "performance status")
)
DAYS_IN_YEAR = 365.25
# The Karnofsky scores that each ECOG grade stands for.
_KARNOFSKY = {"0": (90, 100), "1": (70, 80), "2": (50, 60), "3": (30, 40), "4": (10, 20), "5": (0, 0)}
_SCORE_OR_RANGE = re.compile(r"(\d+)[% ]*(?:(?:[-–]|to|or) *(\d+)[% ]*)?")


class Facts:
    """A chart as the rules see it. It is annotated once for all criteria; the rest is read if some criterion asks."""

    def __init__(self, chart: Chart, annotator: Annotator, watched: Container[Concept], knowledge: Knowledge) -> None:
        self.chart, self.knowledge = chart, knowledge
        self.now = chart.now
        self.notes = list(map(plainly_spaced, chart.notes_until_now()))
        self.mentions: list[Mention] = []
        self.passed_over: list[tuple[int, Hit]] = []
        """With its note's place, each hit that no condition watches, or that names a test and gives no value."""
        for order, note in enumerate(self.notes):
            hits = annotator.annotate(note.text)
            read = list(read_hits(note, order, (hit for hit in hits if hit.concept in watched), knowledge))
            starts = {mention.term[0] for mention in read}
            self.mentions += read
            self.passed_over += [(order, hit) for hit in hits if hit.start not in starts]

    @cached_property
    def age(self) -> tuple[Amount, Mention | None] | None:
        """In whole years at the index date, but for an infant. The patient table outranks the notes."""
        if (born := self.chart.birth_date) and self.now:
            years = self.now.year - born.year - ((self.now.month, self.now.day) < (born.month, born.day))
            return _age(years or (self.now - born).days / DAYS_IN_YEAR), None
        for order, note in reversed(list(enumerate(self.notes))):
            if stated := stated_age(note.text):
                since = (self.now - note.date).days / DAYS_IN_YEAR if self.now and note.date else 0
                return _age(stated.years + since, stated.or_up_to + since), _stated(note, order, AGE, stated)
        return None

    @cached_property
    def sex(self) -> tuple[Sex, Mention | None] | None:
        if self.chart.sex:
            return self.chart.sex, None
        for order, note in reversed(list(enumerate(self.notes))):
            if (stated := stated_sex(note.text)) and stated.sex:
                return stated.sex, _stated(note, order, SEX, stated)
        return None

    def cannot_bear_children(self, *, ever: bool) -> bool:
        is_too_young = self.age and self.age[0].high < 10
        is_too_old = not ever and self.age and self.age[0].low > 60
        # The "he" of a delivery note that gives no age is the baby.
        is_male = self.sex and self.sex[0] == "male" and (self.age or not ever)
        return bool(is_male or is_too_young or is_too_old)

    def age_restated(self, first: Mention) -> list[Mention]:
        """Where the note gives the same age again, as one does that opens with an abstract."""
        age, *others = stated_ages(first.note.text)
        return [_stated(first.note, first.order, AGE, other) for other in others if other.years == age.years][:2]

    @cached_property
    def last_medication_list(self) -> int:
        """The place of the latest note that lists all medications, or -1."""
        return next((i for i in reversed(range(len(self.notes))) if has_medication_list(self.notes[i].text)), -1)

    @cached_property
    def stages(self) -> list[Mention]:
        mentions = []
        for order, note in enumerate(self.notes):
            for start, end, stage in stages_in(note.text):
                (mention,) = read_hits(note, order, [Hit(STAGE, start, end)], self.knowledge)
                mention.result = stage
                mentions.append(mention)
        return mentions

    def performance(self, scale: str) -> Iterator[Mention]:
        for order, note in enumerate(self.notes):
            for score in find_scores(note):
                if not score.value or not score.term:
                    continue
                low, high = _KARNOFSKY[score.value] if scale == "Karnofsky" else (int(score.value),) * 2
                is_same_scale = (scale == "Karnofsky") == (score.concept == "Karnofsky")
                if is_same_scale and (ends := _SCORE_OR_RANGE.fullmatch(score.written)):
                    low, high = sorted((int(ends[1]), int(ends[2] or ends[1])))
                day = score.date if score.date != note.date else None
                dated = Dated(*score.term, day, day, day) if day else None
                # The order of scores in a note is not that of time. The one that the extractor cites is the latest.
                amount = Amount(low, high, f"{score.concept} {score.written}", earlier=not (score.cited or day))
                reading = Reading(score.assertion, score.cue)
                sentence = score.start, score.end
                yield Mention(
                    note, order, PERFORMANCE, score.term, sentence, reading=reading, dated=dated, amounts=(amount,)
                )


def _age(youngest: float, oldest: float = 0) -> Amount:
    low, high = (int(age) if age >= 2 else round(age, 2) for age in (youngest, max(youngest, oldest)))
    return Amount(low, high, f"{low:g}" if low == high else f"at most {high:g}")


def _stated(note: Note, order: int, concept: Concept, stated: Stated) -> Mention:
    term = stated.start, stated.end
    return Mention(note, order, concept, term, sentence_around(note.text, *term))
