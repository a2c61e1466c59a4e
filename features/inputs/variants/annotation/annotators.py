"""The annotators' dialects: which genes an allele touches, and how."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ranker.features.inputs.variants.annotation.consequences import SILENT, effect_of, transcript_effect
from ranker.features.inputs.variants.annotation.measures import PATHOGENIC, MeasureFields, Measures
from ranker.features.inputs.variants.variant import COMMON, RARE, Effect
from ranker.features.support import limits

ANNOVAR_KEY = re.compile(r"Gene([._](?:refGene|ensGene|knownGene|wgEncodeGencode|gencode)\w*)", re.IGNORECASE)
# SnpEff's standard, which some tools write without describing it.
ANN_LAYOUT = (
    "Allele|Annotation|Impact|Gene_Name|Gene_ID|Feature_Type|Feature_ID|Transcript_BioType|Rank|HGVS.c|HGVS.p"
)
SYMBOLIC_ALLELES = {"DEL": "deletion", "DUP": "duplication", "INS": "insertion", "INV": "inversion"}


class VariantAnnotation(NamedTuple):
    symbol: str  # or its id, for a gene without one
    id: str
    effect: Effect
    consequence: str = ""
    transcript: str = ""
    hgvs_c: str = ""
    hgvs_p: str = ""
    measures: Measures = Measures()

    @property
    def is_common(self) -> bool:
        """Tell whether it is too common to weigh. Some recessive coding alleles are above 1%."""
        limit = RARE if self.effect in SILENT else COMMON
        return (self.measures.frequency or 0) > limit and self.measures.clinvar not in PATHOGENIC


class Transcripts:
    """An INFO field with an entry for each transcript, as VEP, SnpEff, bcftools csq and Nirvana write."""

    def __init__(self, key: str, description: str) -> None:
        layout = re.split(r"Format: ?|annotations: ?", description)[-1].partition('"')[0]
        layout = ANN_LAYOUT if key == "ANN" and "|" not in layout else layout.partition("' or")[0]
        names = [name.strip(" '[]*)") for name in re.split(r"[|(]", layout)]
        limits.refuse_over(limits.FIELDS, len(names), f"Fields in a VCF's {key[:40]}", "Keep fewer.")
        places = {name.lower(): place for place, name in reversed(list(enumerate(names)))}

        def place(*names: str) -> int:
            """An absent field is the blank one that `entries` adds at the end."""
            return next((places[name] for name in names if name in places), -1)

        self.key, self.width = key, len(names)
        self.bracketed = names[0] == "Effect"
        self.symbol, self.id = place("symbol", "gene_name", "hgnc"), place("gene", "gene_id")
        if key == "BCSQ" or "bcftools" in description.lower():  # `gene` is a symbol to it, and an id to VEP
            self.symbol, self.id = self.id, -1
        self.hgnc, self.consequence = place("hgnc_id"), place("consequence", "annotation", "effect")
        self.allele, self.dna_change = place("allele"), place("dna_change")
        self.allele_number = place("allele_num", "genotypenum", "genotype_number", "genotypeindex")
        self.transcript = place("feature", "feature_id", "transcript", "transcript_id", "transcriptid")
        self.biotype = place("biotype", "transcript_biotype", "gene_biotype")
        self.mane, self.canonical = place("mane_select", "mane"), place("canonical")
        self.hgvs_c, self.hgvs_p = place("hgvsc", "hgvs.c"), place("hgvsp", "hgvs.p", "amino_acid_change")
        self.fields = MeasureFields({name: place for place, name in enumerate(names)}, af_is_population=True)
        # SnpEff's LOF and NMD fields only repeat some of the genes, as ClinVar's GENEINFO does.
        self.names_genes = len(names) > 1 and max(self.symbol, self.id, self.hgnc) >= 0
        self.names_genes &= key not in ("LOF", "NMD", "GENEINFO")

    def entries(self, text: str) -> list[list[str]]:
        if self.bracketed:
            text = re.sub(r"(^|,)([^(,|]*)\(", r"\1\2|", re.sub(r"\)(,|$)", r"\1", text))
        entries = [entry.split("|") for entry in text.split(",")]
        for entry in entries:
            entry += [""] * max(1, self.width + 1 - len(entry))
        return entries

    def gene(self, entry: Sequence[str]) -> str:
        return entry[self.symbol] or self.gene_id(entry)

    def gene_id(self, entry: Sequence[str]) -> str:
        if hgnc := entry[self.hgnc]:
            return hgnc if hgnc.startswith("HGNC:") else f"HGNC:{hgnc}"
        id = entry[self.id]
        return id if not entry[self.symbol] or id.startswith("ENSG") or id.isdigit() else ""

    def annotations(
        self, text: str, ref: str, alts: Sequence[str], allele: int
    ) -> Iterator[VariantAnnotation]:
        """Yield each gene's worst consequence. `allele` counts from 1, as in a genotype."""
        best: dict[str, tuple[tuple[bool, int, Effect], bool, bool, list[str]]] = {}
        entries = self._of_allele(self.entries(text), ref, alts, allele)
        for entry in entries:
            gene = self.gene(entry)
            if gene and (effect := transcript_effect(entry[self.consequence], entry[self.biotype])):
                key = (effect, not entry[self.mane], not entry[self.canonical])
                if gene not in best or key < best[gene][:3]:
                    best[gene] = (*key, entry)
        for gene, ((_, _, worst), _, _, entry) in best.items():
            measures = self.fields.read(entry)
            if worst == Effect.MISSENSE and measures.revel is measures.alphamissense is None:
                measures = self._scored_elsewhere(measures, entry, entries)
            details = (
                worst,
                entry[self.consequence],
                entry[self.transcript],
                entry[self.hgvs_c].rpartition(":")[2],
                entry[self.hgvs_p].rpartition(":")[2].replace("%3D", "="),
                measures,
            )
            if "&" in gene:  # a structural variant across several genes
                yield from (VariantAnnotation(symbol, "", *details) for symbol in gene.split("&") if symbol)
            else:
                yield VariantAnnotation(gene, self.gene_id(entry), *details)

    def _scored_elsewhere(self, measures: Measures, chosen: list[str], entries: list[list[str]]) -> Measures:
        """The missense predictors score only some of a gene's transcripts."""
        places = self.fields.scores[0][0] + self.fields.scores[1][0]
        for entry in entries:
            if entry[self.symbol] == chosen[self.symbol] and any(entry[place] for place in places):
                measures = measures.filled_from(self.fields.read(entry))
        return measures

    def _of_allele(
        self, entries: list[list[str]], ref: str, alts: Sequence[str], allele: int
    ) -> list[list[str]]:
        if len(alts) > 1 and self.allele_number >= 0:
            return [entry for entry in entries if entry[self.allele_number] in (str(allele), "")]
        if len(alts) > 1 and self.dna_change >= 0:
            others = tuple(f"{ref}>{alt}" for alt in alts if alt != alts[allele - 1])
            return [entry for entry in entries if not entry[self.dna_change].endswith(others)]
        # A site that was split after it was annotated keeps the entries of all its alleles.
        written = {entry[self.allele] for entry in entries}
        if self.allele < 0 or len(alts) == len(written) == 1:
            return entries
        names = max(_spellings(ref, alts), key=lambda names: len(written.intersection(names)))
        mine = [entry for entry in entries if entry[self.allele] == names[allele - 1]]
        return mine or [entry for entry in entries if entry[self.allele] not in names]


