"""The grammar of a criterion. Each rule is one method.

criterion = sentence { "." sentence }
sentence  = heading ":" clauses | clauses
clauses   = clause { ";" clause }
clause    = "if" list "," clause | list ("allowed" | "barred") [ "if" list ] | list [ "except" list ]
list      = phrase { ("," | "and" | "or") phrase }
phrase    = { modifier | name | "(" aside ")" } [ link tail ] [ "with" list ] [ ("such as" | "defined as") list ]
"""

import re
from collections.abc import Sequence
from typing import Literal

from chartsift.engine.eligibility.wording.lists import JOINTS, items_of, joined
from chartsift.engine.eligibility.wording.scope import hand_down, share
from chartsift.engine.eligibility.wording.syntax import (
    NAMES,
    NEGATIONS,
    PERIODS,
    PERSON,
    Group,
    Node,
    Phrase,
    phrases_in,
)
from chartsift.engine.eligibility.wording.words import Word, flattened, having, listed, text_of
from chartsift.engine.facts.knowledge import Knowledge
from chartsift.engine.terminology.concepts import Kind
from chartsift.engine.text.dates import PERIOD

Words = Sequence[Word]
Joint = Literal["and", "or", ""]
_LINKS = ("link", "relative", "after", "before")
_IDLE = ("filler", "following", ",", ";", ":", ".")


