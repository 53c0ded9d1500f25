"""How often a criterion's terms occur in the corpus, with sentences to show for each."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from chartsift.engine.questions.criteria import Criterion
from chartsift.engine.records import Note
from chartsift.engine.terminology.annotator import DictionaryAnnotator
from chartsift.engine.terminology.concepts import Concept, Kind, Terminology
from chartsift.engine.terminology.spelling import fold
from chartsift.engine.text.sentences import sentence_around
from chartsift.store.answers.terminology import setup_of
from chartsift.store.corpus.note_sample import every_note, spread_notes
from chartsift.store.corpus.notes import corpus_size
from chartsift.store.project import Project
from chartsift.store.workflows.progress import Listener, Progress, unheard

SAMPLE_NOTES, SAMPLE_CHARACTERS = 5000, 20_000_000
EXAMPLES = 8
CHARACTERS_AROUND = 200
NOTES_BETWEEN_REPORTS = 500


class Example(NamedTuple):
    patient_id: str
    note_id: str
    before: str
    term: str
    after: str


@dataclass
class TermCount:
    """One way of writing a concept. Every mention counts, negated or not."""

    spellings: Counter[str] = field(default_factory=Counter)
    examples: list[Example] = field(default_factory=list)

    @property
    def term(self) -> str:
        return self.spellings.most_common(1)[0][0]


class Sought(NamedTuple):
    """What is counted. What has been ticked off is among it, so ticking needs no new count."""

    concepts: frozenset[str]
    terms: frozenset[str]

    @classmethod
    def by(cls, read: Criterion) -> "Sought":
        leaves = list(read.leaves())
        concepts = frozenset(name for leaf in leaves for name in leaf.concepts + leaf.snomed)
        return cls(concepts, frozenset(term for leaf in leaves for term in leaf.terms))


class TermCounts(NamedTuple):
    sought: Sought
    by_concept: dict[Concept, dict[str, TermCount]]
    """Then by folded term."""
    notes_read: int
    notes: int

    @property
    def extent(self) -> str:
        if self.notes_read == self.notes:
            return f"all {self.notes:,} notes"
        return f"a sample of {self.notes_read:,} of the {self.notes:,} notes"


def added_term(term: str) -> Concept:
    """What a term of the user's own is counted under."""
    return Concept(f"+{fold(term)}", term, Kind.OTHER)


def project_terminology(project: Project) -> Terminology:
    return setup_of(project).terminology()


def count_terms(project: Project, sought: Sought, *, whole: bool = False, progress: Listener = unheard) -> TermCounts:
    terminology, total = project_terminology(project), corpus_size(project)[1]
    roots = filter(None, map(terminology.find, sought.concepts))
    concepts = {concept for root in roots for concept in terminology.with_descendants(root)}
    if not concepts and not sought.terms:
        return TermCounts(sought, {}, total, total)
    annotator = DictionaryAnnotator(terminology, concepts, {term: added_term(term) for term in sought.terms})
    counts: dict[Concept, dict[str, TermCount]] = {}
    read = 0
    for read, note in enumerate(every_note(project) if whole else _sample(project), 1):
        for hit in annotator.annotate(note.text):
            written = " ".join(note.text[hit.start : hit.end].split())
            count = counts.setdefault(hit.concept, {}).setdefault(fold(written), TermCount())
            count.spellings[written] += 1
            if len(count.examples) < EXAMPLES and all(each.patient_id != note.patient_id for each in count.examples):
                count.examples.append(_example(note, hit.start, hit.end))
        if not read % NOTES_BETWEEN_REPORTS:
            progress(Progress(read, total if whole else min(total, SAMPLE_NOTES), "notes"))
    return TermCounts(sought, counts, read, total)


def _sample(project: Project) -> Iterator[Note]:
    characters = 0
    for note in spread_notes(project, SAMPLE_NOTES):
        yield note
        if (characters := characters + len(note.text)) > SAMPLE_CHARACTERS:
            return


def _example(note: Note, start: int, end: int) -> Example:
    first, last = sentence_around(note.text, start, end)
    before = note.text[max(first, start - CHARACTERS_AROUND) : start]
    after = note.text[end : min(last, end + CHARACTERS_AROUND)]
    return Example(note.patient_id, note.note_id, before, note.text[start:end], after)
