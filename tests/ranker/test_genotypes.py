"""From files to rows, with the built-in model."""

import csv
import json

import pytest

from ranker import InputError, Ranker
from ranker.features.inputs.case import Case
from ranker.features.inputs.gene_names import GeneList, PanelGene
from ranker.features.inputs.variants.vcf import Vcf
from ranker.formats.records import result_record, to_json
from ranker.formats.table import result_table
from ranker.formats.tsv import tsv_header, tsv_rows
from ranker.scoring.gene_files import GeneFiles
from tests.ranker.families import STOP, deletion, site, write_ped, write_vcf

CHILD = {"id": "child", "sex": "female", "hpo": ["Seizure", "Global developmental delay", "Hypotonia"]}
WILLIAMS = ["Supravalvular aortic stenosis", "Hypercalcemia", "Overfriendliness", "Periorbital fullness"]
SITES = (
    site("SCN1A", "111", "intron_variant", 0.7, "benign"),
    site("KCNQ2", "110", "downstream_gene_variant"),
    site("HNRNPU", "100", STOP),
    site("ALDH7A1", "101", frequency=3e-4),
    site("STXBP1", "100", STOP, filter="LowGQ"),
    site("FOXG1", ".00", STOP),
    site("CFTR", "110", STOP),
    site("CFTR", "101"),
)


@pytest.fixture(scope="module")
def ranker():
    return Ranker.load()


@pytest.fixture
def trio(tmp_path):
    return {"genes": write_vcf(tmp_path / "trio.vcf", *SITES), "ped": write_ped(tmp_path / "trio.ped")}


def by_gene(result):
    return {row.gene: row for row in result.genes}


def test_a_de_novo_stop_leads_and_every_other_gene_says_why_it_sank(ranker, trio):
    result = ranker.score(CHILD, **trio)
    assert (result.genes[0].gene, result.genes[0].disease) == ("HNRNPU", "OMIM:617391")
    assert {row.gene: row.genotype for row in result.genes} == {
        "HNRNPU": "de novo, truncating",
        "STXBP1": "de novo, truncating; failed call",
        "CFTR": "two variants in trans, truncating and missense",
        "ALDH7A1": "one variant in a recessive gene, missense",
        "KCNQ2": "from an unaffected father, beside the gene",
        "SCN1A": "only common variants",
    }
    assert {row.gene for row in result.genes[-2:]} == {"KCNQ2", "SCN1A"}


def test_phenotype_only_ranks_as_a_panel_of_the_same_genes(ranker, trio):
    plain = ranker.score(CHILD, **trio, phenotype_only=True)
    panel = ranker.score(CHILD, [row.gene for row in plain.genes], panel=True)
    assert [row.score for row in plain.genes] == [row.score for row in panel.genes]
    assert by_gene(plain)["HNRNPU"].variants[0].inherited == "de novo"


def test_the_parts_of_a_score_add_up_and_what_ifs_keep_the_genotype(ranker, trio):
    result = ranker.score(CHILD, **trio, explain=True)
    without = by_gene(ranker.score(CHILD, **trio, phenotype_only=True))
    for gene in result.explanation.genes:
        further = {part.name: part.points for part in gene.further}
        findings = sum(match.points for match in gene.matches) + gene.prior + gene.other_diseases
        assert findings + gene.correction + sum(further.values()) == pytest.approx(gene.score, abs=1e-4)
        assert further["Genotype"] == pytest.approx(gene.score - without[gene.gene].score, abs=1e-4)
    assert not result.explanation.linchpins
    assert all(each.if_present.leader != each.if_absent.leader for each in result.explanation.questions)


@pytest.mark.parametrize(("copies", "inheritance"), [("100", "AD"), ("211", "AR")])
def test_the_genotype_chooses_among_a_genes_diseases(ranker, trio, copies, inheritance):
    write_vcf(trio["genes"], site("GJB2", copies))
    result = ranker.score({"id": "child", "hpo": ["Sensorineural hearing impairment"]}, **trio, diseases=True)
    assert result.genes[0].inheritance == inheritance and result.genes[0].disease_name.startswith("Deafness")
    ranks = {disease.id: disease.rank for disease in result.diseases}
    assert (ranks["OMIM:220290"] < ranks["OMIM:601544"]) == (inheritance == "AR")


def test_lists_are_joined_and_choose_among_a_vcfs_genes(ranker, trio):
    lists = [GeneList(("SCN1A", "FBN1")), GeneList(("ALDH7A1",))]
    assert set(by_gene(ranker.score(CHILD, lists))) == {"SCN1A", "FBN1", "ALDH7A1"}
    result = ranker.score(CHILD, [trio["genes"], *lists])
    assert set(by_gene(result)) == {"SCN1A", "ALDH7A1"}
    assert (result.basis.genes_outside_lists, result.basis.listed_without_variants) == (4, ("FBN1",))


