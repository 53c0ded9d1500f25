import pytest

from chartsift.engine.terminology.builtin import builtin_terminology
from chartsift.engine.terminology.sites import anatomy, site_annotator, site_of


@pytest.mark.parametrize(
    ("text", "sites"),
    [
        ("Pulmonary hypertension, renal failure and a cardiac arrest", "lung, kidney, heart"),
        ("Opacity in the right lower lobe and lingula", "right lower lobe, lingula"),
        ("Cervical cancer", "cervix"),
        ("Cervical spondylosis", "cervical spine"),
        ("Enlarged cervical nodes", "cervical lymph node"),
        ("Sinus rhythm; came back; 5 feet tall", ""),
        ("The ventricles and sulci are normal", "cerebral ventricle"),
    ],
)
def test_sites_are_found(text, sites):
    assert ", ".join(hit.concept.name for hit in site_annotator().annotate(text)) == sites


@pytest.mark.parametrize(
    ("part", "whole"), [("RUL", "lung"), ("bronchi", "pulmonary"), ("sigmoid", "colon"), ("lumbar spine", "spine")]
)
def test_a_part_lies_below_its_whole(part, whole):
    assert anatomy().find(part) in anatomy().with_descendants(anatomy().find(whole))


def test_no_site_is_part_of_itself():
    sites = anatomy()
    assert [site for site in sites.concepts if sites.with_descendants(site) & set(sites.parents(site))] == []


@pytest.mark.parametrize(
    ("tumour", "site"),
    [("NSCLC", "lung"), ("glioblastoma", "brain"), ("DCIS", "breast"), ("cervical cancer", "cervix"), ("cancer", None)],
)
def test_a_tumour_has_its_site(tumour, site):
    found = site_of(builtin_terminology().find(tumour), builtin_terminology())
    assert (found and found.name) == site
