"""Whether a drug or a therapy is had: some cues and sections mean another thing beside one than beside a disease."""

import re

from chartsift.engine.facts.course_words import listed
from chartsift.engine.facts.dating import FARTHEST_DATE
from chartsift.engine.facts.fact import Fact
from chartsift.engine.records import Assertion
from chartsift.engine.text.assertion import Context
from chartsift.engine.text.cues import cue_list
from chartsift.engine.text.spacing import fold

LONGEST_ALLERGY_LIST = 400

GIVEN = re.compile(r"\b(?:received|given|took|treated|got|underwent|course|cycles?|was on|had)\b", re.IGNORECASE)
_DOSE = re.compile(
    r"\d\s*(?:mg|mcg|units?)\b|\b(?:takes|taking|took|tolerate[sd]|continue|daily|bid|start|on|given)\b", re.IGNORECASE
)
_WAS = re.compile(r"\b(?:was|were|had|took|used|hold|held)\b", re.IGNORECASE)
_ON = re.compile(r"\b(?:on|takes|taking) (?:(?:chronic|daily|oral|long.term|lifelong|\w+ and) )?$", re.IGNORECASE)
_WAS_ON = re.compile(
    r"\b(?:was|were|had|being|while|when|previously|formerly|once|weeks|months|bleed\w*|hemorrhage|hematoma|rash|reaction|myalgias?"
    r"|cough|angioedema)\b(?: \w+){0,3} (?:on|taking) ",
    re.IGNORECASE,
)
_OVER = re.compile(r"\b(?:past|previously|recently|admission|for \w+ (?:weeks|months))\b", re.IGNORECASE)
_TO_DRUG = r"({})\s(?:(?!(?:by|with|for|to|on|and|but|now|then)\b|start)[\w-]+(?:\s|/|\s?\+\s?)){0,4}(?:\w+\sand\s)?\Z"
_FROM_DRUG = r"(?:/\w+|\sor\s\w+|\s(?:monotherapy|alone|therapy))*[\s(:-]+(?:(?:was|is|has)\s)?({})"
_IN_THE_PAST = re.compile(
    r"\b(?:(?:prior|previous|remote)\b[^,;]*\btreated\swith"
    r"|(?<!has\s)(?<!have\s)(?:needed|required)(?:\san?)?"
    r"|(?:developed|had)\s[^,;]*\b(?:rash|reaction|angioedema|myalgias?|cough|hives|cramps|side\seffects)\s(?:on|with|from))\s\Z"
)
_WILL_MEET = re.compile(r"\b(will|to)\s(?:meet|see|speak|talk)\b[^,;]*\b(?:about|regarding|re|for)\s(?:\w+\s)?\Z")
_WOULD = re.compile(
    r"\s(would|might|could)\s(?!have\b|not\sbe\sc|(?:be\s)?(?:the\scause|contin|contrib|caus|expla|held|stop|[a-z]+creas|reduc))"
)
_TOPIC = re.compile(
    r"\b((?:nervous|anxious|hesitant|unsure|undecided|reluctant|ambivalent|scared|wary|talked|spoke)\s(?:about|of|to)"
    r"|plan(?=\s\Z)|too\s\w+\s(?:for|to)|(?:chose|chosen|prefers?|preferred|elected)\s(?:\w+\s){1,3}over)\s(?:(?!his|her|the)\w+\s)?\Z"
)
_LATER_STAY = re.compile(
    r"\b(?:next|upcoming|planned|future|elective)\s(?:\w+\s)?admission"
    r"|admi(?:t|tted|ssion)\b[^,;]{0,30}?\b(?:next\s(?:week|month|\w+day)|tomorrow|in\s\w+\s(?:days|weeks))"
    r"|\badmit\b[^,;]{0,30}?\b(?:before|prior\sto)\b|\b(?:will|to)\sbe\s(?:re)?admitted"
)
_CLAUSE_END = re.compile(r"[,;]|\b(?:and|but|until|pending)\b")
_GIVES_WAY = re.compile(r"(?:\s?[x×]\s?\d+(?:\scycles)?)?\s?(-+>|→)\s?[a-z]")
_SWITCHED = re.compile(r"\b((?:switch|chang|transition|convert)\w*)\s(?:h(?:is|er)\s)?(?:\w+\s?(?:\+|/|and)\s?)?\Z")
_TO_ANOTHER = re.compile(
    r"(?:\s?(?:\+|/|and)\s?\w+)?\sto\s(?!po\b|iv\b|oral|daily|twice|once|bid|tid|q\w{0,4}\b|every|prn|as\b|a[mt]?\b|the\b"
    r"|bed|night|morning|evening|week|ext|sub|er\b|xl\b|half|one|two|pm\b|generic|liquid)[a-z]"
)
_WAS_GIVEN = re.compile(
    r"\s(?:was|were)\s(?:given|used|tried|administered)\s(?:briefly|once|in|during|at\sthe\stime)\b"
)
_WAITS = re.compile(
    r"\s(once|when|as\ssoon\sas|pending)\s(?!daily|a\b|per\b|every|weekly|nightly|monthly|at\b|in\b|s?he\swas)"
)
_DONE = re.compile(r"\s(?:x|×|for)\s?\d[^,;]{0,30},\s(?:now\s)?(done|completed?|finished)\W*\Z")
_RAN_ITS_COURSE = re.compile(
    r"(?:[/+]\w+)*\s(?:x|×|for)\s?\d+\s?(?:cycles|yrs?|years?|mos?|months?)?,?\s(now|then|followed\sby)\s"
    r"(?!\d|daily|every|q\d|once|twice|taper|[a-z]+crease|reduce|stop|at\b|with\b|w/|well|tolerat|due\b)"
)
_UNDER_WAY = re.compile(
    r"\b(?:cont\w*|c\d+\w*|cycle|today|on|takes|taking|tolerat\w+|resume|refill\w*|dose|same|remain\w*|maintain|keep|stay"
    r"|[a-z]+crease|reduce|next|from|due\sto|related|induced|s/p|post|after)\b"
)
_TAKEN_IF = re.compile(
    r"(?i)\b(?:takes|taking|uses|using|on|has|cont\w*|hold|stop|skip|[a-z]+crease|reduce|d/c|discontinue|wean)\b"
)
_GOES_ON = re.compile(
    r"(?i)\W*(?:s?he |patient )?(?:continues?|start|resume|takes|keep taking|still|now|currently)\b(?! date)"
)
_ORDERS = re.compile(r"\b(?:plan|will|take|give|rx)\b")
_IS_OVER = re.compile(r"\b(?:since|(?:19|20)\d\d)\b")
_EARLIER_THERAPY = re.compile(
    r"\b(?:prior|previous|past)\s(?:\w+\s)?(?:therap|treatment|regimen|line|chemo)\w*(?::|\sinclude|(?<=s)\s(?!of\b))"
)
_REPLACES = re.compile(r"\s(?:[\w.]+\s){0,4}?(?:replac(?:ed|es|ing)|to\sreplace)\s(?!by\b|with\b|in\b|on\b|due\b|\d)")
# Whatever is planned for a second cycle was had in the first.
_LATER_CYCLE = re.compile(r"\b(?:cycle\s#?|c)(?:[2-9]|1\d)(?:d\d+)?\s(?:of\s)?(?:\w+\s?(?:/|\+|and)\s?)?\Z")
_ALREADY = re.compile(
    r"\b(?:still|continue[sd]?|chronic\w*|daily|ongoing|long-?term|lifelong|(?:went\son|gone\son|had|proceeded|began|started|continue[sd])\sto)\b"
    r"|\d\s?(?:mg|units)\b"
)
_TOLERATED = re.compile(
    r"(?i)(?:,[^,;()]{0,25},|(?: \w+){1,3})? (?:with no|without(?: any)?) (?:reaction|problem|issue)"
)
_ALLERGY_HEADING = re.compile(
    r"^\W*(?:(?:\w+ )?allerg(?:y|ies|ens?)\b(?![^\n]*\b(?:nkda|nka|none|no known|to)\b)[^\n:.]*:?"
    r"|(?:substance|agent|drug|medication)\W+(?:\w+\W+){0,2}reactions?\b.*) *\n",
    re.MULTILINE,
)
_ENDS_LIST = re.compile(
    r"\n *\n|^\W*(?:\w+ ){0,2}(?:medications?|meds|plan|history|prescriptions)\b|^[\w /]+:", re.MULTILINE
)


