"""Time the whole of `ranker score` beside `bcftools +split-vep`, on an invented VEP-annotated trio.

    python -m benchmarks.vcf [--variants 100000] [--repeats 3] [--keep FOLDER]

The trio has several transcripts a variant, the 77 fields of a typical VEP run, and mostly common variants.
Up to 200,000 variants it is laid out as an exome, and beyond that as a genome. bcftools prints a few
fields and the genotypes: of each variant's worst consequence (-s worst), or of all of them (-d).
Needs bcftools and bgzip.
"""

import argparse
import os
import random
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from multiprocessing import Process
from pathlib import Path

POPULATIONS = ("AFR", "AMR", "ASJ", "EAS", "FIN", "MID", "NFE", "REMAINING", "SAS")
FREQUENCIES = [
    "AF",
    *(f"gnomAD{kind}_{group}AF" for kind in "eg" for group in ("", *(f"{name}_" for name in POPULATIONS))),
    "MAX_AF",
]
FIELDS = f"""
    Allele Consequence IMPACT SYMBOL Gene Feature_type Feature BIOTYPE EXON INTRON HGVSc HGVSp cDNA_position
    CDS_position Protein_position Amino_acids Codons Existing_variation DISTANCE STRAND FLAGS VARIANT_CLASS
    SYMBOL_SOURCE HGNC_ID CANONICAL MANE_SELECT MANE_PLUS_CLINICAL TSL APPRIS CCDS ENSP SWISSPROT TREMBL
    UNIPARC GENE_PHENO SIFT PolyPhen DOMAINS HGVS_OFFSET {" ".join(FREQUENCIES)} MAX_AF_POPS CLIN_SIG SOMATIC
    PHENO PUBMED MOTIF_NAME MOTIF_POS HIGH_INF_POS MOTIF_SCORE_CHANGE SpliceAI_pred_DS_AG SpliceAI_pred_DS_AL
    SpliceAI_pred_DS_DG SpliceAI_pred_DS_DL CADD_PHRED REVEL am_pathogenicity
""".split()
# Set by hand, after the mix of a typical capture kit and of a genome.
CONSEQUENCES = {
    "intron_variant": (56, 500),
    "missense_variant": (14, 3),
    "synonymous_variant": (15, 3),
    "3_prime_UTR_variant": (6, 9),
    "splice_region_variant&intron_variant": (4, 1),
    "upstream_gene_variant": (3, 70),
    "stop_gained": (0.5, 0.1),
    "intergenic_variant": (1.5, 410),
}
BANDS = {(0.05, 0.95): 88, (0.01, 0.05): 6, (1e-4, 0.01): 4.5, (0, 0): 1.5}
HEADER = f"""##fileformat=VCFv4.2
##INFO=<ID=AC,Number=A,Type=Integer,Description="Allele count">
##INFO=<ID=DP,Number=1,Type=Integer,Description="Depth">
##INFO=<ID=MQ,Number=1,Type=Float,Description="Mapping quality">
##INFO=<ID=QD,Number=1,Type=Float,Description="Quality by depth">
##INFO=<ID=CSQ,Number=.,Type=String,Description="From Ensembl VEP. Format: {"|".join(FIELDS)}">
##FILTER=<ID=LowQual,Description="Low quality">
##FORMAT=<ID=GT,Number=1,Type=String,Description="Genotype">
##FORMAT=<ID=AD,Number=R,Type=Integer,Description="Reads of each allele">
##FORMAT=<ID=DP,Number=1,Type=Integer,Description="Depth">
##FORMAT=<ID=GQ,Number=1,Type=Integer,Description="Genotype quality">
##FORMAT=<ID=PL,Number=G,Type=Integer,Description="Likelihoods">
{"".join(f"##contig=<ID=chr{number}>{chr(10)}" for number in range(1, 23))}\
#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\tchild\tfather\tmother
"""
CALLS = ("0/0:{0},0:{0}:90:0,90,1200", "0/1:{1},{1}:{0}:99:500,0,500", "1/1:0,{0}:{0}:96:1200,96,0")
ENTRY = "|".join(
    "{shared}" if name == "AF" else f"{{{name}}}" if name in (*FIELDS[:12], "HGNC_ID", "CADD_PHRED") else ""
    for name in FIELDS
    if name not in FREQUENCIES[1:]
)


