"""Learn the embeddings once for all folds, from annotations that no solved case's paper gave."""

import numpy as np

from features.graph.neighbours import Neighbours
from features.graph.ppar import Ppar
from features.knowledge import Embeddings
from features.library import Library
from features.source import HPOA, Source
from features.subscores.word2vec import train_term_vectors


def learn_embeddings(library: Library, before: int | None, seed: int) -> Embeddings:
    annotations = library.profiles(before=before, held_out=np.arange(len(library.cases)))[HPOA]
    source = Source.compile(annotations, library.ontology, library.slots, curated=True)
    term_vectors = train_term_vectors(source.terms, library.ontology, seed)
    if library.biology is None:
        return Embeddings(term_vectors)
    return Embeddings(
        term_vectors,
        Ppar.build(
            library.ontology, library.genes.protein_coding, source, library.slots, library.biology, seed
        ),
        Neighbours.build(library.biology, source.gene_terms.lengths()[library.slots] > 0),
    )
