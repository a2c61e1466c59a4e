import pytest

from ranker.features.inputs.variants.annotation.measures import clinvar_class
from ranker.features.inputs.variants.variant import Effect, Event, Repeat, Zygosity
from tests.features.inputs.variants.family import CSQ, declared, firsts, missense, read, record, vcf

ANNOVAR = "".join(declared(f"{key}.refGene") for key in ("Func", "Gene", "ExonicFunc", "AAChange"))


@pytest.mark.parametrize(
    ("header", "info", "expected"),
    [
        (
            declared("vep", "Format: SYMBOL|Gene|HGNC_ID|Consequence"),
            "Xvep=Z9|||;vep=A1|ENSG1|7|stop_gained,B1|ENSG2||upstream_gene_variant,|||intergenic_variant",
            {"A1=HGNC:7": "TRUNCATING", "B1=ENSG2": "NEIGHBOUR"},
        ),
        (
            declared("ANN", "annotations: 'Allele | Annotation | Gene_Name | Gene_ID'"),
            "ANN=G|missense_variant&splice_region_variant|A1|A1,G|intergenic_region|B1-C1|B1-C1",
            {"A1": "MISSENSE"},
        ),
        (declared("ANN"), "ANN=G|gene_fusion|HIGH|A1&B1|1&2", {"A1": "TRUNCATING", "B1": "TRUNCATING"}),
        (
            declared("EFF", "Format: 'Effect ( Impact | Gene_Name | Exon [ | ERRORS ] )' "),
            "EFF=SPLICE_SITE_DONOR(HIGH|A1|),INTERGENIC(LOW|B1|)",
            {"A1": "TRUNCATING"},
        ),
        (
            declared("BCSQ", "Format: Consequence|gene|transcript"),
            "BCSQ=*missense|A1|T1,@12",
            {"A1": "MISSENSE"},
        ),
        (
            declared("CSQT", "Nirvana. Format: GenotypeIndex|HGNC|TranscriptID|Consequence"),
            "CSQT=1|A1|NM_1.1|splice_region_variant&intron_variant",
            {"A1": "SPLICE_REGION"},
        ),
        (
            ANNOVAR,
            r"Func.refGene=exonic;Gene.refGene=A1\x3bB1;ExonicFunc.refGene=nonframeshift_deletion",
            {"A1": "IN_FRAME", "B1": "IN_FRAME"},
        ),
        (declared("CSQ", "Format: SYMBOL|Feature"), "CSQ=A1|T1", {"A1": "UNKNOWN"}),
    ],
)
def test_each_annotator_is_read_by_its_header(header, info, expected):
    found = firsts(read(vcf(record(info), header=header)))
    assert {gene: variant.effect.name for gene, variant in found.items()} == expected


def test_the_worst_coding_transcript_speaks_for_a_gene_and_mane_breaks_a_tie():
    header = declared("CSQ", "Format: Consequence|SYMBOL|Feature|BIOTYPE|MANE_SELECT|HGVSc|HGVSp|REVEL")
    entries = [
        "stop_gained|A1|T1|nonsense_mediated_decay||||",
        "missense_variant|A1|T2|protein_coding||||0.9",
        "missense_variant|A1|T3|protein_coding|NM_1|T3.1:c.4A>G|P3.1:p.Lys2Glu|",
        "intron_variant|A1|T4|protein_coding||||",
        "splice_donor_variant|LINC1|T5|lncRNA||||",
    ]
    found = firsts(read(vcf(record("CSQ=" + ",".join(entries)), header=header)))
    coding = found["A1"]
    assert (coding.transcript, coding.hgvs_c, coding.hgvs_p, coding.revel) == (
        "T3",
        "c.4A>G",
        "p.Lys2Glu",
        0.9,
    )
    assert found["LINC1"].effect == Effect.NON_CODING_EXON


@pytest.mark.parametrize(
    ("ref", "alt", "written"),
    [
        ("A", "G,T", ("G", "T")),
        ("CA", "C,CAA", ("-", "AA")),
        ("CA", "C,CAA", ("C", "CAA")),
        ("A", "AA,AAA", ("A", "AA")),
        ("A", "AA,AAA", ("AA", "AAA")),
        ("A", "G,<DEL>", ("G", "deletion")),
        ("CAT", "CGT,C", ("G", "-")),
    ],
)
def test_annotations_follow_the_carried_allele(ref, alt, written):
    info = f"CSQ={written[0]}|missense_variant|ONE|0.01|,{written[1]}|stop_gained|TWO||"
    for call, genes in [("0/1", ("ONE",)), ("2/2", ("TWO",)), ("1/2", ("ONE", "TWO"))]:
        assert read(vcf(record(info, call, ref=ref, alt=alt))).names == genes


