"""Read the data folder into a library."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from ranker.features.inputs.case import BrokenCase, Case, Patient
from ranker.features.inputs.cases.files import read_cases
from ranker.features.knowledge.library import Edition, Library
from ranker.features.notes import Extractor, Status
from ranker.features.sources.biology import Biology
from ranker.features.sources.solved_cases import SolvedCase, solve
from ranker.features.sources.source import ASSERTIONS, G2P, HPOA, LITERATURE, PROBANDS
from ranker.features.support.arrays import Rows
from ranker.features.support.errors import InputError
from ranker.features.vocabulary.dates import UNDATED, month_number
from ranker.features.vocabulary.genes import Genes
from ranker.features.vocabulary.ledger import Entry
from ranker.features.vocabulary.ontology import Ontology
from ranker.scoring.patient import read_patient
from ranker.training.data import DataFolder, ImportedFile, Kind
from ranker.training.data.kinds import GRAPH, PUBLIC_CASES
from ranker.training.data.publishers.assertions import read_assertions
from ranker.training.data.publishers.clingen import proband_profiles
from ranker.training.data.publishers.g2p import read_g2p
from ranker.training.data.publishers.mondo import read_mondo_names
from ranker.training.data.read_curations import read_curations
from ranker.training.data.read_literature import imported_literature
from ranker.training.data.reading import Reader, Vocabulary

GNOMAD_RELEASE = "2019-03"  # of version 2.1.1, whose file does not say
READ_AHEAD = (
    *PUBLIC_CASES,
    *GRAPH,
    Kind.CLINGEN,
    Kind.CLINVAR,
    Kind.GNOMAD,
    Kind.MONDO,
    Kind.RECORD_FREQUENCIES,
)


def read_library(
    data: DataFolder, genes: Genes, *, history: bool = False, reader: Reader | None = None
) -> Library:
    """Read the imported HPO. Only a time split needs the `history` of older releases."""
    reader = reader or Reader()
    vocabulary = Vocabulary(reader.content(data.files(Kind.HPO_ONTOLOGY)[-1]), genes)
    links, files = (
        data.files(kind)[0 if history else -1 :] for kind in (Kind.HPO_GENE_LINKS, Kind.HPO_ANNOTATIONS)
    )
    for reading in reader.read([*links, *files], vocabulary):
        if isinstance(reading, InputError):
            raise reading
    editions = [Edition(_month(f.release), reader.content(f, vocabulary, links)) for f in files]
    return Library(*vocabulary, {HPOA: editions})


def read_additions(
    library: Library,
    data: DataFolder,
    own_cases: Sequence[Path] = (),
    reader: Reader | None = None,
    *,
    with_sentences: bool = True,
) -> Library:
    """Add the other sources to a library of terms, genes and annotations."""
    reader, editions = reader or Reader(), dict(library.editions)
    ontology, genes = vocabulary = Vocabulary(library.ontology, library.genes)
    reader.read([file for kind in READ_AHEAD for file in data.current(kind)], vocabulary)

    def latest(kind: Kind, otherwise: Any) -> Any:
        return reader.content(file, vocabulary) if (file := data.latest(kind)) else otherwise

    editions[G2P] = _g2p_editions(data.files(Kind.G2P), ontology, genes)
    extractor = Extractor.load(ontology)
    editions |= _with_named_findings({source: editions[source] for source in (HPOA, G2P)}, extractor)
    library = replace(library, codes=latest(Kind.ICD10, library.codes))
    published = [
        case for kind in PUBLIC_CASES for f in data.current(kind) for case in reader.content(f, vocabulary)
    ]
    own = solved_in([*(file.path for file in data.current(Kind.LAB_CASES)), *own_cases])
    cases, left_out, warnings = _cases(published, own, library, extractor)
    if files := data.current(Kind.LAB_ASSERTIONS):
        assertions = read_assertions([file.path for file in files], ontology, genes)
        editions[ASSERTIONS] = [Edition(0, assertions.profiles(genes))]
        left_out["assertions that no longer resolve"] = len(assertions.problems)
    if clingen := latest(Kind.CLINGEN, []):
        editions[PROBANDS] = [Edition(0, proband_profiles(clingen, ontology, genes))]
    diseases = editions[HPOA][-1].profiles
    literature = imported_literature(data, reader, vocabulary, diseases, with_sentences=with_sentences)
    if len(literature.profiles):
        editions[LITERATURE] = [Edition(0, literature.profiles)]
    statistics = dict(library.statistics)
    for kind, usual in ((Kind.CLINVAR, ""), (Kind.GNOMAD, GNOMAD_RELEASE)):
        if file := data.latest(kind):
            month = _month(file.release or usual)
            statistics |= {name: (month, figures) for name, figures in latest(kind, {}).items()}
    disease_files = library.disease_files
    if mondo := data.latest(Kind.MONDO):
        disease_files = replace(
            disease_files, mondo=latest(Kind.MONDO, {}), synonyms=read_mondo_names(mondo.path)
        )
    library = replace(
        library,
        editions=editions,
        cases=cases,
        statistics=statistics,
        releases=library.releases | data.releases(),
        left_out=+left_out,
        warnings=warnings,
        sentences=literature.sentences,
        biology=_biology(data, vocabulary, reader),
        disease_files=replace(disease_files, records=latest(Kind.RECORD_FREQUENCIES, disease_files.records)),
    )
    return replace(library, curations=read_curations(library, data, clingen))


def _biology(data: DataFolder, vocabulary: Vocabulary, reader: Reader) -> Biology | None:
    go, *of_genes = (reader.content(file, vocabulary) if file else () for file in map(data.latest, GRAPH))
    return Biology(go, *of_genes) if any(of_genes) else None


def solved_in(paths: Iterable[Path]) -> Iterator[Case]:
    """Yield the files' cases. A broken one stops the work, since learning from the rest would hide it."""
    for path in paths:
        for case in read_cases(path):
            if isinstance(case, BrokenCase):
                raise InputError(str(case))
            yield case


