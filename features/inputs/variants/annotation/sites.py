"""What a VCF's header declares, and what it makes of each record's alleles."""

import re
from collections import defaultdict
from functools import lru_cache
from typing import NamedTuple

from ranker.features.inputs.gene_names import decided_by_id
from ranker.features.inputs.variants.annotation.annotators import (
    ANNOVAR_KEY,
    Transcripts,
    VariantAnnotation,
    annovar_annotations,
    info_values,
)
from ranker.features.inputs.variants.annotation.measures import MeasureFields
from ranker.features.inputs.variants.annotation.structural import (
    event_of,
    is_symbolic,
    repeat_gene,
    repeat_of,
)
from ranker.features.inputs.variants.variant import Effect, Event, Region, Repeat
from ranker.features.support import limits
from ranker.features.support.errors import InputError

ANNOTATE = "Annotate it with VEP, SnpEff, `bcftools csq` or ANNOVAR, or give a list of genes."
REGIONS = {"X": Region.X, "23": Region.X, "Y": Region.Y, "24": Region.Y, "MT": Region.MITOCHONDRION}
# The pseudoautosomal regions of X. Aligners mask their copies on Y.
PSEUDOAUTOSOMAL = {
    "GRCh37": ((60_001, 2_699_520), (154_931_044, 155_260_560)),
    "GRCh38": ((10_001, 2_781_479), (155_701_383, 156_030_895)),
    "": ((60_001, 2_699_520), (155_701_383, 156_030_895)),  # what is safe in both
}
MOST_ALLELES = 1_000
PASSING = ("PASS", ".", "", "NA")
# No allele of their own: a deletion that another record describes, and a gVCF's "anything else".
PLACEHOLDERS = ("*", ".", "<*>", "<NON_REF>", "<X>")
BUILDS = {
    "length=155270560": "GRCh37",
    "length=156040895": "GRCh38",
    "##(reference|contig|VEP).*(GRCh38|hg38|assembly38)": "GRCh38",
    "##(reference|contig|VEP).*(GRCh37|hg19|hs37|[bv]37)": "GRCh37",
}


class Allele(NamedTuple):
    alt: str
    annotations: list[VariantAnnotation]  # one a gene
    event: Event | None = None
    repeat: Repeat | None = None


class Site(NamedTuple):
    chromosome: str
    position: int
    ref: str
    region: Region
    filter: str  # blank if it passed
    keys: list[str]  # FORMAT
    samples: list[str]
    alleles: list[tuple[int, Allele]]  # numbered as in a genotype


@lru_cache(1024)
def chromosome_name(written: str) -> str:
    if accession := re.fullmatch(r"NC_0000(\d\d)\.\d+|NC_012920\.1", written):  # RefSeq's
        return {"23": "X", "24": "Y"}.get(accession[1]) or (accession[1] or "MT").lstrip("0")
    name = written[3:] if written[:3].lower() == "chr" else written
    return "MT" if name.upper() in ("M", "MT") else name.upper() if len(name) == 1 else name