def test_a_panels_cell_of_several_genes_gives_each_its_rating(ranker, tmp_path):
    panel = tmp_path / "panel.csv"
    panel.write_text("Gene,Rating\nKmt2d Nipbl,red\nnosuchgene,green\nTTN,amber\nFBN1,green\n")
    rows = by_gene(ranker.score(CHILD, panel))
    assert {gene: row.labels for gene, row in rows.items() if gene} == {
        "KMT2D": ("red on the panel",),
        "NIPBL": ("red on the panel",),
        "TTN": ("amber on the panel",),
        "FBN1": (),
    }


def test_what_was_not_assessed_is_in_every_format(ranker, trio):
    result = ranker.score(CHILD, **trio, top=1)
    rows = list(csv.DictReader((tsv_header(result) + tsv_rows(result)).splitlines(), delimiter="\t"))
    assert [(row["gene"], row["genotype"]) for row in rows] == [("HNRNPU", "de novo, truncating")]
    table = result_table(result, ranker.model.knowledge.ontology)
    for text in (rows[0]["not_assessed"], table, str(json.loads(to_json(result_record(result)))["ledger"])):
        assert "FOXG1" in text and "STXBP1" in text
    assert "5 more genes" in table


def test_a_deletion_is_one_event_and_names_its_syndrome(ranker, trio):
    write_vcf(trio["genes"], deletion(["ELN", "GTF2I", "LIMK1"], "100"), site("FBN1", "110"))
    result = ranker.score({"id": "child", "hpo": WILLIAMS}, **trio)
    assert [(row.gene, row.same_event_as) for row in result.genes[:1]] == [("ELN", "")]
    assert "Williams" in result.genes[0].disease_name and "deletion of 3 genes" in result.genes[0].genotype
    assert by_gene(result)["LIMK1"].same_event_as == "ELN"
    assert result_table(result, ranker.model.knowledge.ontology).count("<DEL>") == 1


def test_a_patients_vcfs_are_joined_but_two_peoples_are_not(ranker, trio, tmp_path):
    structural = write_vcf(tmp_path / "sv.vcf", deletion(["ELN"], "1"), samples=["child"])
    assert {"ELN", "HNRNPU"} <= set(
        by_gene(ranker.score(CHILD, [trio["genes"], structural], ped=trio["ped"]))
    )
    other = write_vcf(tmp_path / "other.vcf", site("FBN1", "1"), samples=["other"])
    result = ranker.score(CHILD, [structural, other])
    assert set(by_gene(result)) == {"ELN"} and "other.vcf" in [entry.given for entry in result.not_assessed]
    with pytest.raises(InputError, match="different people"):
        ranker.score(CHILD | {"id": "p1"}, [structural, other])


def test_a_joint_vcf_is_read_once_for_a_batch(trio, monkeypatch):
    read, passes = Vcf.read, []
    monkeypatch.setattr(Vcf, "read", lambda vcf, probands: passes.append(vcf) or read(vcf, probands))
    father, stranger, mother = GeneFiles([trio["genes"]]).for_cases(map(Case, ["father", "nobody", "mother"]))
    assert len(passes) == 1 and "Which is the patient" in stranger.message
    assert ("KCNQ2" in father.variants.names, "KCNQ2" in mother.variants.names) == (True, False)


def test_a_list_of_strings_opens_no_file(ranker, trio):
    assert ranker.score(CHILD, str(trio["genes"])).origin == "vcf"
    with pytest.raises(InputError, match="Path"):
        ranker.score(CHILD, [str(trio["genes"])])
    with pytest.raises(InputError, match="needs the family's genotypes"):
        ranker.score(CHILD, ["FBN1"], ped=trio["ped"])


def test_a_panels_red_gene_counts_for_less_unless_another_panel_has_it_green(ranker):
    def scored(*ratings):
        panels = [GeneList(("SCN1A",), panel=(PanelGene("SCN1A", rating),)) for rating in ratings]
        return ranker.score(CHILD, panels).genes[0]

    green, amber, red = scored("green"), scored("amber"), scored("red")
    assert green.score > amber.score > red.score and scored("red", "green") == green
    assert (green.labels, red.labels) == ((), ("red on the panel",))


def test_a_disease_of_the_other_sex_sinks_and_says_why(ranker):
    def scored(sex, *findings):
        case = {"sex": sex, "hpo": ["Infertility", *findings]}
        return by_gene(ranker.score(case, ["TUBB8", "TEX11", "CFTR", "BRCA2"]))

    man, woman = scored("male"), scored("female")
    assert man["TUBB8"].labels == ("a disease of females",) and man["TUBB8"].probability < 0.01
    assert woman["TEX11"].labels == ("a disease of males",) and woman["TUBB8"].rank == 1
    assert "a disease of females" not in man["BRCA2"].labels
    assert not scored("female", "Ambiguous genitalia")["TEX11"].labels


