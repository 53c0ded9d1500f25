import html

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chartsift.engine.errors import ChartsiftError
from chartsift.store.readers.markup import as_text

ROW = r"\trowd\cellx1000\cellx2000"


@pytest.mark.parametrize(
    ("body", "text"),
    [
        (r"{\rtf1 0 Active\par\b 1 Restricted\par\b0 2 In bed}", "0 Active\n**1 Restricted**\n2 In bed"),
        (r"{\rtf1{\stylesheet{\s1\b Head;}}ECOG {\b 2 }{\b\i now} and on}", "ECOG **2 now** and on"),
        (r"{\rtf1\b One\par Two\plain  three \\b \{x\}}", "**One**\n**Two** three \\b {x}"),
        (
            rf"{{\rtf1 PS\par{ROW}\intbl 0\cell Active\cell\row{ROW}\b 1\cell Some\par work\cell\b0\row End}}",
            "PS\n0 | Active\n**1** | **Some** **work**\nEnd",
        ),
        (r"{\rtf1\ansi\ansicpg1252 Mu\'f1oz \u8805? \u-10179?\u-8704?}", "Muñoz ≥ 😀"),
        (r'{\rtf1 {\field{\*\fldinst{HYPERLINK "x"}}{\fldrslt{\ul a link}}} and {{text}}}', "a link and text"),
        ("<html><head><title>T</title><script>x</script></head><p>Na\n &lt; 130</p><p>K&nbsp;4</p>", "Na < 130\nK 4"),
        (
            "<table>\n<tr><th>Grade<th>Means\n<tr><td><b>1</b></td> <td><p>Some</p><p>work</p></td></table>",
            "Grade | Means\n**1** | Some work",
        ),
        ("<table><tr><td>ECOG<td><td>2</table>", "ECOG |  | 2"),
        ('<div><span style="font-weight:700">ECOG</span> <strong>1</strong><br>Well</div>', "**ECOG 1**\nWell"),
        ("<style>.s2 {font-weight: bold}</style><p>0<p class=s2>1<p>2", "0\n**1**\n2"),
        ("<table><tr><td>Head<table><tr><td>a<td>b</table><td>Side</table>", "Head\na | b\nSide"),
        ("<p><input type=checkbox>0 <input type=checkbox checked>1</p>", "[ ] 0 [x] 1"),
        ("<pre>a   b\n  c</pre><p>10<sup>9</sup>/L</p>", "a   b\n  c\n10^9/L"),
        ("Plan:<br>rest<br><br>fluids", "Plan:\nrest\n\nfluids"),
    ],
)
def test_rich_text(body, text):
    assert as_text(body) == text


@pytest.mark.parametrize(
    "text", ["<5 mm nodule. Na<130 and K>5", "<NAME> seen\n", "<b>x</b> [/]", "Typed <br> in\n</p>"]
)
def test_plain_text_is_left_alone(text):
    assert as_text(text) == text


@given(st.lists(st.text("ab<>&{}\\é≥", min_size=1), min_size=1))
def test_no_word_is_lost(words):
    text = " ".join(words)
    escaped = "".join(character if character in "ab " else rf"\u{ord(character)}?" for character in text)
    assert as_text(f"<p>{html.escape(text)}</p>") == as_text(rf"{{\rtf1 {escaped}}}") == text


@pytest.mark.parametrize(
    "body",
    ["<div>" * 100_000 + "x</div>", "<p>" + "<i>" * 300, "<p><font>" * 20_000, r"{\rtf1" + "{" * 100_000],
    ids=len,
)
def test_nesting_has_a_limit(body):
    with pytest.raises(ChartsiftError, match="limit of 200 levels"):
        as_text(body)
