import random
import shutil
import subprocess
from itertools import combinations

import pytest

from ranker.features.inputs.genes.files import genes_from_bytes, open_genes
from ranker.features.inputs.variants import collector
from ranker.features.inputs.variants.pedigree import (
    Person,
    pedigree_from_bytes,
    pedigree_from_text,
    pedigree_of_family,
    read_pedigree,
)
from ranker.features.inputs.variants.samples import WhichSample
from ranker.features.inputs.variants.variant import Origin, Phase, phase_of
from ranker.features.support.errors import InputError
from tests.features.inputs.variants.family import CSQ, PED, TRIO, firsts, missense, read, trio, vcf

SON, DAUGHTER = 1, 2


@pytest.mark.parametrize(
    ("at", "sex", "calls", "zygosity", "origin"),
    [
        ("1:9", SON, "0/1 0/0 0/0", "heterozygous", "de novo"),
        ("1:9", SON, "0/1 0/1 0/0", "heterozygous", "paternal"),
        ("1:9", SON, "0/1 0/1 1/1", "heterozygous", "maternal"),
        ("1:9", SON, "0/1 0/1 0/1", "heterozygous", "from either parent"),
        ("1:9", SON, "1/1 0/1 0/1", "homozygous", "from both parents"),
        ("1:9", SON, "0/1 ./. 0/0", "heterozygous", "not maternal"),
        ("1:9", SON, "./1 0/. ./.", "heterozygous", "unknown"),
        ("chrX:9000000", SON, "1/1 0/0 0/1", "hemizygous", "maternal"),
        ("chrX:9000000", SON, "1 . 0/0", "hemizygous", "de novo"),
        ("chrX:9000000", SON, "0/1 0/1 0/0", "heterozygous", "unknown"),
        ("chrX:9000000", DAUGHTER, "0/1 1 0/0", "heterozygous", "paternal"),
        ("chrX:9000000", DAUGHTER, "1/1 1/1 0/1", "homozygous", "from both parents"),
        ("chrX:600000", SON, "1/1 0/1 0/1", "homozygous", "from both parents"),
        ("Y:9000000", SON, "1/1 0/0 ./.", "hemizygous", "de novo"),
        ("chrM:3243", SON, "0/1 0/0 0/1", "heteroplasmic", "maternal"),
        ("chrM:3243", SON, "0/0/1 0 0/1", "heteroplasmic", "maternal"),
        ("MT:3243", DAUGHTER, "1 . 0", "homoplasmic", "de novo"),
    ],
)
def test_zygosity_and_origin(at, sex, calls, zygosity, origin):
    variant = firsts(trio(missense("A1", calls, at=at), sex=sex))["A1"]
    assert (variant.zygosity, variant.origin) == (zygosity, origin)


def test_the_pseudoautosomal_region_follows_the_build():
    line = missense("A1", "1/1 0/0 0/1", at="X:155000000")
    for length, zygosity in [(155270560, "homozygous"), (156040895, "hemizygous")]:
        header = f"##contig=<ID=X,length={length}>\n{CSQ}"
        assert firsts(trio(line, sex=SON, header=header))["A1"].zygosity == zygosity


@pytest.mark.parametrize("father", ["0/0:3,0:99", "0/0:30,0:5", "0/0:30,4:99"])
def test_a_parents_weak_call_or_stray_reads_rule_out_de_novo(father):
    variant = firsts(trio(missense("A1", f"0/1:10,30:80 {father} 0/0:30,1:99", keys="GT:AD:GQ")))["A1"]
    assert (variant.origin, variant.relatives) == (Origin.NOT_MATERNAL, (None, 0))
    assert (variant.depth, variant.allele_fraction, variant.genotype_quality) == (40, 0.75, 80)


