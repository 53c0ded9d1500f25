from pathlib import Path

import pytest
from driving import running
from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len
from studies import exported, note, write_jsonl
from textual.events import Key

from chartsift.store.review.scope import Scope
from chartsift.store.workflows.review.request import ReviewRequest
from chartsift.tui.display import printable
from chartsift.tui.widgets.wrapping import wrap

MI = ReviewRequest("MI-6MOS")
WIDE = (160, 48)


@pytest.mark.parametrize("size", [(80, 24), WIDE])
async def test_it_opens_on_the_deciding_evidence(study, size):
    async with running(study, size, review=MI) as user:
        assert "note 1 of 2" in user.screen
        assert user.styled("deciding") == "Admitted with NSTEMI."
        assert user.styled("family").startswith("Father had a")
        assert user.line_with("p3").split()[:5] == ["p3", "not", "met", "met", "✗"]


async def test_switching_theme_looks_the_same_as_opening_in_it(study):
    def looks(user):
        return [
            (letter, segment.style.color.triplet, segment.style.bgcolor.triplet)
            for strip in user.strips[:-1]
            for segment in strip
            for letter in segment.text
            if letter.isalnum()
        ]

    async with running(study, WIDE, review=MI) as user:
        await user.press("ctrl+t")
        switched = looks(user)
    async with running(study, WIDE, review=MI) as user:
        assert switched == looks(user)


async def test_each_kind_of_evidence_has_a_sign_and_a_word(study):
    async with running(study, WIDE, review=MI) as user:
        assert "⌂ family" in user.screen
        await user.press("j")
        assert "× negated" in user.screen
        await user.press("j")
        assert "« out of window" in user.screen


async def test_a_label_saves_and_advances_and_undo_brings_back_the_earlier_one(study, cli):
    async with running(study, review=MI) as user:
        await user.press("a", "y", "k", "u")
        assert exported(cli, "ana")["MI-6MOS", "p2"]["value"] == "unknown"
        await user.press("z")
        assert "2 of 4" in user.screen
        assert [row["value"] for row in exported(cli, "ana").values()] == ["met", "met"]
        await user.press("z")
        assert list(exported(cli, "ana")) == [("MI-6MOS", "p1")]


async def test_ecog_has_its_own_keys(study, cli):
    async with running(study, review=ReviewRequest("ECOG")) as user:
        await user.press("y", "3", "minus")
    assert [row["value"] for row in exported(cli, "ana").values()] == ["3", "not reported"]


@pytest.mark.parametrize(("down", "patients"), [(1, ["p3"]), (2, ["p4"]), (6, ["p1"])])
async def test_filters(study, down, patients):
    async with running(study, WIDE, review=MI) as user:
        await user.press("f", *["down"] * down, "enter")
        listed = [line[1:3] for line in user.screen.splitlines() if line[1:2] == "p"]
        assert listed == patients


async def test_blind_review_shows_no_answer_but_ones_own(study):
    async with running(study, WIDE, review=MI, blind=True) as user:
        body = "\n".join(user.screen.splitlines()[:-1])
        assert not any(word in body for word in ("Predicted", "Gold", " met", "pilot", "✓", "✗"))
        assert user.styled("deciding") == ""


async def test_search_in_a_chart(study):
    async with running(study, review=MI) as user:
        await user.press("slash", *"feels", "enter")
        assert "note 2 of 2  hit 1 of 1" in user.screen


async def test_enter_on_a_cell_of_the_matrix_opens_its_cases(study):
    async with running(study) as user:
        await user.press("go:evaluate", "]")
        assert "Accuracy 0.750" in user.screen
        await user.press("down", "right", "enter")
        assert "1 of 1" in user.screen
        assert "▸p3-1" in user.screen
        await user.press("escape")
        assert "Accuracy 0.750" in user.screen


@pytest.mark.parametrize("keys", [(), ("ctrl+t",)], ids=["dark", "light"])
async def test_a_note_is_only_ever_text(cli, keys):
    text = "[x] done [/] [Na=140]\r\n\x1b[31mred\x1b[0m 😀👩‍⚕️ [@click=app.quit]go\r\n"
    text += "İ 😀. Admitted with NSTEMI [b].\r\nEnd"
    write_jsonl("odd.jsonl", [note("[/]", 1, "2020-01-01", text)])
    cli("import", "[b].db", "odd.jsonl")
    cli("add-questions", "[b].db", "n2c2")
    cli("run", "[b].db", "--name", "[/run]")
    async with running(Path("[b].db"), WIDE, review=MI) as user:
        await user.press(*keys)
        for shown in ("[x] done [/] [Na=140]", "␛[31mred␛[0m 😀", "[@click=app.quit]go", "▸[/]", "[b].db", "[/run]"):
            assert shown in user.screen
        assert "\x1b" not in user.screen
        assert user.styled("deciding") == "Admitted with NSTEMI [b]."


