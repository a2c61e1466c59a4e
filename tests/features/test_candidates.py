import pytest

from ranker.features.support.errors import InputError
from ranker.features.vocabulary.candidates import resolve_candidates
from ranker.features.vocabulary.genes import GeneRecord, Genes
from ranker.features.vocabulary.ledger import Fate

GENES = Genes.from_records(
    [
        GeneRecord("FBN1", 3603, 2200, 166147, aliases=["SHARED"]),
        GeneRecord("TTN", 12403, 7273, aliases=["SHARED", "FBN1"]),
        GeneRecord("CPLANE1", 25801, previous=["C5orf42"]),
        GeneRecord("C9orf72", 28337),
        GeneRecord("SEPTIN6", 15848, previous=["SEPT6"]),
        GeneRecord("MARCHF1", 26077, previous=["MARCH1"]),
        GeneRecord("MTARC1", 26189, previous=["MARC1"]),
        GeneRecord("GPR75-ASB3", 40043),
        GeneRecord("NKX2-1", 11825),
    ]
)


def symbols(*names):
    return [GENES.symbols[gene] for gene in resolve_candidates(names, GENES).genes]


@pytest.mark.parametrize(
    "name",
    [
        *("FBN1", "fbn1", " FBN1\xa0", "HGNC:3603", "hgnc_3603", "NCBIGene:2200", "Entrez:2200", "2200"),
        *("2200.0", "ENSG00000166147", "ENSG00000166147.13", "FBN1 (HGNC:3603)", "HGNC:3603 FBN1"),
        *("TTN=HGNC:3603", "FBN1=ENSG00000000001"),
    ],
)
def test_every_name_of_a_gene_is_resolved(name):
    assert symbols(name) == ["FBN1"]


def test_approved_symbols_need_no_note():
    names = ["NKX2-1", "C9orf72", "GPR75-ASB3", "FBN1=HGNC:3603", "TTN (HGNC:12403)"]
    candidates = resolve_candidates(names, GENES)
    assert candidates.given == symbols(*names) == ["NKX2-1", "C9orf72", "GPR75-ASB3", "FBN1", "TTN"]
    assert [entry.fate for entry in candidates.ledger(GENES)] == [Fate.USED] * 5


def test_a_gene_under_two_names_is_one_row_that_keeps_its_first_spelling():
    candidates = resolve_candidates(["c5orf42", "CPLANE1"], GENES)
    assert candidates.given == ["c5orf42"]
    assert [(e.fate, e.resolved) for e in candidates.ledger(GENES)] == [
        (Fate.REMAPPED, "CPLANE1"),
        (Fate.SET_ASIDE, "CPLANE1"),
    ]
    assert symbols("FBN1", "FBN1=HGNC:3603") == ["FBN1"]


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("SHARED", ("FBN1", "TTN")),
        ("TTN (HGNC:3603)", ("FBN1", "TTN")),
        ("1-Mar", ("MARCHF1", "MTARC1")),
        ("NOSUCH", ()),
        ("GPR75-ASB3" + "X" * 30, ()),
    ],
)
def test_a_doubtful_name_is_reported_and_never_guessed(name, options):
    candidates = resolve_candidates([name], GENES)
    [entry] = candidates.unresolved
    assert (len(candidates.genes), entry.given, entry.options) == (0, name, options)


@pytest.mark.parametrize(
    "date", ["6-Sep", "Sep-06", "06. Sep", "2024-09-06", "9/6/2024", "2006-09-01", "44810"]
)
def test_a_symbol_that_became_a_date_is_repaired_with_a_warning(date):
    [entry] = resolve_candidates([date], GENES).ledger(GENES)
    assert entry.resolved == "SEPTIN6" and "spreadsheet" in entry.reason


def test_an_empty_list_is_an_error():
    with pytest.raises(InputError, match="empty"):
        resolve_candidates(["", " "], GENES)