def records(count: int) -> Iterator[str]:
    from ranker import Ranker

    rng = random.Random(0)
    known = Ranker.load().model.knowledge.genes
    coding = [gene for gene in range(len(known)) if known.protein_coding[gene] and known.ensembl[gene]]
    genes = [(known.symbols[gene], known.ensembl_id(gene), f"HGNC:{known.hgnc[gene]}") for gene in coding]
    weights = [pair[count > 200_000] for pair in CONSEQUENCES.values()]
    for number in range(count):
        place = number * len(genes) // count
        frequency = rng.uniform(*rng.choices(list(BANDS), list(BANDS.values()))[0])
        values = [f"{min(1, frequency * rng.uniform(0.6, 1.4)):.4g}" if frequency else "" for _ in range(4)]
        shared = "|".join((values * 6)[: len(FREQUENCIES)])
        consequence = rng.choices(list(CONSEQUENCES), weights)[0]
        transcripts = [(genes[place], consequence)] * rng.randint(1, 6)
        if rng.random() < 0.3:
            transcripts += [(genes[place - 1], "downstream_gene_variant")] * rng.randint(1, 3)
        if consequence == "intergenic_variant":
            transcripts = [(("", "", ""), consequence)]
        cadd = f"{rng.expovariate(0.2):.3f}"
        entries = ",".join(
            ENTRY.format(
                Allele="T",
                Consequence=term,
                IMPACT="MODIFIER",
                SYMBOL=symbol,
                Gene=ensembl,
                Feature_type="Transcript",
                Feature=f"ENST{place:09d}{transcript:02d}",
                BIOTYPE="protein_coding",
                EXON="",
                INTRON="3/12",
                HGVSc=f"ENST{place:09d}{transcript:02d}.1:c.{number % 3000 + 1}C>T",
                HGVSp="",
                HGNC_ID=hgnc,
                shared=shared,
                CADD_PHRED=cadd,
            )
            for transcript, ((symbol, ensembl, hgnc), term) in enumerate(transcripts)
        )
        alleles = [rng.random() < frequency for _ in range(4)]
        alleles[rng.randrange(4)] = True
        copies = (alleles[0] + alleles[2], alleles[0] + alleles[1], alleles[2] + alleles[3])
        half = rng.randint(8, 40)
        info = f"AC={sum(copies)};DP={6 * half};MQ=60;QD={rng.uniform(2, 30):.2f};CSQ={entries}"
        site = f"chr{1 + number * 22 // count}\t{10_000 + 40 * number}\t.\tC\tT\t{20 * half}"
        calls = "\t".join(CALLS[held].format(2 * half, half) for held in copies)
        yield f"{site}\t{'LowQual' if rng.random() < 0.03 else 'PASS'}\t{info}\tGT:AD:DP:GQ:PL\t{calls}\n"


def write_trio(path: Path, count: int) -> None:
    with (
        path.open("wb") as file,
        subprocess.Popen(["bgzip", "-l", "2"], stdin=subprocess.PIPE, stdout=file, text=True) as bgzip,
    ):
        assert bgzip.stdin
        bgzip.stdin.write(HEADER)
        bgzip.stdin.writelines(records(count))


def measure(command: list[str]) -> tuple[float, float]:
    """Return a command's seconds of CPU, and its peak megabytes."""
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"Failed: {' '.join(command)}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def trio_files(folder: Path, variants: int) -> tuple[Path, Path, Path]:
    """Return the case, the VCF and the PED. A VCF that the folder has already is kept."""
    case, vcf, ped = (folder / name for name in ("a.json", f"trio{variants}.vcf.gz", "a.ped"))
    if not vcf.exists():
        # In a process of its own, since a command's peak memory starts from its parent's.
        writer = Process(target=write_trio, args=(vcf, variants))
        writer.start()
        writer.join()
    ped.write_text("f child father mother 2 2\nf father 0 0 1 1\nf mother 0 0 2 1\n")
    case.write_text('{"id": "child", "hpo": ["HP:0001250", "HP:0001263", "HP:0001252"]}')
    return case, vcf, ped


def commands_for(case: Path, vcf: Path, ped: Path) -> dict[str, list[str]]:
    layout = r"%CHROM %POS %SYMBOL %Consequence %HGVSc %gnomADe_AF %CLIN_SIG[ %GT]\n"
    return {
        "split-vep -s worst": ["bcftools", "+split-vep", "-s", "worst", "-f", layout, str(vcf)],
        "split-vep -d": ["bcftools", "+split-vep", "-d", "-f", layout, str(vcf)],
        "ranker score": ["ranker", "score", str(case), "--genes", str(vcf), "--ped", str(ped)],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--variants", type=int, default=100_000)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--keep", type=Path, help="a folder in which to keep the trio for the next run")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for name, command in commands_for(
            *trio_files(options.keep or Path(scratch), options.variants)
        ).items():
            seconds, megabytes = min(measure(command) for _ in range(options.repeats))
            print(f"{name:20} {options.variants:>10,} variants {seconds:7.2f} s CPU {megabytes:5.0f} MB")


if __name__ == "__main__":
    main()
