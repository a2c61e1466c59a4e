"""Files as their publishers really serve them. Whatever import accepts, training must read."""

import json

import pytest

from ranker.features.sources.profiles import Link
from ranker.features.sources.source import G2P, HPOA, LITERATURE
from ranker.features.vocabulary.genes import GeneRecord, Genes
from ranker.training.data import DataFolder, Kind
from ranker.training.data.intake.receipts import Action
from ranker.training.data.literature.articles import read_articles
from ranker.training.data.local_library import local_library
from tests import invented

ARTICLE = """<article article-type="case-report"><front><article-meta>
<article-id pub-id-type="pmid">30000001</article-id></article-meta></front><body>{}</body></article>"""
RELEASE = invented.hpo_release()


def toy_genes():
    return Genes.from_records(
        [GeneRecord(invented.symbol(g), g + 1, 1000 + g) for g in range(invented.GENES)]
    )


def test_the_stores_summary_is_no_case_and_a_rare_broken_packet_stops_nothing(stocked, offer):
    files = invented.store(120) | {"0.1.27/TOY1/PMID_1_cut.json": "{"}
    [receipt] = offer({"all_phenopackets.zip": invented.zipped(files)}).values()
    assert (receipt.kind, receipt.file.records) == (Kind.PHENOPACKET_STORE, 120)
    assert len(receipt.warnings) == 1 and "PMID_1_cut.json" in receipt.warnings[0]
    cases = local_library().cases
    assert len(cases) == 120 and not any(case.private for case in cases)


def test_panels_from_g2ps_web_site_add_to_each_other_and_succeed_those_from_its_ftp_site(stocked, offer):
    panels = {
        f"G2P_{name}_2026-12-01.csv": invented.g2p().replace("Syndrome", name)
        for name in ("DD", "Eye", "Hearing loss")
    }
    offer(panels)
    assert [file.panel for file in DataFolder.open().current(Kind.G2P)] == [
        "DDG2P",
        "EyeG2P",
        "Hearing_lossG2P",
    ]
    assert len(local_library().profiles()[G2P]) == 30


def test_a_panel_that_the_first_release_left_unnamed_gets_its_name(stocked):
    path = stocked.path / "catalogue.json"
    record = json.loads(path.read_text())
    next(f for f in record["files"] if f["kind"] == "g2p").update(panel="G2P", name="G2P_Eye_2024-03-06.csv")
    path.write_text(json.dumps(record))
    assert DataFolder.open().latest(Kind.G2P).panel == "EyeG2P"


def test_a_file_never_silently_replaces_one_that_came_with_it(offer):
    receipts = offer({"a/hgnc.txt": invented.hgnc(61), "b/hgnc.txt": invented.hgnc(60)})
    assert receipts["b/hgnc.txt"].action == Action.REFUSED and "a/hgnc.txt" in receipts["b/hgnc.txt"].reason
    assert DataFolder.open().latest(Kind.HGNC).records == 61


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("genes_to_disease.txt", invented.swapped(RELEASE["genes_to_disease.txt"], 2, 3)),
        ("genes_to_disease.txt", invented.swapped(RELEASE["genes_to_disease.txt"], 0, 3)),
        ("phenotype.hpoa", invented.swapped(RELEASE["phenotype.hpoa"], 0, 1)),
        ("phenotype.hpoa", invented.swapped(RELEASE["phenotype.hpoa"], 2, 5)),
        ("hgnc_complete_set.txt", invented.swapped(invented.hgnc(), 3, 4)),
        ("gene_specific_summary.txt", invented.swapped(invented.clinvar(), 0, 1)),
        ("EyeG2P_2024-03-06.csv", invented.swapped(invented.g2p(), 6, 7, ",")),
    ],
    ids=lambda value: value[:12],
)
def test_swapped_columns_are_refused_on_a_first_import(offer, name, content):
    receipt = offer(invented.published() | {name: content}, built_in=lambda: (None, toy_genes()))[name]
    assert receipt.action == Action.REFUSED and "swapped" in receipt.reason


def test_gene_links_to_other_diseases_than_the_annotations_are_refused(offer):
    offer(
        invented.published()
        | {"genes_to_disease.txt": RELEASE["genes_to_disease.txt"].replace("OMIM:9", "OMIM:8")}
    )
    assert not DataFolder.open().files(Kind.HPO_ANNOTATIONS)


def test_an_old_release_takes_its_links_from_genes_to_phenotype_and_a_new_one_does_not(offer):
    links = {"genes_to_phenotype.txt": invented.old_gene_links()}
    old = invented.hpo_release("2022-04-14") | links
    del old["genes_to_disease.txt"]
    receipts = offer(invented.published() | links | {f"old/{name}": text for name, text in old.items()})
    assert receipts["genes_to_phenotype.txt"].action == Action.PASSED_OVER
    genes = local_library(history=True).editions[HPOA][0].profiles.genes
    assert genes.weights.tolist() == [Link.SUSCEPTIBILITY] + [Link.CAUSAL] * 49


def test_text_around_a_nested_paragraph_is_read_in_its_order(tmp_path):
    body = """<sec><title>Seizures</title><p>She had <i>no</i> ataxia:
    <list><list-item><p>Tremor.</p></list-item></list>
    Later <b>ptosis</b><fig><label>Fig 1</label><caption><title>Club foot.</title></caption></fig>
    followed.<table-wrap><table><tr><td><p>Myopia</p></td><td>yes</td></tr></table></table-wrap></p></sec>"""
    [document] = read_articles(invented.write(tmp_path, {"a.nxml": ARTICLE.format(body)}) / "a.nxml")
    lines = ["She had no ataxia:", "Tremor.", "Later ptosis", "Club foot.", "followed.", "Myopia | yes"]
    assert document.text.splitlines() == lines


def test_a_tar_that_opens_with_a_figure_is_read_once_its_links_are_there(stocked, offer):
    article = ARTICLE.format("<p>He has finding 7.</p>").encode()
    members = {"PMC1/f1.jpg": b"\xff" * 300_000, "PMC1/._a.nxml": b"\0\5", "PMC1/a.nxml": article}
    [receipt] = offer({"PMC1.tar": invented.tarred(members)}).values()
    assert (receipt.kind, receipt.file.records) == (Kind.PMC, 1) and "gene2pubmed" in receipt.warnings[0]
    assert not len(local_library().profiles()[LITERATURE])
    offer({"gene2pubmed": "#tax_id\tGeneID\tPubMed_ID\n9606\t1000\t30000001\n"})
    assert list(local_library().profiles()[LITERATURE].ids) == ["PMID:30000001"]


def test_many_renamed_genes_make_one_warning_beside_a_real_one(stocked, offer):
    cases = [case | {"gene": case["gene"].replace("TOY", "OLD")} for case in invented.solved_cases(200)]
    cases[7]["hpo"].append("HP:9999999")
    [receipt] = offer({"ours.jsonl": invented.json_lines(cases)}).values()
    unknown, summary = receipt.warnings
    assert "HP:9999999" in unknown and summary.startswith("200 terms and genes")
