import html

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chartsift.engine.errors import ChartsiftError
from chartsift.store.readers.markup import read_body

ROW = r"\trowd\cellx1000\cellx2000"
FONTS = r"{\rtf1{\fonttbl{\f0 Arial;}{\f1\fcharset2{\*\panose 05}Wingdings;}{\f2 Symbol;}{\f3 Wingdings 2;}}"


def form_field(settings):
    return r"{\field{\*\fldinst{ FORM }{\*\formfield{" + settings + r"}}}{\fldrslt }}"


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
        (r"{\rtf1 {\strike Diab\'e9tes\u8805?\tab}ECOG \striked1 3\striked0 1{\deleted 2}\v x\plain .}", "ECOG 1."),
        (r"{\rtf1\strike No {\strike0 gout}\par\strike0 Well}", "gout\nWell"),
        (r"{\rtf1\strike Has diabetes.}", "[All of this note is struck out or hidden]"),
        (r"{\rtf1 Well. }} {\b Plan}\par ECOG 2", "Well.  **Plan**\nECOG 2"),
        ("{\\rtf1 ECOG 0}\r\n{\\rtf1 ECOG 3}\0", "ECOG 0\n\nECOG 3"),
        (r"{\rtf1 a{\pict\bin2 }{}b{\shp{\*\shpinst{\sp{\sn x}}{\shptxt Boxed}}{\shprslt Boxed}}}", "ab\nBoxed"),
        (FONTS + r"{\f1\'a8} 0 {\f1\u-3842?} 1 {\f1 o} 2 \f3 R\plain  3}", "☐ 0 ☑ 1 ☐ 2 ☑ 3"),
        (FONTS + r"EF {\f2\'b3 50}, 5 {\f2 m}g}", "EF ≥ 50, 5 µg"),
        (FONTS + r'{\field{\*\fldinst SYMBOL 254 \\f "Wingdings"}{\fldrslt\f1\'fe}} 1}', "☑ 1"),
        (FONTS + form_field(r"\fftype1\ffres25\ffdefres1") + " 0 " + form_field(r"\fftype1\ffres0") + " 1}", "☒ 0 ☐ 1"),
        (FONTS + "ECOG " + form_field(r"\fftype2\ffres1{\*\ffl 0}{\*\ffl 1}") + "}", "ECOG 1"),
        ("<p><s>Gout <del>now</del>. </s>ECOG <i style='text-decoration: line-through'>3</i>1<p hidden>4", "ECOG 1"),
        (
            "<style>.t{display:none} .t.on{display:block} @media print{p{display:none}}</style>"
            "<p class=t>3<p class='t on'>1</p>",
            "1",
        ),
        ("<table><tr><td>ECOG<td style='text-decoration:line-through'>3<td>1</table>", "ECOG |  | 1"),
        ("<p>ECOG <select><option>0<option selected>1</select><input type=hidden value=4></p>", "ECOG 1"),
        ("<p><font face=Wingdings>¨</font> 0 <span style='font-family:\"Wingdings\"'><i>þ</i></span> 1</p>", "☐ 0 ☑ 1"),
    ],
)
def test_rich_text(body, text):
    assert read_body(body).text == text


@pytest.mark.parametrize(
    "text", ["<5 mm nodule. Na<130 and K>5", "<NAME> seen\n", "<b>x</b> [/]", "Typed <br> in\n</p>"]
)
def test_plain_text_is_left_alone(text):
    assert read_body(text).text == text


@pytest.mark.parametrize("body", [r"{\rtf1 Well {\*\bkmkstart a Has gout.}", r"{\rtf1 Well {\strike 3 Has gout.}"])
def test_text_that_an_unclosed_group_would_swallow_is_rejected(body):
    with pytest.raises(ChartsiftError, match="lacks a closing brace"):
        read_body(body)


@given(st.lists(st.text("ab<>&{}\\é≥", min_size=1), min_size=1))
def test_no_word_is_lost(words):
    text = " ".join(words)
    escaped = "".join(character if character in "ab " else rf"\u{ord(character)}?" for character in text)
    assert read_body(f"<p>{html.escape(text)}</p>").text == read_body(rf"{{\rtf1 {escaped}}}").text == text


@pytest.mark.parametrize(
    "body",
    ["<div>" * 100_000 + "x</div>", "<p>" + "<i>" * 300, "<p><font>" * 20_000, r"{\rtf1" + "{" * 100_000],
    ids=len,
)
def test_nesting_has_a_limit(body):
    with pytest.raises(ChartsiftError, match="limit of 200 levels"):
        read_body(body)
