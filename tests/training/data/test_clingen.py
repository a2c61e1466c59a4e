"""Invented curations, in the layout of ClinGen's archive."""

import gzip
import json
from dataclasses import replace

import pytest

from ranker import Ranker
from ranker.features.inputs.case import Patient
from ranker.features.knowledge.comparison import Comparison
from ranker.features.knowledge.knowledge import Embeddings
from ranker.features.sources.curations import (
    UNSTATED,
    Curation,
    Curations,
    Mechanism,
    Mode,
    Statement,
    Validity,
)
from ranker.features.sources.profiles import Link, Profile, Profiles
from ranker.features.support.arrays import indices
from ranker.features.support.errors import InputError
from ranker.features.vocabulary.dates import month_number
from ranker.training.data import Kind
from ranker.training.data.curating import CHROMOSOMAL, GeneDisease, regions, susceptibilities, tied
from ranker.training.data.intake.recognise import recognise
from ranker.training.data.publishers.clingen import ALLELE_NAME, proband_profiles, read_clingen
from tests import toy
from tests.invented import tarred

MISSENSE = [f"NM_1.1(TOY):c.{n}A>G (p.Lys{n}Glu)" for n in range(1, 7)]
TRUNCATING = ["NM_1.1(TOY):c.9C>T (p.Arg3Ter)", "NM_1.1(TOY):c.20+1G>A"]


def curation(hgnc, strength, alleles=(), findings=()):
    probands = [
        {
            "id": f"p{number}",
            "type": "Proband",
            "dc:source": "https://pubmed.ncbi.nlm.nih.gov/30000000",
            "phenotypes": f"obo:{toy.FINDINGS[finding].replace(':', '_')}",
        }
        for number, finding in enumerate(findings)
    ]
    return {
        "subject": {
            "type": "GeneValidityProposition",
            "gene": f"hgnc:{hgnc}",
            "disease": "obo:MONDO_9000001",
            "modeOfInheritance": "obo:HP_0000006",
        },
        "evidenceStrength": strength,
        "contributions": [{"date": ["2021-03-01T00:00:00Z", "2023-05-02T00:00:00Z"]}],
        "evidence": [{"evidence": [*probands, *({"allele": {ALLELE_NAME: name}} for name in alleles)]}],
    }


def archive(path, *curations):
    files = {f"gg_{number}.json": json.dumps(record).encode() for number, record in enumerate(curations)}
    path.write_bytes(gzip.compress(tarred(files)))
    return path


def test_validity_inheritance_mechanism_and_probands_are_read(tmp_path):
    path = archive(
        tmp_path / "saved.tar.gz",
        curation(1, "Definitive", MISSENSE, [10, 11, 12, 13]),
        curation(2, "Limited", MISSENSE[:3] + TRUNCATING),
        curation(3, "Refuted", MISSENSE[:2], [20]),
    )
    assert recognise(path).kind == Kind.CLINGEN
    read = read_clingen(path)
    assert [(own.validity, own.mechanism) for own in read] == [
        (Validity.ESTABLISHED, Mechanism.ALTERED_PRODUCT),
        (Validity.LIMITED, Mechanism.LOSS_OF_FUNCTION),
        (Validity.DISPUTED, 0),
    ]
    assert (read[0].diseases, read[0].modes, read[0].month) == (["MONDO:9000001"], 1, month_number("2023-05"))
    probands = proband_profiles(read, toy.ONTOLOGY, toy.GENES)
    assert probands.genes.items.tolist() == [0] * 4 and probands.sizes.tolist() == [0.5] * 4
    assert not len(probands.without_papers(indices([30_000_000])).term)


def test_a_cut_archive_is_refused(tmp_path):
    path = archive(tmp_path / "a.tar.gz", *(curation(n, "Strong", MISSENSE) for n in range(1, 200)))
    path.write_bytes(path.read_bytes()[:-300])
    with pytest.raises(InputError):
        read_clingen(path)


def test_only_the_published_referrals_are_public(tmp_path):
    def kind(name, cohort):
        (tmp_path / name).write_text(json.dumps({"hpo": ["HP:0001250"], "gene": "TOY01", "cohort": cohort}))
        return recognise(tmp_path / name).kind

    assert kind("published_referrals.jsonl", "seo") == Kind.PUBLIC_REFERRALS
    assert kind("published_referrals.jsonl", "ours") == kind("ours.jsonl", "seo") == Kind.LAB_CASES