class Grammar:
    def __init__(self, knowledge: Knowledge, *, is_exclusion: bool) -> None:
        self._knowledge, self._is_exclusion = knowledge, is_exclusion
        self._usual: Joint = "or" if is_exclusion else ""
        """What a bare comma means. Any one of an exclusion's items excludes."""

    def criterion(self, words: Words) -> Node:
        return self._statements(_split(words, "."), self._usual)

    def _statements(self, statements: Sequence[Words], joint: Joint, need: int = 0) -> Node:
        """One that allows something is an exception to those before it."""
        nodes: list[Node] = []
        for words in statements:
            if nodes and having(words, "allowed") and not having(words, "bound"):
                self._except(Group("all", nodes), [word for word in words if word.role != "allowed"])
            elif nodes and words[0].role == "except":
                self._except(nodes[-1], words[1:])
            else:
                joint = "or" if words[0].role == "or" else joint
                nodes.append(self._sentence(words[1:] if words[0].role in JOINTS else words, joint))
        return nodes[0] if len(nodes) == 1 else Group("any" if joint == "or" else "all", nodes, need or 1)

    def _sentence(self, words: Words, joint: Joint, need: int = 0) -> Node:
        if not self._is_exclusion and _is_of_fertility(list(flattened(words))):
            asked = Phrase(words=[Word("ask", "")], source=list(words))
            if not _bars_pregnancy(list(flattened(words))):
                return asked
            pregnancy = Phrase(
                words=[Word("concept", "pregnant", self._knowledge.named("pregnancy")), Word("now", "", "now")]
            )
            return Group("all", [Group("not", [pregnancy]), asked])
        head, mark, rest = _cut(words, ":", ";", "need", "any_following")
        if mark and mark.role != ";" and not having(head, "except", "defined", "examples"):
            return self._headed(head, mark, rest, joint)
        clauses = _split(words, ";")
        if len(clauses) > 1 and not having(head, "except", "defined", "examples"):
            return self._statements(clauses, joint, need)
        return self._clause(words, joint, need)

    def _headed(self, head: Words, mark: Word, rest: Words, joint: Joint) -> Node:
        """ "Hepatic: bilirubin under 2", "Age: 18-65" and "Heart disease with two of the following: ..."."""
        if mark.role == ":":
            if not having(flattened(rest), *NAMES, "ask") or having(rest[:1], "bound"):
                return self._sentence([*head, *rest], joint)
            if not (self._is_exclusion and _is_list_of_names(rest)) or having(head, *NEGATIONS, "ask"):
                return self._clause([*head, mark._replace(role="defined"), *rest], joint)
            # "Heart disease: unstable angina" excludes only what it lists.
            listing = self._sentence(rest, "or")
            hand_down(self._phrase(Phrase(), head, joint), listing)
            return listing
        _, colon, items = _cut(rest, ":")
        listing = self._sentence(items if colon else rest, "or", mark.value if mark.role == "need" else 1)
        lead = self._phrase(Phrase(), [*head, *(_cut(rest, ":")[0] if colon else ())], joint)
        hand_down(lead, listing)
        if lead.having("not", "must_not") and not (self._is_exclusion and lead.having("must_not")):
            return Group("not", [listing])
        is_required = lead.is_known and not self._is_exclusion
        return Group("all", [self._list(head, joint), listing]) if is_required else listing

    def _clause(self, words: Words, joint: Joint, need: int = 0) -> Node:
        if words and words[0].role == "if" and not having(words, "ask"):
            condition, comma, rest = _cut(words[1:], ",")
            if comma:
                return Group("any", [Group("not", [self._list(condition, "and")]), self._clause(rest, joint)])
        never, rest = _naive_to(words)
        if never:
            return Group("all", [self._list(never, "or"), self._clause(rest, joint, need)])
        head, mark, rest = _cut(words, "allowed", "barred", "except")
        if not mark or (mark.role == "except" and having(head, "ask")):
            return self._list(words, joint, need)
        if mark.role == "except":
            node = self._list(head, joint, need)
            self._except(node, rest)
            return node
        if mark.role == "barred":
            node = self._clause([*head, *rest], "or")
            return node if self._is_exclusion else Group("not", [node])
        _, proviso, rest = _cut(rest, "if")
        if proviso and not self._is_exclusion:
            return Group("any", [Group("not", [self._list(head, "or")]), self._list(rest, "and")])
        return Phrase(words=[Word("reverses", "")], source=list(words))

    def _except(self, node: Node, words: Words) -> None:
        """A closing period is the whole clause's: "cancer, except of the skin, in the past 5 years"."""
        period = having(words[-1:], "window") if len(having(words, "unknown")) < 3 else []
        exceptions = self._list([word for word in words if word not in period], "or")
        for phrase in phrases_in(node):
            phrase.words += [] if phrase.having(*PERIODS) else period
            phrase.exceptions = Group("any", [phrase.exceptions, exceptions]) if phrase.exceptions else exceptions

    def _list(self, words: Words, joint: Joint, need: int = 0) -> Node:
        phrases = [self._phrase(Phrase(before), item, joint) for before, item in items_of(words)]
        phrases = share([phrase for phrase in phrases if _says_something(phrase)], self._knowledge)
        return joined(phrases, joint, need, self._knowledge, is_exclusion=self._is_exclusion)

    def _phrase(self, phrase: Phrase, words: Words, joint: Joint) -> Phrase:
        phrase.source += words
        into = phrase.words
        for index, word in enumerate(words):
            rest, is_named = words[index + 1 :], bool(phrase.having(*NAMES, "metastatic", "stage"))
            is_about_tail = into is phrase.tail and phrase.is_known and not phrase.having("ask")
            if is_about_tail and word.role in ("examples", "defined") and not having(rest, "bound"):
                into += words[index:]
                break
            if word.role == "defined" and word.text.endswith(" by") and _is_an_authority(rest):
                break
            is_spelt_out = word.role == "with" and phrase.having("idiom") and having(rest, "bound")
            if word.role in ("examples", "defined") or (is_spelt_out and Phrase(words=list(rest[:2])).is_measured):
                self._explain(phrase, "defined" if is_spelt_out else word.role, rest, joint)
                break
            if word.role == "if" and (phrase.having("bound") or not is_named):
                condition, bound, rest = _cut(rest, "bound") if not phrase.having("bound") else (rest, None, ())
                phrase.condition = self._list(condition, "or")
                phrase.words += [bound, *rest] if bound else []
                break
            if word.role in ("with", "without") and is_named and into is phrase.words and _names_a_known_thing(rest):
                phrase.beside = self._list([word, *rest], "and")
                if any(each.value in ("treatment", "therapy") for each in phrase.having("generic")):
                    hand_down(Phrase(words=[Word("ever", ""), *phrase.words]), phrase.beside)
                break
            is_of_method = into is not phrase.words and into is not phrase.tail
            is_remark = word.role == "aside" and (
                is_about_tail or (is_of_method and not having(word.value, "examples"))
            )
            if is_remark and not having(word.value, "window", "bound", "except"):
                into.append(word)
            elif word.role == "aside" and _stands_for_a_name(word, phrase, rest):
                phrase.inner = self._sentence(word.value, "" if joint == "and" else joint)
                phrase.words.append(word._replace(role="brackets"))
            elif word.role == "aside":
                self._aside(phrase, word, joint)
            elif word.role in ("method", "optional") and is_named:
                into = []
            elif word.role in (*PERIODS, "onset", "ask") or (word.role == "bound" and _awaits_bound(phrase)):
                phrase.words.append(word)
            elif word.role in ("female", "male") and phrase.having("bound"):
                phrase.words.append(word)
                phrase.tail, into = [], phrase.words
            elif is_named and into is phrase.words and _narrows(word, rest):
                into = phrase.tail
                into.append(word)
            elif word.role == "link" and word.value == "on" and not is_named:
                phrase.words.append(word._replace(role="now"))
            else:
                into.append(word)
        if not having(phrase.tail, *NAMES, "qualifier", "metastatic", "stage", "bound", "reverses", "not"):
            phrase.words += having(phrase.tail, "ever", "now", *PERSON)
            phrase.tail = []
        is_judged = having(phrase.tail[:1], "relative") or phrase.having("able", "reverses")
        if is_judged and not phrase.concepts and not listed("of_the_study").isdisjoint(text_of(words).lower().split()):
            phrase.words.append(Word("ask", ""))
        if phrase.inner:
            hand_down(phrase, phrase.inner)
        if phrase.examples and not phrase.is_measured:
            # Its period may follow the brackets that hold them.
            hand_down(Phrase(words=phrase.having("window")), phrase.examples)
        return phrase

    def _explain(self, phrase: Phrase, how: str, words: Words, joint: Joint) -> None:
        """Numbers define what they follow. Names are examples of it."""
        words = [word for word in words if word.role != ":"] if having(words[:4], ":") else words
        if not having(flattened(words), *NAMES) and having(words, "bound"):
            self._phrase(phrase, words, joint)
            return
        inner = list(flattened(words))
        is_numbers = bool(having(inner, "bound")) and Phrase(words=inner).is_measured
        is_listing = how == "defined" and not self._is_exclusion and not phrase.having("not", "must_not")
        markers = {word.value["concepts"] for word in having(inner, "asked") if "concepts" in word.value}
        needs_all = (how == "defined" and len(markers) > 1) or text_of(words[:1]) == "both"
        needs_all |= is_listing and (is_numbers or not phrase.concepts)
        node = self._sentence(words, "and" if needs_all else "or")
        hand_down(phrase, node)
        if is_numbers and how == "defined" and not phrase.having("bound"):
            phrase.definition = node
        else:
            phrase.examples = node

    def _aside(self, phrase: Phrase, aside: Word, joint: Joint) -> None:
        words = [word for word in aside.value if word.role != "filler"]
        is_remark = not having(words, "bound", "allowed", "barred", "not") and any(w.text == "can" for w in words[1:])
        if not words or is_remark or words[0].role in ("method", "optional") or self._restates(phrase, words):
            return
        first = words[0].role
        if first == "bound" and phrase.having("window") and re.fullmatch(PERIOD, words[0].text):
            # "Within 4 weeks (6 weeks for mitomycin)".
            phrase.examples = self._list([word for word in words[1:] if word.role != "link"], "or")
            hand_down(Phrase(words=[words[0]._replace(role="window", value=words[0].text)]), phrase.examples)
        elif having(words, "bound") and phrase.having("bound"):
            # Another unit for the same bound, unless it is the bound of another case.
            if having(words, "if", "female", "male", "with") or (first == "or" and having(words, "concept")):
                phrase.examples = self._list([*phrase.having("concept", "scale"), *aside.value[first == "or" :]], "or")
                for case in phrases_in(phrase.examples):
                    case.siblings = case.siblings or phrase.siblings
        elif first in ("except", "not") or having(words, "allowed"):
            self._except(phrase, [word for word in aside.value if word.role not in ("except", "not", "allowed")])
        elif first in ("examples", "defined", "or"):
            self._explain(phrase, first, words[1:], joint)
        elif not having(words, *NAMES) and not having(words, *JOINTS):
            self._phrase(phrase, words, joint)
        elif phrase.having("asked") or (phrase.is_measured and phrase.having("bound")):
            # It says how the result is measured, unless it asks for another.
            phrase.beside = self._list(aside.value, "or") if having(words, "stage") else phrase.beside
        elif Phrase(words=words).is_measured and phrase.is_measured and not having(words, "bound"):
            phrase.words, phrase.siblings = (
                [*(w for w in phrase.words if w.role != "concept"), *having(words, "concept")],
                "/",
            )
        elif having(words, "bound", "concept", ","):
            self._explain(phrase, "defined" if having(words, "bound", "asked") else "examples", aside.value, joint)
        elif not phrase.is_measured:
            phrase.tail += aside.value

    def _restates(self, phrase: Phrase, words: Words) -> bool:
        """Whether it is an abbreviation of the name before it, or that name spelt out."""
        if not (names := phrase.having(*NAMES)):
            return False
        text, last = text_of(words), names[-1]
        if len(words) == 1 and words[0].role == last.role == "concept" and words[0].value == last.value:
            return True
        is_short = len(text) <= 8 and sum(map(str.isupper, text)) > 1 and not having(words, "bound", *JOINTS)
        if is_short and last.role != "concept":
            is_known = words[0].role == "concept" and text[0].lower() == names[0].text[0].lower()
            kept = [word for word in phrase.words if word not in names]
            phrase.words[:] = [*kept, words[0]] if is_known else [*phrase.words, Word("abbreviation", text)]
        return is_short


