import gzip
import io
import json
import pickle
import random
import shutil
import struct
import subprocess
import sys
import zlib

import pytest

from ranker.features.inputs.genes.files import genes_from_bytes, open_genes, read_gene_list
from ranker.features.inputs.variants import source
from ranker.features.inputs.variants.annotation.common import CommonScreen
from ranker.features.inputs.variants.transfer import variants_from_json, variants_to_json
from ranker.features.support.errors import InputError
from tests.features.inputs.variants.family import CSQ, declared, missense, read, record, trio, vcf

CLEAN = vcf(*(missense(f"A{number}", "0/1:35", keys="GT:DP") for number in range(3)))


def bgzipped(*pieces):
    blocks = []
    for piece in pieces:
        packed = zlib.compress(piece, wbits=-15)
        sizes = struct.pack("<H", len(packed) + 25), struct.pack("<II", zlib.crc32(piece), len(piece))
        blocks.append(source.BGZF_END[:16] + sizes[0] + packed + sizes[1])
    return b"".join(blocks) + source.BGZF_END


def from_disk(data, path):
    path.write_bytes(data)
    file = open_genes(path)
    return file.read([file.proband()])[0]


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.vcf.gz", gzip.compress(CLEAN)),
        ("a.vcf.gz", bgzipped(CLEAN[:300], CLEAN[300:])),
        ("no-suffix", bgzipped(CLEAN)),
        ("unpacked.vcf.gz", CLEAN),
        ("a.txt", CLEAN.replace(b"\n", b"\r\n\r\n")),
        ("a.vcf", CLEAN.decode().encode("utf-16")),
        ("a.vcf", b"\xef\xbb\xbf" + CLEAN[:-1]),
        ("a.vcf", CLEAN.partition(b"\n")[2]),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_as_people_save_it_equals_the_clean_one(name, data, tmp_path):
    assert from_disk(data, tmp_path / name) == read(data, name) == read(CLEAN)