def drug_context(fact: Fact, context: Context, before: str, *, is_of_cancer: bool) -> Context:
    context = therapy_context(fact, _by_cue(fact, context), is_of_cancer=is_of_cancer)
    heading, section = fact.section.heading, fact.section.kind
    if context.assertion is Assertion.NEGATED:
        return context
    # A table of reactions gives the strength of what caused each.
    is_first = section == "allergies" and not fact.note.text[fact.section.start : fact.term[0]].strip(" ")
    has_dose = _DOSE.search(before if is_first or "reaction" in heading else before + fact.after[:12])
    is_listed = not has_dose and (section == "allergies" or _is_among_allergies(fact))
    if is_listed and not _TOLERATED.match(fact.after):
        return Context(Assertion.ALLERGY, heading if section == "allergies" else "allergies")
    if section == "past_medications" and not (context.cue or _GOES_ON.match(fact.before)):
        return Context(Assertion.STOPPED, heading)
    if section in ("medications", "given_once"):
        return context._replace(past=section == "given_once" or (context.past and bool(GIVEN.search(before))))
    return context


def therapy_context(fact: Fact, context: Context, *, is_of_cancer: bool = True) -> Context:
    """One that was replaced or failed is over, and one that is needed or paid for is yet to come."""
    before, after = fact.before[-FARTHEST_DATE:].lower(), fact.after.lower()
    if context.cue == "replaced" and _REPLACES.match(after):
        return Context(fresh=True)
    is_had = _ALREADY.search(before[-30:] + after[:20])
    if is_had and context.cue in ("requires", "needs", "to receive", "to undergo"):
        return Context()
    if is_of_cancer and _LATER_CYCLE.search(before) and context.assertion is Assertion.PLANNED:
        return Context(fresh=True)
    if context.assertion is not Assertion.AFFIRMED:
        return context
    cue = listed("words", "ended", _TO_DRUG).search(before) or listed("words", "over", _FROM_DRUG).match(after)
    if not cue and _TO_ANOTHER.match(after):
        cue = _SWITCHED.search(before)
    if cue := cue or _GIVES_WAY.match(after) or _DONE.match(after):
        return Context(Assertion.STOPPED, cue[1])
    if not (context.fresh or _ORDERS.search(before) or _ON.search(before)) and (over := _RAN_ITS_COURSE.match(after)):
        is_told = over[1] == "now" or fact.section.kind == "history" or _IS_OVER.search(after, over.end())
        return Context(Assertion.STOPPED, over[1]) if is_told else context
    if _EARLIER_THERAPY.search(f"{fact.section.heading}: {fact.before.lower()}") and not context.fresh:
        return context._replace(past=True)
    cue = listed("words", "intended", _TO_DRUG).search(before) or _WILL_MEET.search(before)
    cue = cue or listed("words", "not_begun", _FROM_DRUG).match(after) or _WOULD.match(after) or _TOPIC.search(before)
    if not cue and before.endswith(("start ", "starting ", "begin ", "resume ")):
        cue = _WAITS.match(after)
    if cue and not (is_had or _LATER_CYCLE.search(before)):
        return Context(Assertion.PLANNED, cue[1])
    if is_of_cancer and context == Context() and not (is_had or fact.dated):
        is_a_choice = (before.endswith(" or ") or after.startswith(" or ")) and not GIVEN.search(before)
        if (is_a_choice or fact.section.kind == "plan") and not _UNDER_WAY.search(f"{before} {after}"):
            return Context(Assertion.PLANNED, "or" if is_a_choice else fact.section.heading)
    if ("admi" in before or "admi" in after) and not (is_had or _ON.search(before)):
        clause = f"{_CLAUSE_END.split(before)[-1]} {_CLAUSE_END.split(after)[0]}"
        return Context(Assertion.PLANNED, "a later admission") if _LATER_STAY.search(clause) else context
    return context