@given(st.text("ab 語😀\n\r\t\x1b\u0301", max_size=80), st.integers(2, 12))
def test_wrapping_loses_only_space_and_fits_the_width(text, width):
    rows = [text[start:end] for start, end in wrap(text, width)]
    assert "".join("".join(rows).split()) == "".join(text.split())
    assert all(cell_len(printable(row)) <= width for row in rows)


def test_a_sentence_wrapped_for_a_wider_page_flows_on_and_a_list_does_not():
    sentence = "She was seen today in the office, where she said that\nher chest pain had gone."
    text = f"{sentence}\n- aspirin 81 mg by mouth every morning with food\n- metformin"
    assert [text[start:end] for start, end in wrap(text, 45)] == [
        "She was seen today in the office, where she",
        "said that\nher chest pain had gone.",
        "- aspirin 81 mg by mouth every morning with",
        "food",
        "- metformin",
    ]
    assert [text[start:end] for start, end in wrap(text, 60)] == text.splitlines()


async def test_undo_returns_across_a_change_of_question_and_filter(study, cli):
    async with running(study, review=MI) as user:
        await user.press("y", "n", "q", "end", "enter", "f", "down", "enter", "1", "z", "z")
        assert user.line_with("study.db").split()[1] == "MI-6MOS"
        assert "2 of 4" in user.screen
    assert list(exported(cli, "ana")) == [("MI-6MOS", "p1")]


async def test_a_held_key_labels_one_case(study, cli):
    async with running(study, review=MI) as user:
        pressed = Key("y", "y").time
        for repeat in range(3):
            # Each repeat comes after the next case is drawn.
            key = Key("y", "y")
            key.time = pressed + 60 + repeat * 0.03
            user.app.post_message(key)
            await user.settle()
        assert "held down" in user.told[-1]
    assert list(exported(cli, "ana")) == [("MI-6MOS", "p1")]


async def test_keys_typed_ahead_of_a_dialog_or_the_search_box_label_nothing(study):
    async with running(study, review=MI) as user:
        for name, character in (
            ("slash", "/"),
            *zip("any", "any", strict=True),
            ("enter", None),
            ("c", "c"),
            ("y", "y"),
        ):
            user.app.post_message(Key(name, character))
        await user.settle()
        assert "This chart has no 'any'" in user.told
        assert "1 of 4" in user.screen


async def test_marks_and_a_comment_go_with_the_label_and_into_its_history(study, cli):
    async with running(study, WIDE, review=MI) as user:
        await user.press("full_stop", "e", "y", "k", "c", *"[b]ok", "enter", "h")
        assert "“[b]ok”" in user.screen
        assert "replaced" in user.screen
        assert "had seen the prediction, 1 mark" in user.screen
    (label,) = exported(cli, "ana", "--with-text").values()
    assert [span["quote"] for span in label["evidence"]] == ["Father had a myocardial infarction."]
    assert label["comment"] == "[b]ok"


@pytest.mark.parametrize(("down", "patient"), [(4, "p2"), (5, "p1")], ids=["flagged", "skipped"])
async def test_skipped_and_flagged_cases_can_be_found_again(study, down, patient):
    async with running(study, review=MI) as user:
        await user.press("s", "exclamation_mark", "f", *["down"] * down, "enter")
        assert "1 of 1" in user.screen
        assert f"▸{patient}" in user.screen


async def test_the_summary_holds_the_evidence_alone_and_leads_back_to_its_note(study):
    async with running(study, WIDE, review=MI) as user:
        await user.press("v")
        assert "Summary  2 sentences" in user.screen
        assert "ECOG 1" not in user.screen
        assert user.styled("deciding") == "Admitted with NSTEMI."
        await user.press("right_square_bracket", "v")
        assert "ECOG 1" in user.screen


async def test_tab_asks_the_next_question_of_the_same_chart(study):
    async with running(study, review=ReviewRequest("HBA1C")) as user:
        await user.press("j", "j", "tab")
        assert "KETO-1YR" in user.screen
        assert "▸p3" in user.screen


