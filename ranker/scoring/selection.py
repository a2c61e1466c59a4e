"""Which genes a case ranks, and what its files say of each."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum

import numpy as np

from ranker.features.inputs.case import Case
from ranker.features.inputs.gene_names import GeneList, some_of
from ranker.features.inputs.variants.variant import GeneVariants, PatientVariants
from ranker.features.support.errors import InputError
from ranker.features.vocabulary.candidates import Candidates
from ranker.features.vocabulary.genes import Genes
from ranker.features.vocabulary.ledger import Entry, Fate, summarise
from ranker.scoring.joining import merged

RATINGS = ("red", "amber", "", "green")  # of a gene that several lists hold, the last of these stands

Resolve = Callable[[tuple[str, ...]], Candidates]


class GeneOrigin(StrEnum):
    """Where the genes come from, which decides what their presence means."""

    GENOME = "genome"
    LIST = "list"  # genes in which the patient has variants, of which nothing more is known
    PANEL = "panel"  # genes chosen for the findings
    VCF = "vcf"


@dataclass(frozen=True)
class Selection:
    origin: GeneOrigin = GeneOrigin.GENOME
    candidates: Candidates | None = None
    ledger: list[Entry] = field(default_factory=list)
    ratings: dict[int, str] = field(default_factory=dict)  # only amber and red
    variants: dict[int, GeneVariants] = field(
        default_factory=dict
    )  # of every gene, whatever the lists choose
    without_variants: tuple[str, ...] = ()  # listed genes that the VCF does not name


def select_genes(case: Case, genes: Genes, resolve: Resolve) -> Selection:
    """Join the case's lists. With a VCF, they choose among its genes."""
    lists = (*case.gene_lists, *([] if case.candidates is None else [GeneList(case.candidates)]))
    listed = _joined(lists, genes, resolve) if lists else None
    if case.variants is None:
        return listed or Selection()
    carried = _carried(case.variants, resolve)
    return _in_both(carried, listed, genes) if listed else carried


def _joined(lists: Sequence[GeneList], genes: Genes, resolve: Resolve) -> Selection:
    names = lists[0].names if len(lists) == 1 else tuple(name for each in lists for name in each.names)
    candidates = resolve(names)
    skipped = [
        Entry("field", each.file or "gene list", Fate.SET_ASIDE, reason=sentence.rstrip("."))
        for each in lists
        for sentence in each.skipped
    ]
    if not any(each.panel for each in lists):
        return Selection(GeneOrigin.LIST, candidates, candidates.ledger(genes) + skipped)
    genes_of = candidates.genes_by_name()
    ratings: dict[int, str] = {}
    stated = [pair for each in lists for pair in [row[:2] for row in each.panel] or _unrated(each.names)]
    for name, rating in sorted(stated, key=lambda pair: RATINGS.index(pair[1])):
        ratings |= dict.fromkeys(genes_of[name.strip()], rating)
    doubtful = {gene: rating for gene, rating in ratings.items() if rating in RATINGS[:2]}
    return Selection(GeneOrigin.PANEL, candidates, candidates.ledger(genes) + skipped, doubtful)


def _unrated(names: Iterable[str]) -> list[tuple[str, str]]:
    return [(name, "") for name in names]


def _carried(patient: PatientVariants, resolve: Resolve) -> Selection:
    if not patient.genes:
        raise InputError(
            f"The VCF has no variant of this patient in a gene. {summarise(patient.ledger)}".strip()
        )
    candidates = resolve(patient.names)
    genes_of = candidates.genes_by_name()
    variants: dict[int, GeneVariants] = {}
    for named in patient.genes:
        for gene in genes_of[named.name.strip()]:
            variants[gene] = merged(variants[gene], named) if gene in variants else named
    # The user did not type these names, so only those that changed are worth an entry.
    changed = [entry for entry in candidates.changed if entry.fate is not Fate.SET_ASIDE]
    return Selection(GeneOrigin.VCF, candidates, [*patient.ledger, *changed], variants=variants)


def _in_both(carried: Selection, listed: Selection, genes: Genes) -> Selection:
    assert carried.candidates and listed.candidates
    own, wanted = carried.candidates, listed.candidates
    kept = np.isin(own.genes, wanted.genes)
    symbols = set(genes.symbols.take(own.genes[kept]))
    ledger = [entry for entry in carried.ledger if entry.kind != "gene" or entry.resolved in symbols]
    if not symbols:
        raise InputError(f"No gene of the lists has a variant in the VCF. {summarise(ledger)}".strip())
    ledger += [entry for entry in listed.ledger if entry.fate is not Fate.USED]
    without_variants = tuple(genes.symbols.take(np.setdiff1d(wanted.genes, own.genes)))
    left_out = {
        "genes of the VCF that no list holds": genes.symbols.take(own.genes[~kept])
        + [entry.given for entry in own.unresolved],
        "listed genes with no variant in the VCF": without_variants,
    }
    ledger += [
        Entry("field", what, Fate.SET_ASIDE, reason=f"{len(names):,} ({some_of(names)})")
        for what, names in left_out.items()
        if names
    ]
    given = [name for name, is_kept in zip(own.given, kept.tolist(), strict=True) if is_kept]
    candidates = replace(own, genes=own.genes[kept], given=given, changed=wanted.unresolved)
    return replace(
        carried,
        candidates=candidates,
        ledger=ledger,
        ratings=listed.ratings,
        without_variants=without_variants,
    )
