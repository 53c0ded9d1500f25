"""Seeded samples. A case's lot depends on the seed and its own id alone, so the order of import changes nothing."""

import hashlib
import heapq
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from chartsift.engine.errors import ChartsiftError

DEVELOPMENT, TEST = "development", "test"


class Candidate(NamedTuple):
    patient_id: str
    note_id: str | None
    stratum: str = ""


class Member(NamedTuple):
    patient_id: str
    note_id: str | None
    stratum: str
    weight: float
    """How many cases of the population it stands for."""
    split: str | None = None


def lot(seed: int, *ids: str | None) -> int:
    return int.from_bytes(hashlib.blake2b("\0".join([str(seed), *filter(None, ids)]).encode(), digest_size=8).digest())


def draw(population: Iterable[Candidate], size: int, seed: int) -> list[Member]:
    """Equally many from each stratum, in an order that says nothing of the strata."""
    counts: Counter[str] = Counter()
    luckiest: defaultdict[str, list[tuple[int, Candidate]]] = defaultdict(list)
    for case in population:
        counts[case.stratum] += 1
        kept = luckiest[case.stratum]
        (heapq.heappush if len(kept) < size else heapq.heappushpop)(kept, (lot(seed, "draw", *case[:2]), case))
    members = [
        Member(*case, counts[stratum] / share)
        for stratum, share in allocate(counts, size).items()
        for _, case in heapq.nlargest(share, luckiest[stratum])
    ]
    return sorted(members, key=lambda member: lot(seed, "order", *member[:2]))


def allocate(counts: Mapping[str, int], size: int) -> dict[str, int]:
    """Equal shares. What a small stratum cannot fill goes to the larger ones."""
    if size < len(counts):
        raise ChartsiftError(f"A sample of {size} cannot hold one case from each of {len(counts)} strata")
    shares: dict[str, int] = {}
    for stratum in sorted(counts, key=lambda name: (counts[name], name)):
        shares[stratum] = min(counts[stratum], (size - sum(shares.values())) // (len(counts) - len(shares)))
    return shares


def split_by_patient(members: Sequence[Member], test_share: float, seed: int, known: Mapping[str, str]) -> list[Member]:
    """Each stratum is split in the same proportion. A patient whose side is `known` stays on it."""
    sides = dict(known)
    strata = {member.patient_id: member.stratum for member in members}
    patients = sorted(strata, key=lambda patient: (strata[patient], patient not in known, lot(seed, patient)))
    tested = 0
    for placed, patient in enumerate(patients, 1):
        side = sides.setdefault(patient, TEST if tested + 0.5 <= placed * test_share else DEVELOPMENT)
        tested += side == TEST
    return [member._replace(split=sides[member.patient_id]) for member in members]