@pytest.mark.parametrize(
    ("first", "second", "keys", "phase"),
    [
        ("0/1 0/1 0/0", "0/1 0/0 0/1", "GT", Phase.TRANS),
        ("0/1 0/1 0/0", "0/1 0/1 0/0", "GT", Phase.CIS),
        ("0/1 . 0/0", "0/1 . 0/1", "GT", Phase.TRANS),
        ("0/1 0/0 0/0", "0/1 0/0 0/1", "GT", Phase.UNKNOWN),
        ("0|1:7 . .", "1|0:7 . .", "GT:PS", Phase.TRANS),
        ("0|1:7 . .", "0|1:8 . .", "GT:PS", Phase.UNKNOWN),
        ("0/1:0|1:7_A_G . .", "0/1:0|1:7_A_G . .", "GT:PGT:PID", Phase.CIS),
        ("0|1 0/1 0/0", "0|1 0/0 0/1", "GT", Phase.TRANS),
    ],
)
def test_phase_comes_from_reads_or_parents(first, second, keys, phase):
    found = trio(missense("A1", first, at="1:7", keys=keys), missense("A1", second, at="1:8", keys=keys))
    assert phase_of(*found.genes[0].variants) == phase


def test_siblings_count_and_strangers_do_not():
    ped = PED.format(sex=2) + "f sib dad mum 1 2\ng other 0 0 1 2\n"
    found = read(vcf(missense("A1", "1/1 0/1 1/1 0/1"), samples=("sib", "other", "kid", "mum")), ped=ped)
    assert found.relatives == (("mum", "mother", "female", False), ("sib", "sibling", "male", True))
    assert firsts(found)["A1"].relatives == (1, 2) and found.homozygous_share == 1
    assert [entry.given for entry in found.ledger] == ["dad"]


def simulated_family():
    """Return a VCF of a boy, his parents, a strange man and a copy of the boy."""
    rng = random.Random(0)
    lines = []
    for number in range(1500):
        frequency, on_x = rng.choice([0.3, 0.4, 0.001]), number % 8 == 0
        alleles = [rng.random() < frequency for _ in range(6)]
        alleles[rng.randrange(6)] |= frequency < 0.01
        pairs = [(2, 2), (0, 0), (2, 3), (4, 4), (2, 2)] if on_x else [(0, 2), (0, 1), (2, 3), (4, 5), (0, 2)]
        calls = " ".join(f"{alleles[one]:d}/{alleles[two]:d}" for one, two in pairs)
        lines.append(
            missense(f"A{number}", calls, frequency, at=f"{'X' if on_x else 1}:{9_000_000 + number}")
        )
    lines.append(missense("NEW", "0/1 0/0 0/0 0/0 0/1"))
    return vcf(*lines, samples=(*TRIO, "stranger", "copy"))


@pytest.mark.parametrize(
    ("line", "reported", "de_novo"),
    [
        ("f kid dad mum 1 2", [], ["NEW"]),
        ("f kid stranger mum 1 2", ["stranger"], []),
        ("f kid stranger 0 1 2", ["stranger"], []),
        ("f kid copy mum 1 2", ["copy"], []),
        ("f kid mum dad 1 2", ["mum", "dad"], []),
        ("f kid dad mum 2 2", ["kid"], ["NEW"]),
    ],
)
def test_a_pedigree_that_the_genotypes_contradict_is_reported_and_not_used(line, reported, de_novo):
    found = read(simulated_family(), ped=line)
    assert [entry.given for entry in found.ledger if entry.kind == "family"] == reported
    assert [gene for gene, one in firsts(found).items() if one.origin == Origin.DE_NOVO] == de_novo
    assert {one.zygosity for one in firsts(found).values() if one.region == "X"} == {"hemizygous"}
    assert all(len(one.relatives) == len(found.relatives) for one in firsts(found).values())


def test_patients_read_together_equal_patients_read_alone():
    file = genes_from_bytes(simulated_family(), "a.vcf")
    pedigree = pedigree_from_text(PED.format(sex=1), "a.ped")
    probands = [file.proband(sample, pedigree=pedigree) for sample in ("kid", "stranger", "mum", "kid")]
    assert file.read(probands) == [file.read([proband])[0] for proband in probands]


def test_the_patient_is_named_or_is_the_pedigrees_only_proband():
    file = genes_from_bytes(vcf(samples=TRIO), "a.vcf")
    pedigree = pedigree_from_text(PED.format(sex=2) + "f absent dad mum 1 2", "a.ped")
    assert file.proband(people=["case-1"], pedigree=pedigree)[:2] == ("kid", "female")
    assert file.proband(people=["case-1", "mum"], pedigree=pedigree).sample == "mum"
    assert "in the pedigree" in file.proband("kid", sex="male", pedigree=pedigree).ledger[0].reason
    for options in ({}, {"sample": "aunt"}, {"people": ["absent"], "pedigree": pedigree}):
        with pytest.raises(WhichSample, match="kid, dad, mum"):
            file.proband(**options)