def test_a_doubt_reaches_the_disease_that_it_names_and_no_other():
    diseases = [
        GeneDisease("OMIM:1", "Fainting spells 5", Mode.DOMINANT, 1),
        GeneDisease("OMIM:2", "Another name", Mode.DOMINANT, 1),
        GeneDisease("OMIM:3", "Stiff joints", Mode.DOMINANT, 1),
        GeneDisease("OMIM:4", "Fainting spells, severe", Mode.RECESSIVE, 1),
    ]
    doubt = Statement(7, ["MONDO:1"], "fainting spells syndrome", Validity.DISPUTED, Mode.DOMINANT, 0, 0)
    assert [own.disease for own in tied([doubt], {7: diseases}, {"OMIM:2": "MONDO:1"})] == [
        "OMIM:1",
        "OMIM:2",
    ]


def test_one_diseases_altered_product_does_not_rule_out_truncating_variants_in_another():
    diseases = [GeneDisease("OMIM:1", "Fainting, mild", 1, 1), GeneDisease("OMIM:2", "Bony lumps", 1, 1)]
    altered = Statement(7, [], "fainting spells", UNSTATED, Mode.DOMINANT, Mechanism.ALTERED_PRODUCT, 0)
    assert [own.disease for own in tied([altered], {7: diseases}, {})] == ["OMIM:1"]


@pytest.mark.parametrize(
    ("name", "autosomes"), [("7q11 microdeletion", {}), ("Elfin", dict.fromkeys(range(9), "7"))]
)
def test_in_a_deleted_region_only_a_gene_with_a_dominant_disease_is_spared(name, autosomes):
    syndrome = Profiles.of([Profile("ORPHA:1", name, dict.fromkeys(range(6), Link.CAUSAL), [])])
    described = {hgnc: [] for hgnc in range(1, 7)}
    described |= {
        1: [GeneDisease("OMIM:1", "", Mode.DOMINANT, 1)],
        2: [GeneDisease("OMIM:2", "", Mode.RECESSIVE, 1)],
    }
    marked = regions(syndrome, described, toy.GENES, autosomes)
    assert [own.validity for own in marked] == [UNSTATED, *[Validity.REGION] * 5]


def test_a_gene_that_omim_knows_only_as_a_risk_factor_is_one_in_orphanet_too():
    links = {"OMIM:1": {0: Link.SUSCEPTIBILITY, 1: Link.CAUSAL}}
    described = {hgnc: [GeneDisease("ORPHA:1", "", 0, 2)] for hgnc in (1, 2)}
    assert [own.hgnc for own in susceptibilities(links, described, toy.GENES)] == [1]


def test_a_disputed_link_counts_for_less_from_its_month_on():
    library = replace(
        toy.library(), curations=Curations.of([Curation(10, "OMIM:9", Validity.DISPUTED, month=50)])
    )

    def log_odds(before):
        knowledge = library.knowledge(Embeddings(), before=before)
        return Comparison(knowledge, Patient(knowledge.sources["hpoa"].terms[9])).inference.log_odds(
            indices([9])
        )

    assert log_odds(51) < log_odds(50) - 1.5


@pytest.mark.parametrize(
    ("symbol", "validity"),
    [
        ("ELN", Validity.ESTABLISHED),
        ("LIMK1", Validity.REGION),
        ("EFHC1", Validity.DISPUTED),
        ("HLA-DQB1", Validity.SUSCEPTIBILITY),
    ],
)
def test_the_built_in_model_carries_validity(symbol, validity):
    knowledge = Ranker.load().model.knowledge
    first = knowledge.posterior.hypotheses.starts[knowledge.slots[knowledge.genes.find(symbol)]]
    assert knowledge.links.validity[first] == validity


@pytest.mark.parametrize(
    ("name", "is_regional"),
    [
        ("Williams-Beuren syndrome", True),
        ("Prader-Willi syndrome", True),
        ("Charcot-Marie-Tooth disease, demyelinating, type 1A", True),
        ("SIM1-related Prader-Willi-like syndrome", False),
        ("Charcot-Marie-Tooth disease type 1B", False),
    ],
)
def test_a_deletion_syndrome_is_known_by_its_eponym(name, is_regional):
    assert bool(CHROMOSOMAL.search(name)) == is_regional
