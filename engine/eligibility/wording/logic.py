"""Joining conditions, and keeping the result as small as it can be."""

from collections.abc import Iterable

from msgspec.structs import replace

from chartsift.engine.questions.criteria import Condition


def all_of(parts: Iterable[Condition | None]) -> Condition | None:
    return _joined(parts, None)


def any_of(parts: Iterable[Condition | None], need: int = 1) -> Condition | None:
    return _joined(parts, need)


def negated(condition: Condition | None) -> Condition | None:
    return condition and replace(condition, absent=not condition.absent or None)


def either_reading(readings: Iterable[Condition | None]) -> Condition | None:
    parts = tuple(dict.fromkeys(filter(None, readings)))
    return Condition(parts=parts, ambiguous=True) if len(parts) > 1 else next(iter(parts), None)


def _joined(given: Iterable[Condition | None], need: int | None) -> Condition | None:
    parts: list[Condition] = []
    for part in filter(None, given):
        is_alike = part.parts and need in (None, 1) and part == Condition(parts=part.parts, need=need)
        parts += part.parts if is_alike else [part]
    parts = list(dict.fromkeys(parts))
    if need and need > max(1, len(parts)):
        raise ValueError(f"{need} of a list of {len(parts)}")
    if need == 1:
        parts = _merged(parts)
    return Condition(parts=tuple(parts), need=need) if len(parts) > 1 else next(iter(parts), None)


def _merged(choices: list[Condition]) -> list[Condition]:
    """Choices that differ only in their concept are one."""
    kept: dict[Condition, Condition] = {}
    for choice in choices:
        is_plain = choice.concepts and not (choice.bounds or choice.absent or choice.result or choice.distinct > 1)
        key = replace(choice, concepts=("*",)) if is_plain else choice
        kept[key] = replace(choice, concepts=kept[key].concepts + choice.concepts) if key in kept else choice
    return list(kept.values())