def test_a_spanning_deletion_is_no_allele_and_a_split_site_keeps_only_its_own():
    info = "CSQ=G|missense_variant|MINE||,T|stop_gained|OTHER||"
    assert read(vcf(record(info, "0/2", alt="G,*"))).names == ()
    assert read(vcf(record(info, "1/2", alt="G,*"))).names == ("MINE",)
    assert read(vcf(record(info, "0/1", alt="G"))).names == ("MINE",)


def test_each_allele_has_its_own_block_of_annovar_and_its_own_info_values():
    blocks = [
        f"ANNOVAR_DATE=1;Func.refGene=exonic;Gene.refGene=A1;ExonicFunc.refGene={effect};"
        f"AAChange.refGene=A1:NM_1:exon1:c.A1{base}:p.X1Y;AF={frequency};ALLELE_END"
        for effect, base, frequency in [("synonymous_SNV", "G", "0.002"), ("stopgain", "T", ".")]
    ]
    header = ANNOVAR + declared("AF") + declared("AF_popmax") + declared("CADD", type="Float", number="A")
    data = vcf(record(";".join(["AF=0.5,0.5;CADD=1,35", *blocks]), "1/2", alt="G,T"), header=header)
    found = [(one.effect.name, one.hgvs_c, one.frequency, one.cadd) for one in read(data).genes[0].variants]
    assert found == [("TRUNCATING", "c.A1T", 0, 35), ("SYNONYMOUS", "c.A1G", 0.002, 1)]


def test_absence_from_the_population_differs_from_having_no_frequency():
    assert firsts(read(vcf(missense("A1"))))["A1"].frequency == 0
    assert firsts(read(vcf(missense("MT-ND1", at="chrM:3400"))))["MT-ND1"].frequency is None
    header = declared("CSQ", "Format: Consequence|SYMBOL") + declared("AF", type="Float")
    found = read(vcf(record("AF=0.001;CSQ=missense_variant|A1"), header=header))
    assert firsts(found)["A1"].frequency is None and not found.frequency_fields and not found.rare
    assert "no variant counts as rare" in found.ledger[0].reason


def test_a_frequency_field_that_is_never_filled_is_no_field():
    found = read(vcf(*(missense(f"A{number}") for number in range(1000))))
    assert not found.frequency_fields and firsts(found)["A1"].frequency is None


def test_frequencies_and_scores_are_found_in_the_entry_and_in_info():
    header = declared("CSQ", "Format: Consequence|SYMBOL|gnomADe_AF|gnomADg_AF|MAX_AF|am_pathogenicity")
    header += "".join(map(declared, ("SpliceAI", "CLNSIG", "CLNREVSTAT", "REVEL_score")))
    info = "SpliceAI=G|AC01.1|0.01|0.62|0.00|0.00|-1|1|30|2;REVEL_score=.&0.7;CLNSIG=Likely_pathogenic;"
    info += "CLNREVSTAT=reviewed_by_expert_panel;CSQ=missense_variant|A1|1e-05|0.002&0.001|0.04|0.9"
    found = read(vcf(record(info), record("CSQ=missense_variant|B1|||0.04|"), header=header))
    one = firsts(found)["A1"]
    assert (one.frequency, one.spliceai, one.revel, one.alphamissense) == (0.002, 0.62, 0.7, 0.9)
    assert (one.clinvar, one.clinvar_stars) == ("likely pathogenic", 3)
    assert firsts(found)["B1"].frequency == 0.04
    assert found.frequency_fields == ("gnomADe_AF", "gnomADg_AF", "MAX_AF")


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("Pathogenic/Likely_pathogenic", "pathogenic"),
        ("pathogenic&risk_factor", "pathogenic"),
        ("Conflicting_classifications_of_pathogenicity", "conflicting"),
        ("pathogenic&benign", "conflicting"),
        ("Likely benign", "likely benign"),
        ("5,255", "pathogenic"),
        ("not_provided", ""),
    ],
)
def test_clinvars_wordings_give_their_class(text, label):
    assert clinvar_class(text) == label


def test_one_deletion_is_one_event_in_each_of_its_genes():
    effects = {"A1": "transcript_ablation", "B1": "coding_sequence_variant&feature_truncation"}
    effects |= {"C1": "intron_variant&feature_truncation", "D1": "upstream_gene_variant"}
    info = "END=5200000;CSQ=" + ",".join(f"deletion|{effect}|{gene}||" for gene, effect in effects.items())
    found = firsts(read(vcf(record(info, alt="<DEL>")))).values()
    assert [one.effect.name for one in found] == ["DELETION", "DELETION", "INTRONIC", "NEIGHBOUR"]
    assert {(one.event, one.frequency) for one in found} == {(Event("DEL", 200_000, 3), None)}


