"""MedCAT as the annotator, with a user's model pack or one built from a terminology."""

import re
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import Any

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.terminology.annotator import DictionaryAnnotator, Hit
from chartsift.engine.terminology.concepts import Concept, Kind, Terminology
from chartsift.engine.terminology.medcat_pack import load_pack, prepare_import
from chartsift.engine.terminology.spelling import fold, variants

_LEFT_OUT = Concept("", "left out", Kind.OTHER)
_LEAST_FIT = 0.02
_LONG_ENOUGH = re.compile("[a-z].*[a-z]")


class MedcatAnnotator:
    """The dictionary still finds what the pack cannot: terms that it lacks, guarded terms and a criterion's own."""

    def __init__(
        self,
        pack: Path,
        terminology: Terminology,
        concepts: Collection[Concept],
        extra_terms: Mapping[str, Concept] = {},
        without_terms: Iterable[str] = (),
    ) -> None:
        self._cat = load_pack(pack)
        known = fitting_concepts(self._cat, terminology)
        sought = set(concepts)
        self._sought = {cui: concept for cui, concept in known.items() if concept in sought}
        self._in_pack = set(self._sought.values())
        extra_terms = {**extra_terms, **dict.fromkeys(without_terms, _LEFT_OUT)}
        self._dictionary = DictionaryAnnotator(terminology, sought, extra_terms)
        guarded = (key for concept in sought for key in terminology.keys(concept) if _is_ambiguous(terminology, key))
        self._not_for_medcat = {form for key in [*guarded, *map(fold, extra_terms)] for form in variants(key)}

    def annotate(self, text: str) -> list[Hit]:
        entities = self._cat.get_entities(text)["entities"].values() if text.strip() else ()
        linked = _outermost(Hit(self._sought.get(e["cui"], _LEFT_OUT), e["start"], e["end"]) for e in entities)
        sought = (hit for hit in linked if hit.concept is not _LEFT_OUT)
        hits = [hit for hit in sought if fold(text[hit.start : hit.end]) not in self._not_for_medcat]
        hits += [hit for hit in self._dictionary.annotate(text) if not self._is_for_medcat(hit, text)]
        return [hit for hit in _outermost(hits) if hit.concept is not _LEFT_OUT]

    def _is_for_medcat(self, hit: Hit, text: str) -> bool:
        key = fold(text[hit.start : hit.end])
        name = key.replace(" ", self._cat.config.general.separator)
        return hit.concept in self._in_pack and key not in self._not_for_medcat and name in self._cat.cdb.name2info


def _outermost(hits: Iterable[Hit]) -> list[Hit]:
    """MedCAT also reports the "insulin" in "insulin resistance"."""
    kept: list[Hit] = []
    for hit in sorted(hits, key=lambda hit: (hit.start, -hit.end)):
        if not kept or kept[-1].end <= hit.start:
            kept.append(hit)
    return kept


def fitting_concepts(cat: Any, terminology: Terminology) -> dict[str, Concept]:
    """The concept for each of a pack's ids. With ids of another kind, MedCAT would find nothing and not say so."""
    ids = cat.cdb.cui2info
    # MedCAT puts ids in capitals.
    own = {concept.id.upper(): concept for concept in terminology.concepts}
    known = {cui: concept for cui in ids if (concept := own.get(cui) or terminology.with_id(cui))}
    if len(known) <= _LEAST_FIT * min(len(ids), len(own)):
        raise ChartsiftError(
            f"The model pack does not fit the {terminology.name} terminology, which has {len(known):,} of its"
            f" {len(ids):,} ids (such as {next(iter(ids), 'none')}). For SNOMED CT codes, load SNOMED CT first;"
            " for CUIs, load it from a UMLS release"
        )
    return known


def build_pack(terminology: Terminology, folder: Path) -> Path:
    """Make a pack of the terminology's unambiguous terms. It needs no training, vocabulary or download."""
    prepare_import()
    import pandas
    from medcat.cat import CAT
    from medcat.config import Config
    from medcat.model_creation.cdb_maker import CDBMaker

    config = Config()
    config.general.nlp.provider = "regex"
    config.general.spell_check = False
    config.components.linking.comp_name = "primary_name_only_linker"
    keys = {
        key: senses[0].concept_id for key, senses in terminology.senses.items() if not _is_ambiguous(terminology, key)
    }
    names = {form: keys[key] for key in terminology.hiding_keys if key in keys for form in variants(key)[1:]}
    names = {form: owner for form, owner in names.items() if form not in terminology.senses} | keys
    names = {form: owner for form, owner in names.items() if _LONG_ENOUGH.search(form)}
    table = pandas.DataFrame({"cui": names.values(), "name": names.keys(), "name_status": "P"})
    cat = CAT(CDBMaker(config).prepare_csvs([table]), vocab=None, config=config)
    folder.mkdir(exist_ok=True)
    return Path(cat.save_model_pack(str(folder), make_archive=False))


def _is_ambiguous(terminology: Terminology, key: str) -> bool:
    senses = terminology.senses[key]
    return any(sense.guard or sense.concept_id != senses[0].concept_id for sense in senses)