def was_once_had(fact: Fact) -> bool:
    """As in "received heparin", "prior clot treated with warfarin" and "a rash on rivaroxaban"."""
    before = fact.before.lower()
    said = listed("words", "once_had", _TO_DRUG).search(before[-FARTHEST_DATE:]) or _IN_THE_PAST.search(before)
    return bool(said or _WAS_GIVEN.match(fact.after))


def _by_cue(fact: Fact, context: Context) -> Context:
    if context.assertion is Assertion.PLANNED and context.cue in cue_list("planned", "purposes"):
        is_in_reserve = context.cue == "if" and fact.after.lower().startswith((" if ", " maintenance if "))
        is_taken = fact.section.kind == "medications" or _TAKEN_IF.search(fact.before)
        return context if is_in_reserve and not is_taken else Context()
    if context.cue in ("in remission", "resolved", "now resolved"):
        # It is the disease that is over.
        return Context()
    if context.past and _ON.search(fact.before) and not (_WAS_ON.search(fact.before) or _is_over(fact)):
        # In "history of atrial fibrillation on warfarin", only the disease is history.
        return context._replace(past=False)
    if context.cue == "until" and not (_WAS.search(fact.before) or _is_over(fact)):
        return Context(fresh=context.fresh)
    return context


def _is_over(fact: Fact) -> bool:
    return bool((fact.dated and not fact.dated.since) or _OVER.search(fact.after[:FARTHEST_DATE]))


def _is_among_allergies(fact: Fact) -> bool:
    """It has only a reaction beside it, or is in a list or table that is headed by allergies."""
    folded, (start, end) = fold(fact.note.text), fact.term
    if listed("words", "reactions", r"(?: *[(|\t:-] *| {2,}){}").match(folded, end):
        return True
    earliest = max(0, start - LONGEST_ALLERGY_LIST)
    if folded.find("allerg", earliest, start) < 0 and folded.find("reaction", earliest, start) < 0:
        return False
    if not (headings := list(_ALLERGY_HEADING.finditer(folded, earliest, start))):
        return False
    rows = folded[headings[-1].end() : start]
    is_divided = listed("words", "allergens", r"\W*{}: *\S").match(rows + "x")
    return not _ENDS_LIST.search(listed("words", "allergens", "{}:").sub("", rows) if is_divided else rows)