@pytest.mark.parametrize(
    ("alt", "keys", "call", "effect"),
    [
        ("<DUP>", "GT:CN", "./.:3", "DUPLICATION"),
        ("<DUP>", "GT:CN", "./.:2", None),
        ("<CNV>", "CN", "1", "DELETION"),
        ("<DEL>", "PR:SR", "30,12:20,0", "DELETION"),
        ("<DEL>", "GT:SR", "./.:20,0", None),
        ("A]2:300]", "GT:SU", "./.:9", "TRUNCATING"),
    ],
)
def test_a_structural_call_with_support_needs_no_genotype(alt, keys, call, effect):
    line = record("CSQ=x|coding_sequence_variant|A1||", f"{call} .", alt=alt, keys=keys)
    found = firsts(read(vcf(line, samples=("kid", "other"))))
    assert (found["A1"].effect.name if found else None) == effect


def test_repeats_are_graded_by_the_files_own_thresholds():
    graded = "REF=19;RU=CAG;REPID=HTT;STR_NORMAL_MAX=26;STR_PATHOLOGIC_MIN=40"
    lines = record(graded, "1/2", alt="<STR21>,<STR45>"), record("REF=9;REPID=FXN_2", "1/1", alt="<STR90>")
    found = read(vcf(*lines, header=declared("REPID")))
    assert [gene.common for gene in found.genes] == [0, 1]
    assert firsts(found)["HTT"].repeat == Repeat("CAG", 45, 19, "full mutation")
    assert firsts(found)["FXN"].zygosity == Zygosity.HOMOZYGOUS and found.ledger[-1].given == "FXN"


def test_what_could_not_be_assessed_is_named():
    lines = [
        missense("FAILED", filter="LowGQ"),
        missense("UNCALLED", "./."),
        missense("COMMON", "./.", 0.3),
        record("SVTYPE=DEL;END=9000000", alt="<DEL>"),
    ]
    found = read(vcf(*lines, header=CSQ))
    assert found.names == ("FAILED",) and firsts(found)["FAILED"].filter == "LowGQ"
    assert [entry.resolved for entry in found.ledger] == ["FAILED", "UNCALLED", ""]
    assert "4,000,000 bases" in found.ledger[-1].given


def test_many_failed_calls_give_a_short_ledger_that_names_every_gene():
    found = read(vcf(*(missense(f"A{number}", filter="q10") for number in range(300))))
    failed = [entry for entry in found.ledger if "failed" in entry.reason]
    named = {name for entry in failed for name in (entry.resolved or entry.given).split(", ")}
    assert len(found.ledger) < 20 and named == set(found.names)


def test_fields_without_consequences_neither_hide_them_nor_add_genes():
    splicing = "Format: ALLELE|SYMBOL|DS_AG|DS_AL|DS_DG|DS_DL|DP_AG|DP_AL|DP_DG|DP_DL"
    header = CSQ + declared("SpliceAI", splicing) + declared("GENEINFO", "Gene(s), parted by a bar (|)")
    info = "CSQ=G|intron_variant|A1||;SpliceAI=G|OLD1|0.90|0.00|0.00|0.00|1|-20|3|4;GENEINFO=A1:7"
    found = firsts(read(vcf(record(info), header=header)))
    assert {name: (one.effect, one.spliceai) for name, one in found.items()} == {"A1": (Effect.INTRONIC, 0.9)}


def test_refseqs_names_for_chromosomes_are_known():
    places = {"A1": "NC_000007.14", "B1": "NC_000023.11", "C1": "NC_012920.1"}
    lines = (missense(gene, "1/1", at=f"{name}:5000000") for gene, name in places.items())
    found = firsts(read(vcf(*lines), sex="male")).values()
    assert [(one.chromosome, one.zygosity) for one in found] == [
        ("7", Zygosity.HOMOZYGOUS),
        ("X", Zygosity.HEMIZYGOUS),
        ("MT", Zygosity.HOMOPLASMIC),
    ]


def test_the_repeat_beside_a_diseases_repeat_is_not_graded_as_it():
    line = record("REF=9;RU=CCG;REPID=HTT_CCG", alt="<STR42>")
    assert not firsts(read(vcf(line, header=declared("REPID"))))
