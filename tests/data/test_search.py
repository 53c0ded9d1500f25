import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st
from studies import note, write_jsonl

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.records import Note
from chartsift.store.corpus.intake import add_note
from chartsift.store.corpus.search import index_batch, purge_index
from chartsift.store.corpus.search_words import SearchWords, find_as_typed
from chartsift.store.project import Project
from chartsift.store.workflows.data.search import index_notes, search

TEXTS = [
    "S/P CABG. Seen by Dr Muñoz.",
    "COVID-19 and Crohn’s.\nChest\npain",
    "Metastatic. Pain, not chest. Covid in 19",
]


@pytest.fixture
def corpus(cli):
    write_jsonl("notes.jsonl", [note(f"p{n}", 1, "2020-01-01", text) for n, text in enumerate(TEXTS)])
    cli("import", "c.db", "notes.jsonl")
    with Project("c.db") as project:
        yield project


def found(cli, *words):
    return [
        (hit["patient_id"], hit["found"])
        for hit in map(json.loads, cli("search", "c.db", "--json", *words).stdout.splitlines())
    ]


@pytest.mark.parametrize(
    ("typed", "hits"),
    [
        ("s/p", [("p0", "S/P")]),
        ("covid-19", [("p1", "COVID-19")]),
        ("crohn's", [("p1", "Crohn’s")]),
        ("munoz", [("p0", "Muñoz")]),
        ("metasta*", [("p2", "Metastatic")]),
        ("metasta", []),
        ("chest pain", [("p1", "Chest"), ("p2", "Pain")]),
        ("“chest pain”", [("p1", "Chest\npain")]),
        ("pain NOT chest", [("p2", "Pain")]),
        ('text:"cabg (', []),
    ],
)
def test_words_are_found_as_clinicians_type_them(corpus, cli, typed, hits):
    assert found(cli, typed) == hits


@pytest.mark.parametrize(
    ("typed", "patients"), [("HER2+", "03"), ("her2-", "14"), ("ER+/PR-", "1"), ("HER2+ ER-", "0"), ("her2", "01234")]
)
def test_a_sign_that_ends_a_word_counts(cli, typed, patients):
    texts = ["HER2+ ER-", "ER+/PR−, HER2−.", "HER2-positive", "Her2 (+)", "HER2-negative"]
    write_jsonl("n.jsonl", [note(str(n), 1, None, text) for n, text in enumerate(texts)])
    cli("import", "c.db", "n.jsonl")
    assert "".join(patient for patient, _ in found(cli, typed)) == patients
    assert cli("search", "c.db", typed, "--limit", 1, "--ranked").stderr.startswith(f"{len(patients)} note")


def test_any_typing_is_only_words(corpus):
    index_notes(corpus)

    @given(st.text("ab1 \"*():^-/'{}+\0é語", max_size=12))
    def check(typed):
        with suppress(ChartsiftError):
            assert search(corpus, SearchWords(f"{typed} cabg")) in ([], search(corpus, SearchWords("cabg")))

    check()


@given(st.text("aAé İß\n", max_size=20), st.sampled_from(["a", "e", "a a"]))
def test_hits_in_a_chart_keep_their_offsets(text, typed):
    hits = [" ".join(text[start:end].lower().replace("é", "e").split()) for start, end in find_as_typed(typed, text)]
    assert set(hits) <= {typed}
    assert bool(hits) == (typed in " ".join(text.lower().replace("é", "e").split()))


def test_the_index_follows_notes_that_are_added_replaced_and_deleted(corpus, cli):
    assert found(cli, "metastatic")
    # The last row, whose id the next note takes.
    corpus.execute("delete from notes where patient_id = 'p2'")
    add_note(corpus, Note("p2", "p2-1", None, "Benign."), digest=1)
    add_note(corpus, Note("p3", "p3-1", None, "Never indexed."), digest=2)
    corpus.execute("delete from notes where patient_id in ('p0', 'p3')")
    assert [found(cli, word) for word in ("metastatic", "benign", "cabg", "never")] == [[], [("p2", "Benign")], [], []]
    corpus.execute("insert into note_index (note_index, rank) values ('integrity-check', 1)")
    assert corpus.count("select count(*) from note_index_data where instr(block, cast('cabg' as blob))")
    purge_index(corpus)
    assert not corpus.count("select count(*) from note_index_data where instr(block, cast('cabg' as blob))")


def test_indexing_continues_where_it_stopped(corpus):
    with corpus.transaction():
        for number in range(450):
            add_note(corpus, Note("p9", str(number), None, "stable"), digest=number)
    index_batch(corpus)
    assert 0 < len(search(corpus, SearchWords("stable"), limit=999)) < 450
    index_notes(corpus)
    assert len(search(corpus, SearchWords("stable"), limit=999)) == 450
