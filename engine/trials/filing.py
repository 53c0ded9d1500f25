"""Items that may stand under the wrong heading, because a record has lost one or has them the wrong way round."""

import re
from collections.abc import Sequence

from chartsift.engine.questions.criteria import Criterion

MOST_INCLUSIONS, TELLING = 6, 2
_BARS = re.compile(
    r"(?i)\W*(?:\w+ (?:who are|with|who have) |known |previous |history of )*"
    r"(?:pregnan\w+(?: women)?(?:,| or| and/or) (?:lactat|breast|nurs)"
    r"|allerg(?:y|ies|ic reactions?) to|hypersensitivity"
    r"|contraindications? (?:to|for)|unwilling|refus|(?:unable|inability) to (?:give|provide|comply|consent)|illitera"
    r"|(?:drug|alcohol|substance)(?: or \w+)? abuse\W*$|severe or uncontrolled)"
)
_ADMITS = re.compile(
    r"(?i)\W*(?:(?:patient|subject|participant)s? |must |ha(?:s|ve) |an? |be |is |are )*"
    r"(?:(?:signed|written|able to (?:give|provide)|willing)[\w ]{0,30} consent|(?:ecog|zubrod)\D{0,40}0\b"
    r"|life expectancy (?:of )?(?:>|≥|at least|greater|more)|adequate [\w ,]{0,40}function)"
)


def may_be_misfiled(criteria: Sequence[Criterion]) -> frozenset[str]:
    """Their ids. Two items that belong to the other list put all of their own in doubt."""
    items = [each for each in criteria if not each.died]
    inclusions, exclusions = ([each for each in items if each.role == role] for role in ("inclusion", "exclusion"))
    barring = [each for each in inclusions if _BARS.match(each.question)]
    admitting = [each for each in exclusions if _ADMITS.match(each.question)]
    if not any(
        leaf.measure == "age" and leaf.bounds.keys() & {"below", "at_most"} for x in inclusions for leaf in x.leaves()
    ):
        admitting += filter(_is_for_any_adult, exclusions)
    # Some records have no exclusions because they word each as "No ...".
    is_worded_so = sum(each.question.startswith(("No ", "Not ")) for each in inclusions) >= TELLING
    if not exclusions and (barring or (len(inclusions) > MOST_INCLUSIONS and not is_worded_so)):
        # Consent usually closes the inclusions.
        end = next((at for at, each in enumerate(inclusions, 1) if "consent" in each.question), 0)
        barring += inclusions[end if end < len(inclusions) else 0 :]
    elif len(barring) >= TELLING:
        barring = inclusions
    admitting = exclusions if len(admitting) >= TELLING else admitting
    return frozenset(each.id for each in (*barring, *admitting))


def has_exclusions_as_inclusions(criteria: Sequence[Criterion]) -> bool:
    return all(each.role == "inclusion" for each in criteria) and any(_BARS.match(each.question) for each in criteria)


def _is_for_any_adult(criterion: Criterion) -> bool:
    return criterion.measure == "age" and (criterion.at_least or criterion.above) == 18