@pytest.mark.parametrize(
    ("case", "gene", "label"),
    [
        ({"hpo": ["Ataxia"], "age": "P62Y"}, "ATM", "but the patient is 62"),
        ({"hpo": ["Ataxia", "HP:0003584"]}, "ATM", "but the patient's was late in life"),
        ({"hpo": ["Dementia"], "age": "P2Y"}, "PSEN2", "but the patient is 2"),
        ({"hpo": WILLIAMS}, "GTF2I", "part of a deletion"),
        ({"hpo": ["Celiac disease"]}, "HLA-DQB1", "susceptibility"),
    ],
)
def test_a_doubtful_link_is_labelled(ranker, case, gene, label):
    assert label in "; ".join(ranker.score(case, [gene]).genes[0].labels)


def test_a_suspected_diagnosis_counts(ranker):
    case, genes = {"hpo": ["Seizure"]}, ["SCN1A", "KCNQ2", "STXBP1", "TSC2"]
    assert ranker.score(case, genes).genes[0].gene != "TSC2"
    result = ranker.score(case | {"suspected": ["tuberous sclerosis"]}, genes, diseases=True)
    assert result.genes[0].gene == "TSC2" and result.diseases[0].genes == ("TSC2",)


def test_an_isolated_finding_names_the_isolated_disease(ranker):
    case = {"hpo": ["Congenital sensorineural hearing impairment"]}
    assert ranker.score(case, ["GJB2"]).genes[0].disease in ("OMIM:220290", "OMIM:601544")


def test_a_match_from_another_disease_of_the_gene_says_so(ranker):
    case = {
        "hpo": [
            "Dilated cardiomyopathy",
            "Atrial fibrillation",
            "Osteolytic defects of the phalanges of the hand",
        ]
    }
    (gene,) = ranker.score(case, ["LMNA"], explain=True).explanation.genes
    own = [match.of_named_disease for match in gene.matches]
    assert any(own) and not all(own)
    assert all(match.other_disease != gene.disease_name for match in gene.matches)


def test_a_frame_has_the_rows_and_the_subscores(ranker):
    result = ranker.score(CHILD, ["SCN1A", "NOSUCHGENE"])
    frame = result.to_frame()
    assert frame[["case", "gene", "standing"]].to_numpy().tolist() == [
        ["child", "SCN1A", "ranked"],
        ["child", "", "unknown"],
    ]
    assert frame.loc[0, result.subscore_names[0]] == result.genes[0].subscores[0]


def test_kcnq2_is_first_in_a_real_exome(ranker, shared):
    folder = shared / "samples/vcf"
    case = {"hpo": (folder / "vep_HG001_KCNQ2_hpo.txt").read_text().split()}
    assert ranker.score(case, folder / "vep_HG001_GRCh38_KCNQ2_spiked.vcf.gz").genes[0].gene == "KCNQ2"


def test_an_unconvincing_second_variant_is_still_named_as_one_of_a_pair(ranker, trio):
    write_vcf(trio["genes"], site("ALDH7A1", "110"), site("ALDH7A1", "101", frequency=0.04, clinvar="benign"))
    phrase = ranker.score(CHILD, **trio).genes[0].genotype
    assert phrase == "two variants in trans, missense; benign in ClinVar; common (4.0%)"


def test_a_variant_from_one_parent_says_what_the_other_copy_does(ranker, trio):
    sites = site("CFTR", "201"), deletion(["CFTR"], "110"), site("PAH", "201"), site("UBE3A", "110")
    write_vcf(trio["genes"], *sites)
    phrases = {row.gene: row.genotype for row in ranker.score(CHILD, **trio).genes}
    assert "may be deleted" in phrases["CFTR"] and "uniparental disomy" in phrases["PAH"]
    assert phrases["UBE3A"].endswith("imprinted, and this copy is silent")


@pytest.mark.parametrize("sample", [None, "child"])
def test_one_cases_sample_is_not_given_to_the_others(trio, sample):
    files = GeneFiles([trio["genes"]], ped=trio["ped"], sample=sample)
    child, stranger = files.for_cases([Case("child"), Case("stranger")])
    assert child.variants.sample == "child" and "another case's" in stranger.message


def test_a_lone_sample_is_not_given_to_its_relative(ranker, trio):
    write_vcf(trio["genes"], site("SCN1A", "1"), samples=["mother"])
    with pytest.raises(InputError, match="no sample 'child'"):
        ranker.score(CHILD, **trio)


@pytest.mark.parametrize(("kind", "disease"), [("DUP", "type 1A"), ("DEL", "pressure palsies")])
def test_a_regions_gain_and_its_loss_are_different_diseases(ranker, trio, kind, disease):
    write_vcf(trio["genes"], [cell and cell.replace("DEL", kind) for cell in deletion(["PMP22"], "100")])
    [row] = ranker.score({"id": "child", "hpo": ["Peripheral neuropathy"]}, **trio).genes
    assert disease in row.disease_name
