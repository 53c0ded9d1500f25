"""The SNOMED CT codes that criteria name and a project's terminology lacks."""

from collections.abc import Sequence

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.questions.criteria import Condition, Criterion
from chartsift.store.answers.terminology import Setup


def require_codes(criteria: Sequence[Criterion], setup: Setup) -> None:
    """A condition that has only codes would be `not met` for every patient with what a missing code stands for."""
    for criterion in criteria:
        for leaf in criterion.leaves():
            if not (leaf.concepts or leaf.terms) and (missing := _missing(leaf, setup)):
                raise ChartsiftError(
                    f"{criterion.id} rests on the code {missing[0]}, which the project's terminology lacks."
                    " Load a release that has it with `terminology --snomed`, or name a concept or term"
                )


def missing_codes_notice(criteria: Sequence[Criterion], setup: Setup) -> str:
    """Empty until a release is loaded: no code is then expected to resolve."""
    missing = {
        criterion.id: codes
        for criterion in (criteria if setup.release else ())
        if (codes := [code for leaf in criterion.leaves() for code in _missing(leaf, setup)])
    }
    listed = "; ".join(f"{id_}: {', '.join(dict.fromkeys(codes))}" for id_, codes in missing.items())
    return listed and f"{setup.release} lacks these codes, so they add nothing to their criteria. {listed}"


def _missing(leaf: Condition, setup: Setup) -> list[str]:
    return [code for code in leaf.snomed if not setup.terminology().with_id(code)]
