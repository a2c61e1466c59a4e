"""Learn the embeddings once for all folds, from annotations that no solved case's paper gave."""

import numpy as np

from features.knowledge import Embeddings
from features.library import Library
from features.source import HPOA, Source
from features.subscores.word2vec import train_term_vectors


def learn_embeddings(library: Library, before: int | None, seed: int) -> Embeddings:
    annotations = library.profiles(before=before, held_out=np.arange(len(library.cases)))[HPOA]
    source = Source.compile(annotations, library.ontology, library.slots, curated=True)
    return Embeddings(train_term_vectors(source.terms, library.ontology, seed))
