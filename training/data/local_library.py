"""The knowledge on this machine: what was imported, and for the rest what a model already knows."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ranker.features.knowledge.library import Edition, Library
from ranker.features.model.catalogue.learned import bundled_library
from ranker.features.model.stored import Model
from ranker.features.sources.source import HPOA
from ranker.features.support.parallel import ONE_PROCESS, Workers
from ranker.features.vocabulary.dates import month_number
from ranker.training.data import DataFolder, Kind
from ranker.training.data.carry_over.earlier_model import EarlierModel
from ranker.training.data.carry_over.gene_links import with_dropped_links
from ranker.training.data.carry_over.holdings import Holdings, built_in_holdings, holdings_of
from ranker.training.data.carry_over.renumbering import Renumbering
from ranker.training.data.kinds import GRAPH, HPO_RELEASE
from ranker.training.data.read_library import read_additions, read_library
from ranker.training.data.reading import Reader


def local_library(
    own_cases: Sequence[Path] = (), *, history: bool = False, workers: Workers = ONE_PROCESS
) -> Library:
    """Return the knowledge to train with. The built-in model's stands in for what is not imported."""
    data, reader, built_in = DataFolder.open(), Reader(workers), built_in_holdings()
    genes = reader.content(hgnc) if (hgnc := data.latest(Kind.HGNC)) else built_in.genes
    has_hpo = data.files(Kind.HPO_ONTOLOGY)
    library = read_library(data, genes, history=history, reader=reader) if has_hpo else bundled_library(genes)
    return _completed(library, data, reader, [built_in], own_cases, with_sentences=True)


def renewed_library(model: Model, data: DataFolder, reader: Reader) -> Library:
    """Return the knowledge to refresh a model with. It keeps its own for what is not imported."""
    old, usable, holdings = model.knowledge, usable_by(model, data), holdings_of(model)
    genes = reader.content(hgnc) if (hgnc := data.latest(Kind.HGNC)) else old.genes
    own = holdings.inherited.term_weights[HPOA]
    if usable.files(Kind.HPO_ONTOLOGY):
        library = read_library(usable, genes, reader=reader)
        annotations = Renumbering(holdings.ontology, old.genes, library.ontology, genes).profiles(own)
        library = with_dropped_links(library, annotations)
    else:
        annotations = Renumbering(holdings.ontology, old.genes, old.ontology, genes).profiles(own)
        editions = {HPOA: [Edition(month_number(old.ontology.release), annotations)]}
        releases = {source: release for source, release in holdings.releases.items() if source in HPO_RELEASE}
        library = Library(old.ontology, genes, editions, releases=releases)
    earlier = [holdings, built_in_holdings()]
    library = _completed(library, usable, reader, earlier, (), with_sentences=old.sentences is not None)
    if (hpo := data.latest(Kind.HPO_ONTOLOGY)) and hpo.release < old.ontology.release:
        warning = (
            f"The model keeps its own HPO of {old.ontology.release}, as the imported one is of {hpo.release}."
        )
        library = replace(library, warnings=[*library.warnings, warning])
    return library


def usable_by(model: Model, data: DataFolder) -> DataFolder:
    """Leave out an HPO older than the model's, and the graph, from which only training learns."""
    hpo = data.latest(Kind.HPO_ONTOLOGY)
    is_older = hpo is not None and hpo.release < model.knowledge.ontology.release
    return data.without_kinds([*GRAPH, *HPO_RELEASE] if is_older else GRAPH)


def _completed(
    library: Library,
    data: DataFolder,
    reader: Reader,
    holdings: Sequence[Holdings],
    own_cases: Sequence[Path],
    *,
    with_sentences: bool,
) -> Library:
    models = [EarlierModel(held, data, library.ontology, library.genes) for held in holdings]
    for earlier in models:
        library = earlier.give_figures(library)
    library = read_additions(library, data, own_cases, reader, with_sentences=with_sentences)
    for earlier in models:
        library = earlier.give_profiles(library)
    return library