def test_a_pedigree_reads_the_same_however_it_is_written():
    expected = (Person("kid", "", "mum", "male", True, "f"), Person("mum", "", "", "female", None, "f"))
    sheet = "Family;Person;Father;Mother;Sex;Status\r\nf;kid;;mum;M;affected\r\n\r\nf;mum;;;F;\r\n"
    assert pedigree_from_bytes(sheet.encode("utf-16"), "a.csv") == expected
    assert pedigree_from_text("# note\nf  kid 0 mum 1 2 HP:1\nf\tmum\t0\t0\t2\t-9", "a.ped") == expected
    kid = {"familyId": "f", "individualId": "kid", "maternalId": "mum", "sex": "MALE", "affectedStatus": 2}
    mum = {"family_id": "f", "individual_id": "mum", "paternal_id": "0", "sex": 1}
    assert pedigree_of_family({"persons": [kid, mum]}) == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("f kid dad mum", "line 1.*six columns"),
        ("f kid dad mum 7 2", "no sex"),
        ("f kid mum dad 1 2\nf mum 0 0 2 1", "father.*but as female"),
        ("f kid dad 0 1 2\nf dad kid 0 1 1", "own ancestor"),
        ("f kid 0 0 1 2\ng kid 0 0 2 2", "twice"),
        ("# empty", "nobody"),
    ],
)
def test_an_impossible_pedigree_is_refused(text, cause):
    with pytest.raises(InputError, match=f"a.ped.*{cause}"):
        pedigree_from_text(text, "a.ped")


@pytest.mark.skipif(not shutil.which("bcftools"), reason="needs bcftools")
@pytest.mark.parametrize(
    ("name", "count"), [("AJ_trio_chr22_X_GRCh37", 0), ("CEPH_trio_chr1-3_22_GRCh38", 2)]
)
def test_real_trios_agree_with_bcftools(shared, name, count, monkeypatch):
    monkeypatch.setattr(collector, "EXAMPLES_KEPT", 1000)  # so that the common variants are checked too
    path = shared / "samples/families" / f"{name}.vcf.gz"
    file = open_genes(path)
    [found] = file.read([file.proband(pedigree=read_pedigree(path.with_name(f"{name}.ped")))])
    assert not [entry for entry in found.ledger if entry.kind == "family"]
    carried = [(gene.name, one) for gene in found.genes for one in gene.variants + gene.examples]
    carried = [(gene, one) for gene, one in carried if one.region == "autosome"]
    places = {one[:4] for _, one in carried}

    def selected(father, mother):
        test = f'GT[0]="het" && GT[1]="{father}" && GT[2]="{mother}"'
        for parent, genotype in enumerate((father, mother), 1):
            test += f" && FMT/GQ[{parent}]>=20 && FMT/DP[{parent}]>=10" * (genotype == "RR")
        command = ["bcftools", "query", "-i", test, "-f", r"%CHROM %POS %REF %ALT\n", path]
        lines = map(str.split, subprocess.check_output(command, text=True).splitlines())
        return {(line[0], int(line[1]), line[2], line[3]) for line in lines} & places

    de_novo = {one[:4] for _, one in carried if one.origin == Origin.DE_NOVO}
    assert de_novo == selected("RR", "RR") and len(de_novo) == count
    sides = dict.fromkeys(selected("alt", "RR"), "father") | dict.fromkeys(selected("RR", "alt"), "mother")
    pairs = [
        (one, two)
        for (gene, one), (other, two) in combinations(carried, 2)
        if gene == other and one[:4] in sides and two[:4] in sides
    ]
    phases = [phase_of(*pair) for pair in pairs]
    assert phases == [Phase.CIS if sides[one[:4]] == sides[two[:4]] else Phase.TRANS for one, two in pairs]
    assert Phase.TRANS in phases


def test_a_member_of_the_family_with_no_stated_relationship_is_named():
    ped = "f kid 0 0 1 2\nf sib 0 0 2 2\ng other 0 0 2 2"
    found = read(vcf(missense("A1", "1/1 1/1 0/0"), samples=("kid", "sib", "other")), ped=ped)
    assert not found.relatives and [entry.given for entry in found.ledger] == ["sib"]
