"""Invented families, written as VCFs."""

from pathlib import Path

HEADER = """##fileformat=VCFv4.2
##INFO=<ID=CSQ,Number=.,Type=String,Description="Format: Allele|Consequence|SYMBOL|gnomADe_AF|CLIN_SIG|REVEL">
##INFO=<ID=SVTYPE,Number=1,Type=String,Description="Type">
##INFO=<ID=END,Number=1,Type=Integer,Description="End">
##FORMAT=<ID=GT,Number=1,Type=String,Description="Genotype">
"""
CALLS = {"0": "0/0", "1": "0/1", "2": "1/1", ".": "./."}
STOP, MISSENSE = "stop_gained", "missense_variant"
PEOPLE = ("child", "father", "mother")


def site(gene, copies, consequence=MISSENSE, frequency="", clinvar="", filter="PASS"):
    """`copies` has a digit for each sample, in order."""
    info = f"CSQ=T|{consequence}|{gene}|{frequency}|{clinvar}|"
    return ["1", None, ".", "C", "T", "99", filter, info, "GT", *map(CALLS.get, copies)]


def deletion(genes, copies):
    info = "SVTYPE=DEL;END=31500000;CSQ=" + ",".join(
        f"deletion|transcript_ablation|{gene}|||" for gene in genes
    )
    return ["7", None, ".", "N", "<DEL>", "99", "PASS", info, "GT", *map(CALLS.get, copies)]


def write_vcf(path: Path, *sites, samples=PEOPLE):
    columns = ["#CHROM", "POS", "ID", "REF", "ALT", "QUAL", "FILTER", "INFO", "FORMAT", *samples]
    rows = [[row[0], str(30_000_000 + 100 * place), *row[2:]] for place, row in enumerate(sites)]
    path.write_text(HEADER + "".join("\t".join(row) + "\n" for row in [columns, *rows]))
    return path


def write_ped(path: Path, sex=2):
    path.write_text(f"f child father mother {sex} 2\nf father 0 0 1 1\nf mother 0 0 2 1\n")
    return path
