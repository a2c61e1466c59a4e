"""Gather one patient's variants as a VCF goes by, in bounded memory."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ranker.features.inputs.variants.annotation.consequences import NON_CODING, SEVERITY
from ranker.features.inputs.variants.annotation.measures import PATHOGENIC
from ranker.features.inputs.variants.annotation.sites import Allele, Site, Sites
from ranker.features.inputs.variants.annotation.structural import structural_effect
from ranker.features.inputs.variants.calls import Call, origin_of, read_call, zygosity_in
from ranker.features.inputs.variants.kinship import Patterns, contradicted_relatives
from ranker.features.inputs.variants.unassessed import (
    FAILED,
    NO_CALL,
    NO_GENE,
    Unassessed,
    absent_chromosomes,
)
from ranker.features.inputs.variants.variant import (
    RARE,
    Event,
    GeneVariants,
    Origin,
    PatientVariants,
    Region,
    Relative,
    Variant,
    Zygosity,
)
from ranker.features.vocabulary.ledger import Entry, Fate

NON_CODING_KEPT = 3  # in one gene
CODING_KEPT = 200  # more are misaligned reads, or a file of another kind
EXAMPLES_KEPT = 2
# Common variants are read in full at the start of a file, and then now and again, to check the parents.
FIRST_IN_FULL, THEN_EVERY = 1_000, 200
FEWEST_TO_EXPECT_FREQUENCY = 1_000  # variants
SPLICING = 0.2  # SpliceAI's most sensitive threshold


class Proband(NamedTuple):
    """Whose variants to read. `Vcf.proband` makes one."""

    sample: str
    sex: str = ""
    relatives: tuple[Relative, ...] = ()
    ledger: tuple[Entry, ...] = ()


class Collector:
    def __init__(self, proband: Proband, columns: Mapping[str, int], sites: Sites, *, alone: bool) -> None:
        self.proband, self.sites, self.alone = proband, sites, alone
        self.column = columns.get(proband.sample)
        self.others = [(columns[relative.sample], relative.sex) for relative in proband.relatives]
        self.parents = _parent_places(proband.relatives)
        self.kept: defaultdict[str, list[Variant]] = defaultdict(list)
        self.examples: defaultdict[str, list[Variant]] = defaultdict(list)
        self.common: defaultdict[str, int] = defaultdict(int)
        self.non_coding: defaultdict[str, int] = defaultdict(int)
        self.patterns: Patterns = Counter()
        self.unassessed = Unassessed()
        self.carried = self.rare = self.rare_homozygous = 0
        self.met_frequency = False

    def add_common(self, genes: set[str]) -> bool:
        """Count a common variant, unless it is one of those to be read in full."""
        if self.carried < FIRST_IN_FULL or not self.carried % THEN_EVERY:
            return False
        self.carried += 1
        for gene in genes:
            self.common[gene] += 1
        if not genes:
            self.unassessed.counts[NO_GENE] += 1
        return True

    def add(self, site: Site) -> None:
        carries, expected = False, site.region != Region.Y or self.proband.sex == "male"
        for number, allele in site.alleles:
            call = _call(site, self.column, self.proband.sex, number, allele)
            if call.copies is None and allele.event and self.alone:
                call = call._replace(copies=1)  # a caller lists what it found in its only sample
            if call.copies:
                carries = True
                self._add_carried(site, number, allele, call)
            elif call.copies is None and expected and (allele.annotations or allele.event):
                self.unassessed.add(NO_CALL, site, allele)
        self.carried += carries

    def _add_carried(self, site: Site, number: int, allele: Allele, call: Call) -> None:
        if not allele.annotations:
            self.unassessed.add(NO_GENE, site, allele)
            return
        if filter := site.filter or call.filter:
            self.unassessed.add(FAILED, site, allele, filter)
        calls = [_call(site, column, sex, number, allele) for column, sex in self.others]
        # A repeat changes length, so a parent without this very allele may still be its source.
        relatives = tuple(
            [one.copies if one.copies or (one.sound and not allele.repeat) else None for one in calls]
        )
        event = allele.event and self._as_called(allele.event, call, site.region)
        small = not (event or allele.repeat)
        blank = 0.0 if small and self.sites.covers(site.region) else None
        zygosity, origin = _inheritance(
            site.region, self.proband.sex, call.zygosity, call.allele_fraction, relatives, self.parents
        )
        normal = allele.repeat is not None and allele.repeat.status == "normal"
        for annotation in allele.annotations:
            gene, _, effect, consequence, transcript, hgvs_c, hgvs_p, measures = annotation
            frequency = blank if measures.frequency is None else measures.frequency
            variant = Variant(
                site.chromosome, site.position, site.ref, allele.alt,
                structural_effect(event, effect) if event else effect, zygosity, site.region,
                consequence, transcript, hgvs_c, hgvs_p, frequency,
                filter, call.quality, call.depth, call.allele_fraction,
                relatives, origin, call.phase_set, call.haplotype, *measures[1:], event, allele.repeat,
            )  # fmt: skip
            self._keep(gene, variant, common=normal or annotation.is_common)
        if frequency:
            self.met_frequency = True
        if small and not filter and call.sound and site.region == Region.AUTOSOME:
            rare = frequency is not None and frequency < RARE
            self.rare += rare
            self.rare_homozygous += rare and call.copies == 2
            # A genome has dozens of true de novo variants outside its exons.
            if relatives and (frequency != 0 or effect not in NON_CODING):
                sound = [one.copies if one.sound else None for one in calls] + [None]
                self.patterns[rare, call.copies or 0, sound[self.parents[0]], sound[self.parents[1]]] += 1

    def _as_called(self, event: Event, call: Call, region: Region) -> Event:
        if event.type == "CNV" and call.copy_number is not None:
            gained = call.copy_number > _usual_copies(region, self.proband.sex)
            event = event._replace(type="DUP" if gained else "DEL")
        return event._replace(copy_number=call.copy_number)

    def _keep(self, gene: str, variant: Variant, *, common: bool) -> None:
        if common:
            self.common[gene] += 1
            if self.carried < FIRST_IN_FULL and len(self.examples[gene]) < EXAMPLES_KEPT:
                self.examples[gene].append(variant)
            return
        kept = self.kept[gene]
        kept.append(variant)
        if len(kept) > NON_CODING_KEPT:
            if len(quiet := [one for one in kept if _is_quiet(one)]) > NON_CODING_KEPT:
                kept.remove(max(quiet, key=_order))
                self.non_coding[gene] += 1
            elif len(kept) > CODING_KEPT:
                kept.remove(max(kept, key=_order))
                self.unassessed.crowded.add(gene)

    def finish(self, sexes: Mapping[str, str], chromosomes: set[str]) -> PatientVariants:
        """`sexes` has the sex that each sample's genotypes show, if any. The file has `chromosomes`."""
        proband, sites = self.proband, self.sites
        sex = sexes.get(proband.sample) or proband.sex
        wrong = contradicted_relatives(proband.relatives, self.patterns, sexes)
        places = [place for place, relative in enumerate(proband.relatives) if relative.sample not in wrong]
        relatives = tuple(proband.relatives[place] for place in places)
        ledger = [*proband.ledger, *wrong.values()]
        if proband.sex and sex != proband.sex:
            why = f"stated as {proband.sex}, but the genotypes on X are those of a {sex}, and were read so"
            ledger.append(Entry("family", proband.sample, Fate.SET_ASIDE, "", f"{why}. Check the sample"))
        unfilled = self.carried >= FEWEST_TO_EXPECT_FREQUENCY and not self.met_frequency
        frequency_fields = () if unfilled else sites.frequency_fields
        if wrong or unfilled or sex != proband.sex:
            for variants in (*self.kept.values(), *self.examples.values()):
                variants[:] = [_revised(one, sex, places, relatives, unfilled) for one in variants]
        genes = tuple(
            GeneVariants(
                sites.gene_name(gene),
                tuple(sorted(self.kept[gene], key=_order)) if gene in self.kept else (),
                self.common.get(gene, 0),
                self.non_coding.get(gene, 0),
                tuple(self.examples.get(gene, ())),
            )
            for gene in sorted(self.kept.keys() | self.common.keys())
        )
        ledger += absent_chromosomes(chromosomes, len(genes))
        ledger += self.unassessed.entries(genes, bool(frequency_fields))
        counts = (self.carried, self.rare * (not unfilled), self.rare_homozygous * (not unfilled))
        return PatientVariants(
            proband.sample,
            genes,
            sex,
            relatives,
            *counts,
            frequency_fields,
            sites.score_fields,
            tuple(ledger),
        )