class Sites:
    def __init__(self, header: str, name: str) -> None:
        declared = dict(re.findall(r'^##INFO=<ID=([^,>]+)(?:.*?Description="(.*))?', header, re.MULTILINE))
        layouts = (Transcripts(key, text) for key, text in declared.items() if "|" in text or key == "ANN")
        self.annovar = [key[1] for key in map(ANNOVAR_KEY.fullmatch, declared) if key]
        naming = [one for one in layouts if one.names_genes]
        # A field that names genes without consequences, as SpliceAI's does, serves only for want of another.
        telling = [one for one in naming if one.consequence >= 0]
        # The annotator that says most comes first. The others add the genes that it does not name.
        self.annotators = sorted(telling if telling or self.annovar else naming, key=lambda one: -one.width)
        limits.refuse_over(100, len(self.annotators + self.annovar), f"Annotations in {name}", "Keep one.")
        if not (self.annotators or self.annovar or "REPID" in declared):
            raise InputError(
                f"{name} has no gene annotation: its header declares no CSQ, ANN, EFF, BCSQ or "
                f"Gene.refGene field. {ANNOTATE}"
            )
        annovar_af = bool(self.annovar) and "AF_popmax" in declared
        self.info = MeasureFields({key: key for key in declared}, af_is_population=annovar_af)
        self.needs_info = bool(self.annovar or any(self.info.places) or len(self.annotators) > 1)
        sources = [self.info, *(annotator.fields for annotator in self.annotators)]
        self.frequency_fields = tuple({name: None for one in sources for name in one.frequency_names})
        self.score_fields = tuple({name: None for one in sources for name in one.score_names})
        self.has_mitochondrial_frequency = any(one.mitochondrial for one in sources)
        build = next((build for sign, build in BUILDS.items() if re.search(sign, header)), "")
        self.pseudoautosomal = PSEUDOAUTOSOMAL[build]
        self.ids: dict[str, str] = {}  # of each symbol met so far

    def region(self, chromosome: str, position: int) -> Region:
        region = REGIONS.get(chromosome, Region.AUTOSOME)
        if region == Region.X and any(start <= position <= end for start, end in self.pseudoautosomal):
            return Region.AUTOSOME
        return region

    def gene_name(self, symbol: str) -> str:
        return decided_by_id(symbol, self.ids.get(symbol, ""))

    def covers(self, region: Region) -> bool:
        """Tell whether a blank frequency means that a small variant is absent from the population."""
        return (
            self.has_mitochondrial_frequency
            if region == Region.MITOCHONDRION
            else bool(self.frequency_fields)
        )

    def site(self, columns: list[str]) -> Site:
        chromosome, position = chromosome_name(columns[0]), int(columns[1])
        alts = columns[4].split(",")
        limits.refuse_over(MOST_ALLELES, len(alts), "Alleles at one site", "Split it with `bcftools norm`.")
        return Site(
            chromosome,
            position,
            columns[3],
            self.region(chromosome, position),
            "" if columns[6].upper() in PASSING else columns[6],
            columns[8].split(":") if len(columns) > 8 else [],
            columns[9:],
            [(n, self._allele(columns, n)) for n, alt in enumerate(alts, 1) if alt not in PLACEHOLDERS],
        )

    def _allele(self, columns: list[str], number: int) -> Allele:
        ref, alts, info = columns[3], columns[4].split(","), columns[7]
        alt, event, repeat = alts[number - 1], None, None
        genes: dict[str, VariantAnnotation] = {}
        for annotator in self.annotators:
            if text := f";{info}".partition(f";{annotator.key}=")[2].partition(";")[0]:
                for annotation in annotator.annotations(text, ref, alts, number):
                    genes.setdefault(annotation.symbol, annotation)
        if self.needs_info or is_symbolic(alt) or "SVTYPE=" in info:
            values = info_values(info, number, len(alts))
            repeat = repeat_of(alt, values)
            event = None if repeat else event_of(int(columns[1]), ref, alt, values)
            genes = self._completed(genes, values, repeat)
        for symbol, annotation in genes.items():
            if not self.ids.get(symbol):
                self.ids[symbol] = annotation.id
        if event:
            event = event._replace(gene_count=sum(one.effect != Effect.NEIGHBOUR for one in genes.values()))
        return Allele(alt, list(genes.values()), event, repeat)

    def _completed(
        self, genes: dict[str, VariantAnnotation], info: defaultdict[str, str], repeat: Repeat | None
    ) -> dict[str, VariantAnnotation]:
        """Add what the other INFO fields say."""
        for table in self.annovar:
            for annotation in annovar_annotations(info, table):
                genes.setdefault(annotation.symbol, annotation)
        if repeat and info["REPID"]:
            symbol, id = repeat_gene(info)
            genes = {symbol: VariantAnnotation(symbol, id, Effect.REPEAT, "short_tandem_repeat")}
        shared = self.info.read(info)
        given = [shared, *(one.measures for one in genes.values())]
        frequency = max((one.frequency for one in given if one.frequency is not None), default=None)
        return {
            symbol: one._replace(measures=one.measures.filled_from(shared)._replace(frequency=frequency))
            for symbol, one in genes.items()
        }