def _with_named_findings(
    editions: dict[str, list[Edition]], extractor: Extractor
) -> dict[str, list[Edition]]:
    @cache
    def findings_in(name: str) -> list[int]:
        # A name in capitals would read as a row of abbreviations.
        mentions = extractor.extract(name.lower() if name.isupper() else name) if name.strip() else []
        return sorted(
            {mention.term for mention in mentions if mention.status in (Status.PRESENT, Status.MENTIONED)}
        )

    return {
        source: [
            Edition(month, replace(profiles, named=Rows.from_lists([*map(findings_in, profiles.names)])))
            for month, profiles in own
        ]
        for source, own in editions.items()
    }


def _cases(
    public: Iterable[Case], private: Iterable[Case], library: Library, extractor: Extractor
) -> tuple[list[SolvedCase], Counter[str], list[str]]:
    """Return the solved cases, how many were left out for each reason, and warnings of a laboratory's own."""
    ontology, genes, warnings = library.ontology, library.genes, list[str]()

    def read(case: Case) -> tuple[Patient, list[Entry]]:
        return read_patient(case, ontology, library.codes, extractor)[:2]

    published, left_out = solve(public, ontology, genes, private=False)
    own, own_left_out = solve(private, ontology, genes, private=True, read=read, warnings=warnings)
    distinct = {(solved.case.id, solved.fingerprint): solved for solved in (*own, *published)}
    return list(distinct.values()), left_out + own_left_out, warnings


def _g2p_editions(files: list[ImportedFile], ontology: Ontology, genes: Genes) -> list[Edition]:
    months = sorted({_month(file.release) for file in files})
    editions = []
    for month in months:
        panels = {file.panel: file.path for file in files if _month(file.release) <= month}
        editions.append(Edition(month, read_g2p(list(panels.values()), ontology, genes)))
    return editions


def _month(release: str) -> int:
    return month_number(release) if release else UNDATED