async def test_a_prediction_seen_only_in_the_list_counts_as_seen(study):
    async with running(study, review=MI):
        pass
    async with running(study, review=MI, blind=True) as user:
        await user.press("end", "n", "k", "h")
        assert "had seen the prediction" in user.screen


async def test_corpus_search_indexes_then_opens_its_cases_in_review(study):
    async with running(study, WIDE) as user:
        await user.press("slash", *"infarc*", "enter", "j")
        assert "3 notes" in user.screen
        assert "No myocardial infarction. Karnofsky 60." in user.line_with("▸p2")
        await user.press("enter", "enter")
        assert "2 of 3" in user.screen
        assert "hit 1 of 1" in user.screen


async def test_evidence_in_a_superseded_note_is_shown_in_the_text_that_it_was_found_in(cli):
    header = "PAT_ID,NOTE_ID,NOTE_CSN_ID,CONTACT_DATE,LINE,NOTE_TEXT\n"
    Path("draft.csv").write_text(f"{header}p1,n1,1,2020-01-01,1,Seen today. ECOG 3.\n")
    Path("signed.csv").write_text(f"{header}p1,n1,2,2020-01-01,1,Walks daily and feels well. ECOG 1.\n")
    for command in (
        ("import", "draft.csv"),
        ("add-questions", "ps"),
        ("run",),
        ("search", "x"),
        ("import", "signed.csv"),
    ):
        cli(command[0], "c.db", *command[1:])
    async with running(Path("c.db"), review=ReviewRequest()) as user:
        assert user.styled("deciding") == "ECOG 3."
        assert "superseded text" in user.screen
        await user.press("right")
        assert "Walks daily" in user.screen
        assert user.styled("deciding") == ""
    assert [len(cli("search", "c.db", word).stdout.splitlines()) for word in ("seen", "walks")] == [0, 1]


async def test_blind_review_highlights_every_keyword_alike(study):
    async with running(study, review=ReviewRequest("ECOG"), blind=True) as user:
        assert user.styled("term") == "ECOG"


async def test_a_question_too_long_for_a_small_terminal_can_be_read_in_full(study, cli):
    Path("q.toml").write_text(f'[[criterion]]\nid = "LONG"\nquestion = "{"Is there any asthma? " * 9}Or gout?"\n')
    cli("add-questions", study, "q.toml")
    async with running(study, review=ReviewRequest("LONG")) as user:
        assert "gout" not in user.screen
        await user.press("i")
        assert "gout" in user.screen


async def test_a_term_is_added_from_the_sentence_at_the_pointer(study):
    async with running(study, review=MI) as user:
        await user.press("end", "full_stop", "plus")
        assert "Add a term" in user.screen
        assert "Sprained ankle." in user.screen


async def test_a_score_that_was_set_aside_shows_why(cli):
    write_jsonl("n.jsonl", [note("p1", 1, "2020-01-01", "Her husband has ECOG 3.\nECOG 1.")])
    for command in (("import", "n.jsonl"), ("add-questions", "ps"), ("run",)):
        cli(command[0], "c.db", *command[1:])
    async with running(Path("c.db"), review=ReviewRequest()) as user:
        assert "~ another person" in user.screen
        await user.press("i")
        assert "Set aside: another person: husband" in user.screen


async def test_a_wide_screen_lists_whole_sentences_and_a_click_on_one_goes_to_it(study):
    async with running(study, WIDE, review=MI) as user:
        lines = user.screen.splitlines()
        tag = lines.index(user.line_with("⌂ family"))
        assert lines[tag + 1][110:].strip() == "Father had a myocardial infarction."
        await user.pilot.click(offset=(120, tag + 1))
        await user.settle()
        assert "▸⌂ family" in user.screen


async def test_the_end_of_a_queue_says_what_is_left_of_the_sample(study, cli):
    cli("sample", study, "two", "--size", 2, "--double", "--question", "HBA1C", "--question", "MI-6MOS")
    async with running(study, review=ReviewRequest(scope=Scope("two"))) as user:
        await user.press("s", "y")
        assert "HBA1C still has 1 case to do" in user.screen
        await user.press("enter", "n")
        assert "MI-6MOS still has 2 cases to do" in user.screen
        await user.press("enter", "y", "n")
        assert "You have finished this sample" in user.screen
