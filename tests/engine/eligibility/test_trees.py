"""Criteria printed from random trees, judged on every chart that their leaves allow."""

from itertools import product

from hypothesis import given, settings
from hypothesis import strategies as st
from studies import chart_of

from chartsift.engine.eligibility.findings import Verdict
from chartsift.engine.eligibility.reasoner import combine
from chartsift.engine.eligibility.screener import Screener
from chartsift.engine.eligibility.wording.parser import read_wording
from chartsift.engine.questions.criteria import Criterion
from chartsift.engine.terminology.builtin import builtin_terminology

NAMES = ("gout", "asthma", "psoriasis", "glaucoma")
ROLES = st.sampled_from(["inclusion", "exclusion"])
LEAVES = st.sampled_from(NAMES)
TREES = st.recursive(
    LEAVES,
    lambda inner: (
        st.tuples(st.sampled_from(["and", "or"]), st.lists(inner, min_size=2, max_size=3))
        | st.tuples(st.just("no"), st.lists(inner, min_size=1, max_size=1))
        | st.tuples(st.just("two"), st.lists(LEAVES, min_size=3, max_size=3, unique=True))
    ),
    max_leaves=6,
)
CHARTS = [{name for name, has in zip(NAMES, row, strict=True) if has} for row in product([0, 1], repeat=len(NAMES))]


def printed(tree):
    if isinstance(tree, str):
        return tree
    kind, parts = tree
    items = [part if isinstance(part, str) else f"({printed(part)})" for part in parts]
    if kind == "no":
        return f"no {items[0]}"
    return f"at least two of: {', '.join(items)}" if kind == "two" else f"{', '.join(items[:-1])} {kind} {items[-1]}"


def truth(tree, chart):
    if isinstance(tree, str):
        return tree in chart
    held = [truth(part, chart) for part in tree[1]]
    return {"and": all(held), "or": any(held), "no": not held[0], "two": sum(held) >= 2}[tree[0]]


@settings(max_examples=300, deadline=None)
@given(TREES)
def test_a_printed_tree_parses_back_to_the_same_truth_table(tree):
    read = read_wording(Criterion(id="C", question=printed(tree)), builtin_terminology())
    for chart in CHARTS:
        leaves = {leaf: Verdict(not chart.isdisjoint(leaf.concepts), "") for leaf in read.leaves()}
        assert combine(read, leaves).holds == truth(tree, chart), (printed(tree), chart)


@settings(max_examples=60, deadline=None)
@given(
    TREES.filter(lambda tree: not isinstance(tree, str) and len(tree[1]) > 1),
    st.sampled_from(["zorblax", "flurby wug", "zorbly {}", "{} for wugs", "{} that is flurby", "{} (zorbly)"]),
    ROLES,
    st.data(),
)
def test_unknown_words_never_turn_an_answer_round(tree, change, role, data):
    text = printed(tree)
    at, name = data.draw(st.sampled_from([(at, n) for n in NAMES for at in range(len(text)) if text.startswith(n, at)]))
    changed = text[:at] + change.format(name) + text[at + len(name) :]
    screener = Screener([Criterion(id=id_, question=each, role=role) for id_, each in (("A", text), ("B", changed))])
    for chart in CHARTS:
        answers = screener.screen(chart_of(" ".join(f"Has {each}." for each in sorted(chart)) or "Well."))
        assert {answer.value for answer in answers} != {"met", "not met"}, (text, changed, chart)
