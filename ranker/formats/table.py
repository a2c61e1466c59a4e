"""Results for a person at a terminal."""

import textwrap
from collections.abc import Iterable, Iterator

from ranker.explanations.wording import as_text, counted, percent
from ranker.features.inputs.gene_names import some_of
from ranker.features.support.text_table import aligned
from ranker.features.support.typed_text import visible
from ranker.features.vocabulary.ledger import Fate
from ranker.features.vocabulary.ontology import Ontology
from ranker.formats.remarks import genotype_words, no_fit_words, not_assessed_words, unused_finding_words
from ranker.result import Result, Stamp
from ranker.scoring.rows import RankedGene, Standing
from ranker.scoring.selection import GeneOrigin

WIDTH = 110
NAME_WIDTH = 56
LONG_LIST = 20  # rows, past which the shortlist comes before them
LONGEST_CHANGE = 100  # characters; bcftools spells out the whole of a shifted protein
MOST_VARIANTS = 3  # of one gene


def result_table(result: Result, ontology: Ontology) -> str:
    parts = [no_fit_words(result), _heading(result, ontology)]
    if result.diseases is None:
        parts += [_shortlist(result), _genes(result), _footing(result)]
    else:
        parts.append(_diseases(result))
    parts.append(_listing("Not assessed", map(not_assessed_words, result.not_assessed)))
    parts.append(_listing("In the note, but not used", map(unused_finding_words, result.unused_findings)))
    if result.explanation:
        parts.append(as_text(result.explanation).rstrip())
    return "\n\n".join(filter(None, parts)) + "\n"


def stamp_line(stamp: Stamp) -> str:
    return f"ranker {stamp.version}, model {visible(stamp.model)} ({stamp.model_id}), HPO {stamp.hpo_release}"


def _heading(result: Result, ontology: Ontology) -> str:
    genes = {
        GeneOrigin.GENOME: f"all {result.genes_ranked:,} genes",
        GeneOrigin.LIST: counted(result.genes_ranked, "candidate gene"),
        GeneOrigin.PANEL: counted(result.genes_ranked, "panel gene"),
        GeneOrigin.VCF: f"{counted(result.genes_ranked, 'gene')} with variants",
    }[result.origin]
    if result.diseases is not None:
        genes = "all diseases" if result.origin is GeneOrigin.GENOME else f"the diseases of {genes}"
    lines = [f"Case {visible(result.case)}: {genes}, ranked by {result.method}"]
    used = [entry for entry in result.ledger if entry.fate in (Fate.USED, Fate.REMAPPED)]
    for kind in ("observed", "excluded"):
        terms = (ontology.term(entry.resolved) for entry in used if entry.kind == kind)
        if labels := [ontology.labels[term] for term in terms if term is not None]:
            lines.append(_wrapped(f"{kind.title()}: {'; '.join(labels)}"))
    if suspected := [entry.given for entry in used if entry.kind == "diagnosis"]:
        lines.append(_wrapped(f"Suspected: {'; '.join(dict.fromkeys(suspected))}"))
    if result.origin is GeneOrigin.VCF:
        lines.append(_wrapped(f"Genotypes: {genotype_words(result.basis)}"))
    return "\n".join(lines)


def _shortlist(result: Result) -> str:
    shortlist = [f"{row.gene} ({percent(row.probability or 0)})" for row in result.genes if row.shortlisted]
    if sum(row.rank is not None for row in result.genes) <= LONG_LIST or result.origin is GeneOrigin.GENOME:
        return ""
    return _wrapped(f"Shortlist: {', '.join(shortlist)}") if shortlist else ""


def _genes(result: Result) -> str:
    """Leave out the columns that say nothing. TSV and JSON have every subscore."""
    of_vcf = result.origin is GeneOrigin.VCF
    genes = [row for row in result.genes if not (row.same_event_as or (of_vcf and row.rank is None))]
    last = "Genotype" if of_vcf else "Note"
    header = ("Rank", "Gene", "Score", "Probability", "", "Best-fitting disease", "Inheritance", last)
    rows = [(*_gene_cells(row), visible(row.genotype) if of_vcf else _notes(row)) for row in genes]
    shown = [place for place in range(len(header)) if any(row[place] for row in rows)]
    sides = "".join("><>><<<<"[place] for place in shown)
    table = aligned([[row[place] for place in shown] for row in (header, *rows)], sides or "<")
    if not of_vcf:
        return table
    heading, *lines = table.split("\n")
    below = ("".join(f"\n{' ' * 8}{visible(line)}" for line in _details(row, result)) for row in genes)
    return "\n".join([heading, *map(str.__add__, lines, below)])


def _gene_cells(row: RankedGene) -> Iterator[str]:
    yield str(row.rank or "")
    yield row.gene or _short(row.given)
    yield "" if row.score is None else f"{row.score:.3f}"
    yield "" if row.probability is None else percent(row.probability)
    yield "*" if row.shortlisted else ""
    yield f"{_short(row.disease_name)} ({row.disease})" if row.disease else ""
    yield row.inheritance


def _notes(row: RankedGene) -> str:
    standing = [] if row.standing == Standing.RANKED else [row.standing.value]
    given = [f"given as {_short(row.given)}"] if row.gene and row.given != row.gene else []
    return "; ".join([*standing, *row.labels, *given])


def _details(row: RankedGene, result: Result) -> Iterator[str]:
    for variant in row.variants[:MOST_VARIANTS]:
        is_long = len(variant.hgvs) > LONGEST_CHANGE
        yield str(variant._replace(hgvs=f"{variant.hgvs[:LONGEST_CHANGE]}…") if is_long else variant)
    if row.variants[MOST_VARIANTS:]:
        yield f"and {counted(len(row.variants) - MOST_VARIANTS, 'more variant')}"
    if row.variants and row.variants[0].event:
        others = [
            f"{other.gene} (rank {other.rank})" for other in result.genes if other.same_event_as == row.gene
        ]
        yield from [f"The same event is in {some_of(others)}"] if others else []
    if notes := _notes(row):
        yield f"Note: {notes}"


def _footing(result: Result) -> str:
    sentences = []
    if result.origin is GeneOrigin.VCF:
        unknown = [row.given for row in result.genes if row.rank is None]
        if rest := result.genes_ranked - len(result.genes) + len(unknown):
            sentences.append(
                f"{counted(rest, 'more gene')} ranked lower. --top 0 shows each, with its reason."
            )
        if outside := result.basis.genes_outside_lists:
            sentences.append(f"The lists leave out {counted(outside, 'gene')} with variants.")
        if unknown:
            sentences.append(f"Not ranked, as no one gene has the name: {some_of(unknown)}.")
    if result.none_of_these is not None and not result.no_candidate_fits:
        sentences.append(
            f"* On the shortlist. Probability that none is the cause: {percent(result.none_of_these)}."
        )
    return "\n".join(map(_wrapped, sentences))


def _listing(title: str, items: Iterable[str]) -> str:
    lines = [f"  {_wrapped(item)}" for item in items]
    return "\n".join([title, *lines]) if lines else ""


def _wrapped(text: str) -> str:
    return textwrap.fill(visible(text), WIDTH, subsequent_indent=" " * 10)


def _diseases(result: Result) -> str:
    rows = [
        (str(row.rank), row.id, f"{row.score:.3f}", _short(row.name), _short(", ".join(row.genes)))
        for row in result.diseases or ()
    ]
    return aligned([("Rank", "Disease", "Score", "Name", "Genes"), *rows], "><><<")


def _short(text: str) -> str:
    return visible(text if len(text) <= NAME_WIDTH else f"{text[: NAME_WIDTH - 3]}...")