def _call(site: Site, column: int | None, sex: str, number: int, allele: Allele) -> Call:
    if column is None:
        return Call(1)
    return read_call(site.keys, site.samples[column], number, allele.event, _usual_copies(site.region, sex))


def _usual_copies(region: Region, sex: str) -> int:
    return 1 if sex == "male" and region in (Region.X, Region.Y) else 2


def _parent_places(relatives: Sequence[Relative]) -> tuple[int, int]:
    """Return the father's and the mother's place, or -1."""
    places = {relative.relation: place for place, relative in enumerate(relatives)}
    return places.get("father", -1), places.get("mother", -1)


def _inheritance(
    region: Region,
    sex: str,
    called: Zygosity,
    fraction: float | None,
    copies: tuple[int | None, ...],
    parents: tuple[int, int],
) -> tuple[Zygosity, Origin]:
    zygosity, copies = zygosity_in(region, sex, called, fraction), (*copies, None)
    return zygosity, origin_of(region, sex, zygosity, copies[parents[0]], copies[parents[1]])


def _revised(
    variant: Variant, sex: str, places: list[int], relatives: Sequence[Relative], unfilled: bool
) -> Variant:
    """Read a variant again, once the whole file has shown the patient's sex and true relatives."""
    copies, called = tuple(variant.relatives[place] for place in places), variant.zygosity
    if (variant.region, sex, called) == (Region.X, "female", Zygosity.HEMIZYGOUS):
        called = Zygosity.HOMOZYGOUS
    if variant.region == Region.MITOCHONDRION:
        called = Zygosity.HETEROZYGOUS if called == Zygosity.HETEROPLASMIC else called
    zygosity, origin = _inheritance(
        variant.region, sex, called, variant.allele_fraction, copies, _parent_places(relatives)
    )
    frequency = None if unfilled else variant.frequency
    return variant._replace(zygosity=zygosity, origin=origin, relatives=copies, frequency=frequency)


def _is_quiet(variant: Variant) -> bool:
    """Tell whether nothing speaks for a variant outside the coding sequence."""
    return (
        variant.effect in NON_CODING
        and variant.clinvar not in PATHOGENIC
        and (variant.spliceai or 0) < SPLICING
        and not variant.event
    )


def _order(variant: Variant) -> tuple[bool, int, bool, bool, float]:
    """Sort what is likeliest to matter first."""
    single = variant.zygosity == Zygosity.HETEROZYGOUS
    return (
        bool(variant.filter),
        SEVERITY[variant.effect],
        variant.origin != Origin.DE_NOVO,
        single,
        variant.frequency or 0,
    )
