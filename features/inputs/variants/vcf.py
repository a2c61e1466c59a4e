"""Read the variants of any number of patients from an annotated VCF or BCF, in one pass."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from typing import Any

import numpy as np

from ranker.features.inputs.gene_names import some_of
from ranker.features.inputs.variants.annotation.common import CommonScreen
from ranker.features.inputs.variants.annotation.sites import Sites, chromosome_name
from ranker.features.inputs.variants.collector import Collector, Proband
from ranker.features.inputs.variants.kinship import sex_by_genotypes
from ranker.features.inputs.variants.pedigree import Pedigree, probands_of, relatives_of, unlinked_in_family
from ranker.features.inputs.variants.samples import choose_sample
from ranker.features.inputs.variants.source import AGAIN, FileOrBytes, checked, open_vcf
from ranker.features.inputs.variants.variant import PatientVariants, Region
from ranker.features.support import limits
from ranker.features.support.errors import InputError
from ranker.features.vocabulary.ledger import Entry, Fate, quoted

__all__ = ["Proband", "Vcf"]

ABSENT, HETEROZYGOUS, HOMOZYGOUS, NO_CALL = range(4)  # cyvcf2's codes
NO_CODES = np.zeros(0, np.int32)
UNUSED_KEY = "_ranker"
MOST_CONTIGS = 10_000
CONTIG = re.compile(r"\w[\w*:.|+=@-]*", re.ASCII)
DECLARED_CONTIG = re.compile(r"^##contig=<(?:.*,)?ID=([^,>]+)", re.MULTILINE)
X_NAMES = {"X", "chrX", "23", "chr23", "NC_000023.10", "NC_000023.11"}
USUAL_CONTIGS = {f"{prefix}{name}" for prefix in ("", "chr") for name in (*range(1, 25), "X", "Y", "M", "MT")}


class _UndeclaredContig(Exception):
    """On such a contig, cyvcf2 yields even a record that failed to parse, and crashes on its samples."""


class Vcf:
    """A VCF or BCF that is whole and annotated. Only its header has been read."""

    def __init__(self, source: FileOrBytes, name: str) -> None:
        self.name, self._source = name, checked(source, name)
        with open_vcf(self._source, name) as reader:
            self.samples: tuple[str, ...] = tuple(reader.samples)
            self._header: str = reader.raw_header
        Sites(self._header, name)

    def proband(
        self, sample: str | None = None, people: Sequence[str] = (), sex: str = "", pedigree: Pedigree = ()
    ) -> Proband:
        """Choose `sample`; else the only one; else the first of `people`; else the pedigree's one proband."""
        if not sample and not any(person in self.samples for person in people):
            suspects = probands_of(pedigree, self.samples)
            # Someone whom the pedigree knows, and the VCF lacks, is not to be given a relative's variants.
            known = next((person.id for person in pedigree if person.id in people), None)
            is_others = len(self.samples) > 1 or any(person.id in self.samples for person in pedigree)
            sample = known if is_others else None
            people = suspects if len(suspects) == 1 else ()
        chosen = choose_sample(self.samples, self.name, sample, people)
        person = next((person for person in pedigree if person.id == chosen), None)
        relatives = relatives_of(chosen, pedigree, self.samples)
        notes = []
        if person:
            absent = [
                parent for parent in (person.father, person.mother) if parent and parent not in self.samples
            ]
            notes = [
                (parent, "the pedigree names this parent, but the VCF has no such sample")
                for parent in absent
            ]
            if unlinked := unlinked_in_family(person, pedigree, self.samples):
                why = "not used, as the pedigree gives no relationship. Give siblings the same parents"
                notes.append((some_of(unlinked), why))
            if sex and person.sex not in ("", sex):
                notes.append((chosen, f"{sex} in the case, but {person.sex} in the pedigree. Check both"))
        elif pedigree:
            notes = [(chosen or self.name, "the pedigree does not name this sample, so it was not used")]
        ledger = tuple(Entry("family", who, Fate.SET_ASIDE, reason=why) for who, why in notes)
        return Proband(chosen, sex or (person.sex if person else ""), relatives, ledger)

    def read(self, probands: Sequence[Proband]) -> list[PatientVariants]:
        try:
            return self._read(probands, USUAL_CONTIGS)
        except _UndeclaredContig:
            return self._read(probands, self._contigs_used())

    def _read(self, probands: Sequence[Proband], contigs: set[str]) -> list[PatientVariants]:
        wanted = {one.sample for one in probands} | {who.sample for one in probands for who in one.relatives}
        samples = [sample for sample in self.samples if sample in wanted]
        # htslib can skip the other samples, but takes the list as text, in which these marks have a meaning.
        if not samples or any("," in sample or sample[0] in "^-" for sample in samples):
            samples = list(self.samples)
        sites = Sites(self._header, self.name)
        columns = {sample: place for place, sample in enumerate(samples)}
        collectors = {one: Collector(one, columns, sites, alone=len(self.samples) == 1) for one in probands}
        with open_vcf(
            self._source, self.name, samples if len(samples) < len(self.samples) else None
        ) as reader:
            reader.add_to_header(f'##FORMAT=<ID={UNUSED_KEY},Number=1,Type=Integer,Description="">')
            for contig in contigs:
                reader.add_to_header(f"##contig=<ID={contig}>")
            on_x, met = self._pass(reader, sites, list(collectors.values()), len(samples))
        sexes = dict(zip(samples, map(sex_by_genotypes, *on_x), strict=True))
        chromosomes = set(map(chromosome_name, met))
        found = {proband: collector.finish(sexes, chromosomes) for proband, collector in collectors.items()}
        return [found[proband] for proband in probands]

    def _contigs_used(self) -> set[str]:
        with open_vcf(self._source, self.name) as scout:
            contigs = {record.CHROM for record in self._records(scout)}
        limits.refuse_over(MOST_CONTIGS, len(contigs), f"Contigs in {self.name}", "Keep the chromosomes.")
        for contig in contigs:
            if not CONTIG.fullmatch(contig):
                raise InputError(f"{self.name} is damaged: {quoted(contig)} is no chromosome. {AGAIN}")
        return contigs

    def _pass(
        self, reader: Any, sites: Sites, collectors: list[Collector], samples: int
    ) -> tuple[list[list[int]], set[str]]:
        """Fill the collectors. Return each sample's counts of both zygosities on X, and the contigs met."""
        common_genes = CommonScreen(sites).common_genes
        concerned = lru_cache(4096)(partial(_concerned, collectors))
        on_x = np.zeros((4, samples), int)
        everyone = np.arange(samples)
        declared, met = set(DECLARED_CONTIG.findall(reader.raw_header)), set[str]()
        for record in self._records(reader):
            if (contig := record.CHROM) not in met:
                if contig not in declared:
                    raise _UndeclaredContig
                met.add(contig)
            record.format(UNUSED_KEY)  # asking for any key unpacks the samples, which FORMAT needs
            # GT comes first. Asked for one that is elsewhere and has no values, htslib ends the process.
            codes = record.gt_types if (keys := record.FORMAT) and keys[0] == "GT" else NO_CODES
            if (
                contig in X_NAMES
                and codes.size
                and not record.FILTER
                and sites.region("X", record.POS) == Region.X
            ):
                on_x[codes, everyone] += 1
            carriers, waiting = concerned(codes.tobytes())
            if codes.size and record.ploidy > 2:  # the codes see only two alleles, and would miss 0/0/1
                waiting = collectors
            elif not waiting:
                continue
            elif codes.size and (genes := common_genes(record)) is not None:
                waiting = []
                for collector in carriers:
                    if not collector.add_common(genes):
                        waiting.append(collector)
            if waiting:
                site = sites.site(self._columns(record, samples))
                for collector in waiting:
                    collector.add(site)
                limits.refuse_over(limits.GENES, len(sites.ids), "Genes in a VCF", "Filter it first.")
        return on_x[[HETEROZYGOUS, HOMOZYGOUS]].tolist(), met

    def _records(self, reader: Any) -> Iterator[Any]:
        record = None
        try:
            for record in reader:
                yield record
        except Exception:
            place = f"after {record.CHROM}:{record.POS}" if record else "at its first record"
            raise InputError(f"{self.name} is damaged or truncated {place}. {AGAIN}") from None

    def _columns(self, record: Any, samples: int) -> list[str]:
        try:
            columns = str(record).rstrip("\n").split("\t")
        except UnicodeDecodeError:
            raise InputError(
                f"{self.name} is not UTF-8 at {record.CHROM}:{record.POS}. Save it so."
            ) from None
        if len(columns) < (9 + samples if samples else 8):
            raise InputError(
                f"{self.name} is damaged or truncated: the line of {record.CHROM[:40]}:{record.POS} "
                f"lacks some of its tab-separated columns. {AGAIN}"
            )
        return columns


def _concerned(collectors: list[Collector], genotypes: bytes) -> tuple[list[Collector], list[Collector]]:
    """Return the patients who carry an allele of a record, and those who may."""
    if not genotypes:
        return [], collectors
    codes = memoryview(genotypes).cast("i")
    may = [collector for collector in collectors if codes[collector.column or 0] != ABSENT]
    return [collector for collector in may if codes[collector.column or 0] != NO_CALL], may