def _is_list_of_names(words: Words) -> bool:
    kinds = {word.value.kind for word in having(words, "concept")}
    is_named = bool(kinds & {Kind.CONDITION, Kind.DRUG, Kind.PROCEDURE})
    return is_named and not having(words, "ask", "bound", "except", "allowed", *NEGATIONS)


def _naive_to(words: Words) -> tuple[Words, Words]:
    """In "chemotherapy-naive patients with melanoma", the denial reaches back over the treatments, and no further.

    Gives it as "never chemotherapy", then the rest.
    """
    start = end = next((index for index, word in enumerate(words) if word.value == "naive"), 0)
    while start and _is_of_treatment(words[start - 1]):
        start -= 1
        start -= start > 1 and words[start - 1].role in JOINTS and _is_of_treatment(words[start - 2])
    rest = [*words[:start], *words[end + 1 :]]
    is_tied = having(words[end + 1 : end + 2], "or", "link") or having(words[:start], "or", *NEGATIONS)
    if start == end or is_tied or not (having(rest, "concept") or having(words[start:end], *JOINTS)):
        return (), words
    treatments = (word._replace(role="or") if word.role in JOINTS else word for word in words[start:end])
    return [words[end], *treatments], rest


def _is_of_treatment(word: Word) -> bool:
    return word.role == "concept" and word.value.kind in (Kind.DRUG, Kind.PROCEDURE)