@pytest.mark.parametrize("small", [0, source.EDITED_BY_HAND])
@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (bgzipped(CLEAN)[:-28], "truncated"),
        (bgzipped(CLEAN[:-5]), "truncated"),
        (gzip.compress(CLEAN)[:-9], "not a whole gzip"),
        (CLEAN[:-4], "truncated"),
        (CLEAN[:-30], "truncated"),
        (CLEAN[:-30] + b"\n", "truncated"),
        (CLEAN + missense("B1", "/", at="2:9").encode(), "damaged"),
        (CLEAN[:100], "header"),
        (vcf(missense("A1", "0/1"), samples=("kid",), header=""), "no gene annotation"),
        (vcf(samples=("kid", "kid")), "each sample named once"),
        (gzip.compress(CLEAN) + gzip.compress(b"A" * 2**20) * 100, "unpacks to over"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_damaged_file_is_refused(data, cause, small, tmp_path, monkeypatch, capfd):
    monkeypatch.setattr(source, "EDITED_BY_HAND", small)
    for attempt in (lambda: from_disk(data, tmp_path / "a.vcf.gz"), lambda: read(data, "a.vcf.gz")):
        with pytest.raises(InputError, match=rf"a\.vcf\.gz.*{cause}"):
            attempt()
    assert not capfd.readouterr().err


@pytest.mark.skipif(not shutil.which("bcftools"), reason="needs bcftools")
@pytest.mark.parametrize("kind", ["b", "u"])
def test_a_bcf_is_read_from_standard_input(kind, monkeypatch):
    header = CSQ + '##contig=<ID=1>\n##FORMAT=<ID=GT,Number=1,Type=String,Description="">\n'
    text = vcf(missense("A1"), header=header)
    data = subprocess.check_output(["bcftools", "view", f"-O{kind}"], input=text)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
    file = open_genes("-")
    assert file.read([file.proband()]) == [read(text)]
    with pytest.raises(InputError, match="truncated"):
        read(data[:-40], "a.bcf")


def test_htslib_is_given_a_descriptor_and_never_a_name(tmp_path, monkeypatch):
    from cyvcf2 import cyvcf2

    given, real = [], cyvcf2.VCF
    monkeypatch.setattr(cyvcf2, "VCF", lambda file, **options: given.append(file) or real(file, **options))
    monkeypatch.chdir(tmp_path)
    (tmp_path / "data:,a.vcf.gz").write_bytes(bgzipped(CLEAN))
    assert read_gene_list("data:,a.vcf.gz").names == ("A0", "A1", "A2")
    assert {type(file) for file in given} == {int}


def test_without_cyvcf2_a_list_is_read_and_a_vcf_is_explained(monkeypatch):
    monkeypatch.setitem(sys.modules, "cyvcf2.cyvcf2", None)
    assert genes_from_bytes(b"FBN1", "a.txt").names == ("FBN1",)
    with pytest.raises(InputError, match="needs the package cyvcf2"):
        genes_from_bytes(CLEAN, "a.vcf")


def test_a_file_without_samples_gives_its_genes():
    data = b"\n".join(b"\t".join(line.split(b"\t")[:8]) for line in CLEAN.split(b"\n"))
    assert [gene.variants[0].zygosity for gene in read(data).genes] == ["zygosity unknown"] * 3


def test_harmless_variants_are_counted_and_the_telling_ones_kept():
    lines = [record("CSQ=G|intron_variant|A1|0.001|", "0/1 0/1 0/0", at=f"1:{n}") for n in range(1, 5)]
    lines += [record("CSQ=G|intron_variant|A1||", "0/1 0/0 0/0")]
    lines += [missense("A1", "0/1 0/0 0/1", 0.3)] * 9
    lines += [record("CSQ=G|missense_variant|A1|0.06|pathogenic", "0/1 0/0 0/1")]
    lines += [missense("A1", "0/1 0/0 0/1", 0.02), record("CSQ=G|synonymous_variant|A1|0.02|", "0/1 0/0 0/1")]
    [gene] = trio(*lines).genes
    assert (gene.common, len(gene.examples), gene.non_coding) == (10, 2, 2)
    assert [one.frequency for one in gene.variants] == [0.02, 0.06, 0, 0.001, 0.001]


@pytest.mark.parametrize("in_info", [False, True])
def test_the_fast_way_past_common_variants_changes_nothing(in_info, monkeypatch):
    rng = random.Random(0)
    header = declared(
        "CSQ", "Format: Allele|Consequence|SYMBOL|Gene|CLIN_SIG" + "|gnomADg_AF" * (not in_info)
    )
    header += declared("gnomAD_AF", type="Float", number="A") * in_info
    lines = []
    for _ in range(3000):
        frequency, label = rng.choice(["0.3", "0.02", "0.001", "."]), rng.choice(["", "benign", "pathogenic"])
        genes = rng.choices([f"A{n}|ENSG{n}" for n in range(500)] + ["|ENSG999", "|", "B1&B2|"] * 20, k=2)
        effects = rng.choices(["missense_variant", "intron_variant", "intergenic_region"], k=2)
        entries = (
            f"{rng.choice('GGGGT')}|{effect}|{gene}|{label}" + f"|{frequency}" * (not in_info)
            for effect, gene in zip(effects, genes, strict=True)
        )
        info = f"gnomAD_AF={frequency};" * in_info + "CSQ=" + ",".join(entries)
        lines.append(record(info, rng.choice(["0/1", "1/1", "0/0", "./."]), filter=rng.choice(["PASS", "q"])))
    fast = read(vcf(*lines, header=header))
    monkeypatch.setattr(CommonScreen, "common_genes", lambda self, record: None)
    slow = read(vcf(*lines, header=header))
    assert (fast.genes, fast.ledger, fast.rare) == (slow.genes, slow.ledger, slow.rare)


def test_variants_survive_pickle_and_json_and_damage_is_refused():
    lines = missense("A1", "0|1 0/0 ./.", filter="q"), record("CSQ=x|x|B1||", "0/1 0/0 0/0", alt="<DEL>")
    found = trio(*lines)
    text = json.dumps(variants_to_json(found))
    assert variants_from_json(json.loads(text)) == pickle.loads(pickle.dumps(found)) == found
    for old, new in [
        ('"missense"', '"x"'),
        ("0.0", "NaN"),
        ("[0, null]", "[0]"),
        ('"rare": 0', '"rare": -1'),
    ]:
        assert old in text
        with pytest.raises(InputError, match="Read the VCF again"):
            variants_from_json(json.loads(text.replace(old, new)))


@pytest.mark.parametrize(
    ("name", "sample", "gene"),
    [
        ("vcf/vep_HG001_GRCh38_KCNQ2_spiked.vcf.gz", None, "KCNQ2=HGNC:6296"),
        ("vcf/vep_scout_trio.vcf.gz", "ADM1059A3", "PER3=HGNC:8847"),
        ("vcf/vep_small.vcf", "TUMOR", "CICP23=HGNC:48833"),
        ("vcf/snpeff_ann.vcf", "TUMOR", "CHID1=ENSG00000177830"),
        ("vcf/snpeff_eff_family.vcf", "ISDBM322017", "SAMD11"),
        ("vcf/snpeff_eff_gemini.vcf", "1094PC0013", "OR4F5"),
        ("vcf/bcsq_giab_trio.vcf.gz", "HG002", "OBSCN"),
        ("vcf/annovar_multianno.vcf", "sample12", "AGRN"),
        ("vcf/annovar.hg19_multianno.txt", None, "ENSG00000157404"),
    ],
)
def test_real_annotated_files_are_read(shared, name, sample, gene):
    assert gene in read_gene_list(shared / "samples" / name, sample=sample).names


def test_a_genotype_that_is_declared_last_and_left_out_is_no_call():
    found = read(vcf(missense("A1", "30", keys="DP:GT"), missense("B1", "30:0/1", keys="DP:GT")))
    assert found.names == ("B1",) and found.ledger[0].resolved == "A1"


@pytest.mark.parametrize("contig", ["2", "Un_KI270302v1"])
def test_a_large_file_may_use_contigs_that_its_header_lacks(contig, tmp_path, monkeypatch):
    monkeypatch.setattr(source, "EDITED_BY_HAND", 0)
    path, header = tmp_path / "a.vcf", CSQ + "##contig=<ID=1>\n" + "##FORMAT=<ID=GT,Number=1,Type=String>\n"
    path.write_bytes(vcf(missense("A1"), missense("B1", at=f"{contig}:5"), header=header))
    assert read_gene_list(path).names == ("A1", "B1")
    path.write_bytes(vcf(missense("A1"), missense("B1", "x/y", at=f"{contig}:5"), header=header))
    with pytest.raises(InputError, match="damaged"):
        read_gene_list(path)


def test_a_file_that_stops_at_the_end_of_a_line_names_the_chromosomes_that_it_lacks():
    chromosomes = [*range(1, 23), "X"]
    lines = [missense(f"A{c}N{n}", at=f"chr{c}:{n + 5000000}") for c in chromosomes for n in range(20)]
    assert not read(vcf(*lines)).ledger
    [entry] = read(vcf(*lines[:390])).ledger
    assert (entry.kind, entry.given) == ("variant", "chromosomes 21, 22, X")
    assert not read(vcf(*lines[:30])).ledger  # so few genes may well lie on two chromosomes