def _spellings(ref: str, alts: Sequence[str]) -> Iterator[list[str]]:
    """Yield the ways in which annotators name a site's alleles: VEP's, as written, and VEP's minimal."""
    bases = [alt for alt in alts if alt.isalpha()]
    trim = all(alt[0] == ref[:1] for alt in bases) and any(len(alt) != len(ref) for alt in bases)
    yield [(alt[trim:] or "-") if alt in bases else SYMBOLIC_ALLELES.get(alt[1:4], alt) for alt in alts]
    yield list(alts)
    yield [_minimal(ref, alt) if alt in bases else alt.strip("<>") for alt in alts]


def _minimal(ref: str, alt: str) -> str:
    for step in (1, -1):
        ref, alt = ref[::step], alt[::step]
        pairs = enumerate(zip(ref, alt, strict=False))
        shared = next((place for place, (old, new) in pairs if old != new), min(len(ref), len(alt)))
        ref, alt = ref[shared:][::step], alt[shared:][::step]
    return alt or "-"


def info_values(info: str, allele: int, alleles: int) -> defaultdict[str, str]:
    """Return INFO as it bears on one allele. ANNOVAR writes a block of its fields for each."""
    shared, *blocks = info.split("ANNOVAR_DATE=")
    values = defaultdict(str, (item.partition("=")[::2] for item in reversed(shared.split(";"))))
    if alleles > 1:
        for key, value in values.items():
            # A value for each allele, with or without one for the reference.
            if len(each := value.split(",")) in (alleles, alleles + 1):
                values[key] = each[allele - 1 - alleles]
    if blocks:
        values.pop("AF", None)
        block = blocks[min(allele, len(blocks)) - 1]
        values.update(item.partition("=")[::2] for item in block.split(";"))
    return values


def annovar_genes(names: str, regions: str) -> list[str]:
    """ANNOVAR names the neighbours of an intergenic variant, which are left out."""
    if regions and set(re.split(r"[;,]|\\x3b", regions)) == {"intergenic"}:
        return []
    parts = re.split(r"[;,]|\\x3b|\\x2c", re.sub(r"\([^()]*\)", "", names))
    return [part.strip() for part in parts if part.strip() not in ("", ".", "NA", "NONE", "UNKNOWN")]


def annovar_annotations(values: defaultdict[str, str], table: str) -> Iterator[VariantAnnotation]:
    """Read the fields of one of ANNOVAR's gene tables, such as ".refGene"."""
    regions = values[f"Func{table}"].replace("\\x3b", ";")
    exonic = values[f"ExonicFunc{table}"].strip(".")
    # "exonic;splicing" is a coding base near the exon's edge, not the canonical site.
    consequence = exonic or regions.replace("exonic;splicing", "exonic")
    changes = re.split(r"[,;]|\\x3b|\\x2c", f"{values[f'AAChange{table}']},{values[f'GeneDetail{table}']}")
    genes = annovar_genes(values[f"Gene{table}"], regions)
    for gene in genes:
        own = (change for change in changes if ":c." in change and (len(genes) == 1 or f"{gene}:" in change))
        parts = next(own, "").removeprefix(f"{gene}:").split(":")
        c, p = [next((part for part in parts if part.startswith(kind)), "") for kind in ("c.", "p.")]
        yield VariantAnnotation(
            gene, "", effect_of(consequence) or Effect.UNKNOWN, consequence, parts[0], c, p
        )