def _is_of_fertility(words: Words) -> bool:
    """ "Women of childbearing potential must have a negative test" does not ask for such a woman."""
    is_tested = having(words, "idiom") and any(word.value.name == "pregnancy test" for word in having(words, "concept"))
    is_agreed = any(word.value in listed("of_fertility") for word in having(words, "ask"))
    return bool(is_tested or is_agreed) and not having(words, "age", "adult")


def _bars_pregnancy(words: Words) -> bool:
    is_tested = any(word.value.name == "pregnancy test" for word in having(words, "concept"))
    return bool(re.search(r"(?i)\bnegative" if is_tested else r"(?i)\b(?:not|non)(?: be)? pregnant", text_of(words)))


def _is_an_authority(words: Words) -> bool:
    """ "As defined by the International Society of..." names nothing to look for."""
    inner = list(flattened(words))
    is_named = any(word.text.lower() in listed("authorities") for word in inner)
    return is_named and not having(inner, "bound", "following", "any_following", "need", ":", *PERIODS)


def _says_something(phrase: Phrase) -> bool:
    return any(word.role not in (*_IDLE, "with", "link") for word in phrase.source)


def _stands_for_a_name(aside: Word, phrase: Phrase, rest: Words) -> bool:
    named = (*NAMES, *PERSON, "qualifier", "stage", "metastatic")
    return bool(having(flattened([aside]), *NAMES)) and not (phrase.having(*named) or having(rest, *named))


def _narrows(word: Word, rest: Words) -> bool:
    """ "Not" after a name begins a remark on it: "hypotension not responsive to fluids"."""
    return word.role in (*_LINKS, "with", "without", "if") or (word.role == "not" and bool(having(rest, *NAMES)))


def _awaits_bound(phrase: Phrase) -> bool:
    return (phrase.is_measured or bool(phrase.having("age"))) and not phrase.having("bound")


def _names_a_known_thing(words: Words) -> bool:
    return Phrase(words=list(_cut(words, *JOINTS, *_LINKS)[0])).is_known or bool(having(words[:4], "concept"))


def _cut(words: Words, *roles: str) -> tuple[Words, Word | None, Words]:
    at = next((index for index, word in enumerate(words) if word.role in roles), None)
    return (words, None, ()) if at is None else (words[:at], words[at], words[at + 1 :])


def _split(words: Words, role: str) -> list[Words]:
    head, mark, rest = _cut(words, role)
    says_something = any(word.role not in (*_IDLE, *JOINTS) for word in head)
    return [head] * says_something + (_split(rest, role) if mark else [])
