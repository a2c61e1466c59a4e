"""Tie what the curators say to HPO's and G2P's diseases, which have other ids and are cut differently."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ranker.features.posterior.links import stated_modes
from ranker.features.sources.curations import UNSTATED, Curation, Mechanism, Mode, Statement, Validity
from ranker.features.sources.profiles import Link, Profiles
from ranker.features.sources.source import pooled
from ranker.features.vocabulary.genes import Genes
from ranker.features.vocabulary.ontology import Ontology

CHROMOSOMAL = re.compile(
    r"micro(deletion|duplication|triplication)|\b(\d\d?|x|y)[pq][\d.pq-]*\b.*\b(deletion|duplication)"
    r"|contiguous gene|monosomy|trisomy|(deletion|duplication).*\b(\d\d?|x|y)[pq]"
    # These do not say so in their names.
    r"|^williams(-beuren)? syndrome|^prader-willi syndrome|smith-magenis|miller-dieker|potocki|^wagr|lubs"
    r"|charcot-marie-tooth disease\W+(demyelinating, )?type 1a$|pressure palsies",
    re.IGNORECASE,
)
# Set by hand: a disease is a region's if so many of its genes, and this share of them, lie on one autosome.
FEWEST_TOGETHER, SHARE_TOGETHER = 5, 0.75
BYSTANDERS = {"COMT"}  # HPO gives it a dominant disease of its own, which is only a risk of panic disorder
FILLERS = {"syndrome", "disease", "disorder", "type", "autosomal", "dominant", "recessive", "familial"}
FILLERS |= {"with", "and", "or", "of", "to", "due", "related", "inherited", "hereditary"}


class GeneDisease(NamedTuple):
    """A disease with findings, as one of its genes has it."""

    id: str
    name: str
    modes: int
    genes: int  # how many it has


def described_by_gene(
    sources: Iterable[Profiles], ontology: Ontology, genes: Genes
) -> dict[int, list[GeneDisease]]:
    """Return each gene's diseases, by its HGNC number."""
    described = defaultdict(list)
    for profiles in sources:
        modes = stated_modes(pooled(profiles, ontology, curated=True)[2], ontology).tolist()
        for row, (id, name) in enumerate(zip(profiles.ids, profiles.names, strict=True)):
            for hgnc in genes.hgnc[profiles.genes[row]].tolist():
                described[hgnc].append(GeneDisease(id, name, modes[row], len(profiles.genes[row])))
    return described


def tied(
    statements: Iterable[Statement], described: dict[int, list[GeneDisease]], mondo: dict[str, str]
) -> Iterator[Curation]:
    """Apply a statement to the gene's disease of its id or name. The surest of one month comes last.

    A disease that no statement names takes the mechanism, but not the validity, of those of its mode:
    curators lump a gene's diseases of one mechanism together.
    """
    by_gene = defaultdict(list)
    for statement in statements:
        by_gene[statement.hgnc].append(statement)
    for hgnc, own in by_gene.items():
        for disease in described.get(hgnc, ()):
            of_its_mode = [s for s in own if not (s.modes and disease.modes) or s.modes & disease.modes]
            same = [
                s
                for s in of_its_mode
                if mondo.get(disease.id, disease.id) in {mondo.get(i, i) for i in s.ids}
            ]
            named = same or [s for s in of_its_mode if set() < _words(s.name) <= _words(disease.name)]
            for statement in sorted(named, key=lambda s: -s.validity):
                yield Curation(hgnc, disease.id, *statement[3:])
            for statement in () if named else of_its_mode:
                # Wrongly ruling out truncating variants would cost a diagnosis, so that takes a likeness.
                is_safe = statement.mechanism & Mechanism.LOSS_OF_FUNCTION or _words(statement.name) & _words(
                    disease.name
                )
                if is_safe and statement.mechanism and statement.validity != Validity.DISPUTED:
                    yield Curation(hgnc, disease.id, UNSTATED, 0, statement.mechanism, statement.month)


def regions(
    annotations: Profiles, described: dict[int, list[GeneDisease]], genes: Genes, autosomes: dict[int, str]
) -> Iterator[Curation]:
    """Mark the deletion and duplication syndromes, and the genes that merely lie in them.

    A gene that causes a dominant disease on its own may well be what the syndrome's findings come from.
    """
    single_allele = Mode.DOMINANT | Mode.X_DOMINANT | Mode.X_RECESSIVE
    bystanders = {genes.hgnc[gene] for symbol in BYSTANDERS if (gene := genes.find(symbol)) is not None}
    for row, (id, name) in enumerate(zip(annotations.ids, annotations.names, strict=True)):
        own = genes.hgnc[annotations.genes[row][annotations.genes.weights_of(row) == Link.CAUSAL]].tolist()
        together = max(Counter(filter(None, map(autosomes.get, own))).values(), default=0)
        if CHROMOSOMAL.search(name) or together >= max(FEWEST_TOGETHER, SHARE_TOGETHER * len(own)):
            for hgnc in own:
                alone = any(
                    disease.genes == 1 and disease.modes & single_allele for disease in described[hgnc]
                )
                drives = len(own) == 1 or (alone and hgnc not in bystanders)
                yield Curation(hgnc, id, UNSTATED if drives else Validity.REGION, 0, Mechanism.COPY_NUMBER)


def susceptibilities(
    links: dict[str, dict[int, Link]], described: dict[int, list[GeneDisease]], genes: Genes
) -> Iterator[Curation]:
    """Mark the links that HPO calls polygenic. It does not say so of Orphanet's, so a gene's other links
    count as such where OMIM knows it as a risk factor alone, and so do all of an HLA gene."""
    in_omim = defaultdict[int, dict[str, Link]](dict)
    for id, own in links.items():
        for gene, link in own.items() if id.startswith("OMIM:") else ():
            in_omim[int(genes.hgnc[gene])][id] = link
    hla = {
        int(hgnc) for hgnc, symbol in zip(genes.hgnc, genes.symbols, strict=True) if symbol.startswith("HLA-")
    }
    for hgnc, diseases in described.items():
        only_risk = hgnc in hla or set(in_omim[hgnc].values()) == {Link.SUSCEPTIBILITY}
        for disease in diseases:
            if in_omim[hgnc].get(disease.id) == Link.SUSCEPTIBILITY or (
                only_risk and not disease.id.startswith("G2P")
            ):
                yield Curation(hgnc, disease.id, Validity.SUSCEPTIBILITY)


def _words(name: str) -> set[str]:
    return set(re.findall(r"[a-z]{2,}|\d+", name.lower())) - FILLERS
