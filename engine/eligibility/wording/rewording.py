"""A criterion's text, with its slips mended and its many ways of saying one thing made the same."""

import re

from chartsift.engine.eligibility.wording.quantities import DAILY

_SIGNS = str.maketrans("–—~，；（）’[]{}\u0130ï", "---,;()'()()Ii", '\\®™*"“”')
_ESCAPED = re.compile(r"<U\+([0-9A-C][0-9A-F]{3})>")
_HEART_SCAN = (
    r"(?:(?:an? |either |historical |transthoracic |2.?d(?:imensional)? |two.dimensional )*"
    r"(?:echo(?:cardiogra\w+)?|muga|tte|multi\w*[ -]?gated acquisition|cardiac mri)(?: scans?| \((?:echo|muga)\))*)"
)
_LIMIT = r"(?:[<>≤≥]=?|(?:greater|more|higher|less) than|exceeding|above|over|at least) ?\d+(?:\.\d+)?"
_DOSED = r"(?:(?:in|at|with) )?(?:an? )?(?:daily )?(?:dos(?:es?|ing|age)(?: of)? ?)?"
_PREDNISONE = r"(?:of )?(?:oral |daily )?predniso(?:lo)?ne"
_EQUIVALENT = r",?[ -]\(?(?:or )?(?:its |the |an )?equivalents?(?: dose)?"
_STEROID = r"(?:systemic )?(?:(?:cortico)?steroid|glucocorticoid)s?(?: therapy| treatment| use| medications?)?"
# A limit in prednisone is one on all steroids, if they or its equivalent are named.
_STEROID_DOSE = (
    rf"(?i)(?P<steroid>{_STEROID} ?(?P<bracket>\()?)?{_DOSED}(?P<first>{_PREDNISONE}(?P<like>{_EQUIVALENT})? {_DOSED})?"
    rf"(?P<limit>{_LIMIT}) ?mg(?:{DAILY})?(?(first)| {_PREDNISONE}(?:{DAILY})?)"
    rf"(?(steroid)(?:{_EQUIVALENT})?|(?(like)|{_EQUIVALENT}))(?:{DAILY})?(?(bracket)\)+|(?:(?<=\(or equivalent)\))?)"
)
_SPREAD = r"(?:(?:locally )?advanced|metastatic)(?: \(\w+\))?"
_YOUNG, _GROWN = r"(?:children|pa?ediatric)(?: patients)?", r"(?:young )?adults?(?: patients)?"
_AS_WELL_AS = r"(?:,? adolescents?)?(?:,? and |/)"
_SLIPS = [
    (re.compile(slip), mended)
    for slip, mended in (
        (r"(?<=[a-z])\(s\)|(?i: ?\((?:see|refer to|appendix|table|section|phase|visit|versions?) [^()<>]*\))", ""),
        (r"(?i)(?<=[\d³]) ?(?:cell?s?|platelets) ?(?=/)", " "),
        (r"(?i)/ ?micro ?l(?:it[er]+)?\b", "/uL"),
        (r"(?i)\b(?:gms|grams?) ?/ ?(?=d?l\b)", "g/"),
        (r"(?<=[ <>≤≥=])(\d{2,3}),? (?=000\b)", r"\1,"),
        (r"(?<=\d) ?\* ?(?=10\^?\d)", " x "),
        (r"(?<= )³ ?(?=\d)", ">="),
        (r"(?<=[<>≤≥=])( ?)-(?=\d)", r"\1−"),
        (r"(?i),? \(?or (?:of |the |country's |local )*legal (?:adult )?age\b[^.;]*", ""),
        (_STEROID_DOSE, r"systemic corticosteroid \g<limit> mg/day"),
        (rf"(?i)\(({_LIMIT} ?mg{DAILY})\)", r"\1"),
        (r"(?i)(?<=[12a] )(?:likely )?(?:pathogenic|deleterious) (?:variant|mutation)", "mutation"),
        (r"(?<=\d) ?y\.o\b\.?", " years old"),
        (r"(?i)central nervous system \(CNS\)|\bCNS \(central nervous system\)", "CNS"),
        (r"(?i)(hepatitis [BC] (?:or|and|and/or) [BC])(?: virus)? infections?", r"\1"),
        (r"(?i)\btype (II?)(?= diabet)", lambda kind: f"type {len(kind[1])}"),
        (r"(?i)\b(grade) ((?:greater|more|less) than(?: or equal to)?) (?=\d)", r"\2 \1 "),
        (r"(?i)\bacute (?=(?:myocardial infarction|MI)\b[^.;]*\b(?:within|last|past)\b)", ""),
        (r"(?i) as part of (?:a |any )?(?:prior|previous) [\w-]+ (?:therapy|treatment)", ""),
        (r"(?i)^(?:treatment|therapy)[- ]naive (?=for |in the )", "no prior systemic therapy "),
        (r"(?i)(?:corrected )?QT interval(?: corrected (?:for heart rate|by [\w' ]+ formula))? \((QTc[FB]?)\)", r"\1"),
        (r"(?i)erbB-?2 ?\(HER-?2\)|HER-?2 ?\(erbB-?2\)", "HER2 "),
        (rf"(?i)\b(?:un|non-?)measurable {_SPREAD}(?: or {_SPREAD})? (?:lesions?|disease)\b", "non-measurable disease"),
        (rf"(?i)\b(?:{_YOUNG}{_AS_WELL_AS}{_GROWN}|{_GROWN}{_AS_WELL_AS}{_YOUNG})\b", "patients"),
        (r"(?i)\blesser than", "less than"),
        (
            rf"(?i) (?:as )?(?:(?:measured|assessed|determined) )?(?:by|on) {_HEART_SCAN}"
            rf"(?:(?: or |/| and/or ){_HEART_SCAN})*(?= ?[<>≤≥.,;]| within|$)",
            "",
        ),
        (r"(?i)(?<=karnofsky)(?: ?/ ?| or )lan\w+", ""),
        (
            r"(?i)(?<=\d) on the (?:eastern \w+ oncology group|ecog)(?: \(ecog\))?(?: performance)?(?: status)? scale",
            "",
        ),
        (r"(?i)((?:ecog|zubrod)\D{0,40}[123]) or better", r"\1 or less"),
        (r"(?i)\bwithin (?:the )?(?:institution\w*(?:'s)? )?(?:range|limits?) of normal", "within normal limits"),
        (r"(?i)\bblood (?=platelet)", ""),
        (r"(?<=receptor) \([A-Z]g?R\)", " "),
        (r"(?i)kilograms?(?: per |/)(?:square meter|meter squared?)", "kg/m2"),
        (r"(?<![<>])= ?(?=\d(?:, ?\d)*,? or \d)", ""),
        (
            r"(?i)(?:(?:cigarette |tobacco )?smoking (?:history |exposure )?(?:of )?)?"
            r"([<>≤≥]=? ?|(?:at least|more than|less than|greater than|over|under) )(\d+)[ -]pack[ -]?years?"
            r"(?: of)?(?: history of)?(?: cigarette| tobacco)?(?: smoking)?(?: history)?",
            r"pack-years \1\2",
        ),
        (r"(?i)(?<=[tz].score)[^.;]*(?:\.\d[^.;]*)*", lambda score: re.sub(r"(?<![\w.])- ?(?=\d)", "−", score[0])),
        (r"(?i)\b(upper|lower)-(?=normal|limit)", r"\1 "),
        (r"(?<=[a-z] )(\d+)(%? \([A-Za-z]+ ?([<>≤≥]=?) ?\1\b)", r"\3\1\2"),
        (
            r"(?i)(?<=the following) [\w-]+ (?:treatments?|therap(?:y|ies))"
            r"(?=(?: before| prior| within)[^:.]{0,40}:|:)",
            "",
        ),
        (r"(?i)^(age\W[^.;]{0,25}years) of age", r"\1"),
        (r"(?<=\d) ?% ?-?ile", "th percentile"),
        (r"(?i)\b(?:active (?:or|and/or) latent|latent (?:or|and/or) active) ", "history of "),
        (r"> ?0 ?- ?(?=\d\b)", "> "),
        (r"= ?<|< ?(?:or|/)? ?=", "<="),
        (r"= ?>|> ?(?:or|/)? ?=", ">="),
        (r"\b([Aa]ged?(?=\d)|[Ss]tage(?=\d|I))", r"\1 "),
        (r"\b(I{1,3}|IV)([AB]) ?/ ?([BC])\b", r"\1\2/\1\3"),
        (r"(?i)(?:between |from |(?<=age )|(?<=aged ))([\d.]+) (?:to|and) (?=< ?\d)", r">=\1 and "),
        (r"(?<=\d )(?:completed|calendar) (?=days|weeks|months)", ""),
        (r"(?<![<>])= ?(?=[\d.]+ ?- ?\d)", ""),
        (r"\b(was|completed|ended|finished) (?=\d+ (?:days|weeks|months|years) (?:prior|before))", r"\1 >="),
        (r"(?<=[a-z] )at (?=[^a-z]{1,12}weeks'? (?:of )?gestation)", "with "),
        (r"(?i)((?:[<>≤≥]=? ?)?\d+(?: ?mm ?hg)?) (systolic|diastolic)\b(?! ?(?:blood|bp|pressure|[<>≤≥]))", r"\2 \1"),
        (r"(?i)(?:blood pressure|bp)( (?:of |is )?(?:[a-z]+ than |above |below |over |under )?)(systolic) ", r"\2\1"),
        (r"(?i)(systolic ([<>≤≥]=?|above|below|over|under|[a-z]+ than) ?\d[^\d.;]{1,16}diastolic )(?=\d)", r"\1\2 "),
        (r"(?i)systolic ?/ ?diastolic (?=[^.;/]*\d ?/ ?\d)", ""),
        (r"(?<=[Ss]tage )(?:is|of|was) (?=[IV]{1,3}[ABC]?\b)", ""),
        (r"(?<=istant )metastatic (?:lesions?|disease|spread)", "metastases"),
        (r"(?<![Ss]tage )\b((?:IV|I{1,3})[A-Ca-c]) stage\b(?! ?[IV\d])", r"stage \1"),
        (r"(?<=for at least )the (?:last|past|previous) ", ""),
        (r"(?:>?=|≥) ?([\d.]+ to )(?:<?=|≤) ?", r"\1"),
        (r"(?i)between ([\d.]+) ?(?:<=|≤) ?[a-z]+ ?(?:<=|≤) ?", r"between \1 and "),
    )
]
_NUMBERING = re.compile(r"^\s*(?:[-•]|\(?(?:\d{1,2}|[ivx]{1,4}|[a-z])[.)](?=\s))\s*")
_INNER_NUMBERING = re.compile(
    r"(?:(?<=[:;,.])|(?<= or)|(?<= and)) (?:\(?(?:\d|[a-h]|i{1,3}|iv)\)|[-•]|\d\.)(?= [A-Za-z])"
)


def reworded(question: str) -> str:
    text = " ".join(_ESCAPED.sub(lambda code: chr(int(code[1], 16)), question).translate(_SIGNS).split())
    for slip, mended in _SLIPS:
        text = slip.sub(mended, text)
    return _INNER_NUMBERING.sub("", _NUMBERING.sub("", text).rstrip(" .;,?:-"))
