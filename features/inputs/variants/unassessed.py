"""Name the calls that could not be assessed and might have mattered, and count the others."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from ranker.features.inputs.gene_names import some_of
from ranker.features.inputs.variants.annotation.consequences import SEVERITY
from ranker.features.inputs.variants.annotation.measures import PATHOGENIC
from ranker.features.inputs.variants.annotation.sites import Allele, Site
from ranker.features.inputs.variants.variant import RARE, Effect, GeneVariants, Region
from ranker.features.vocabulary.ledger import Entry, Fate

NAMED = 15  # calls for each reason. The genes of the rest are listed together
NO_CALL, NO_GENE, FAILED = (
    "the patient has no call",
    "the file names no gene for it",
    "the call failed a filter",
)
CHROMOSOMES = (*map(str, range(1, 23)), "X")
# Set by hand. Each chromosome has about 1% of the genes or more. Where ten are expected, none is no chance.
LEAST_SHARE, FEWEST_EXPECTED = 0.01, 10


class Unassessed:
    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()
        # For each reason, the worst call in each gene, after a key that sorts them.
        self.worst: defaultdict[str, dict[str, tuple[tuple[int, float], Entry]]] = defaultdict(dict)
        self.crowded: set[str] = set()  # genes with more variants than are kept

    def add(self, why: str, site: Site, allele: Allele, filters: str = "") -> None:
        gene, hgvs, size = "", "", (allele.event and allele.event.size) or 0
        severity, frequency = 0, 0.0
        if allele.annotations:
            worst = min(allele.annotations, key=lambda one: SEVERITY[one.effect])
            gene, hgvs, frequency = worst.symbol, worst.hgvs_c[:40], worst.measures.frequency or 0
            severity = 0 if worst.measures.clinvar in PATHOGENIC else SEVERITY[worst.effect]
            if all(one.is_common for one in allele.annotations):
                return  # harmless, whatever the call
        self.counts[why] += 1
        harmless = severity >= SEVERITY[Effect.SYNONYMOUS] or (severity and frequency > RARE)
        if harmless or not (gene or allele.event or allele.repeat):
            return
        place = f"{site.chromosome}:{site.position} {site.ref[:12]}>{allele.alt[:20]}"
        key, known = (severity, frequency - size), self.worst[why].get(gene or place)
        if not known or key < known[0]:
            given = " ".join(filter(None, (gene, hgvs, place, f"({size:,} bases)" * bool(size))))
            reason = f"not assessed, as {why}" + (
                f" ({filters[:60]}), so it counts for little" if filters else ""
            )
            self.worst[why][gene or place] = key, Entry("variant", given, Fate.SET_ASIDE, gene, reason)

    def entries(self, genes: Sequence[GeneVariants], has_frequency: bool) -> Iterator[Entry]:
        if not has_frequency:
            yield _entry(
                "population frequency",
                "the file gives none, so no variant counts as rare. Annotate it with gnomAD's frequencies",
            )
        for why in (FAILED, NO_CALL, NO_GENE):
            ranked = sorted(self.worst[why].items(), key=lambda item: item[1][0])
            yield from (entry for _, (_, entry) in ranked[:NAMED])
            if others := [name for name, _ in ranked[NAMED:]]:
                yield _entry(some_of(others, 2000), f"{len(others):,} more places not assessed, as {why}")
            if rest := self.counts[why] - len(ranked):
                given = f"{rest:,} {'more ' * bool(ranked)}variant{'s' * (rest > 1)}"
                yield _entry(given, f"not assessed, as {why}")
        if self.crowded:
            yield _entry(", ".join(sorted(self.crowded)), "too many variants; only the worst were assessed")
        carried = [(gene.name.partition("=")[0], one) for gene in genes for one in gene.variants]
        if ungraded := [name for name, one in carried if one.repeat and not one.repeat.status]:
            why = (
                "the file does not say which lengths of these repeats are normal. Check them, or run Stranger"
            )
            yield _entry(", ".join(dict.fromkeys(ungraded)), why)
        mitochondrial = [
            name for name, one in carried if one.region == Region.MITOCHONDRION and one.frequency is None
        ]
        if has_frequency and mitochondrial:
            why = "the file has no mitochondrial frequencies, so these genes' variants do not count as rare"
            yield _entry(", ".join(dict.fromkeys(mitochondrial)), why)


def absent_chromosomes(met: set[str], genes: int) -> Iterator[Entry]:
    """A file whose writer stopped at the end of a line looks whole, but lacks its last chromosomes."""
    absent = [name for name in CHROMOSOMES if name not in met and not (name == "X" and "23" in met)]
    if genes * len(absent) * LEAST_SHARE >= FEWEST_EXPECTED:
        why = "not assessed, as the file has no record there. Check that it was not cut short"
        yield _entry(f"chromosome{'s' * (len(absent) > 1)} {', '.join(absent)}", why)


def _entry(given: str, reason: str) -> Entry:
    return Entry("variant", given, Fate.SET_ASIDE, reason=reason)
