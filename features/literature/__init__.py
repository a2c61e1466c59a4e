"""Turn documents about genes into dated term profiles and sentence vectors."""

from features.literature.doc2vec import SentenceVectors
from features.literature.survey import Survey, literature_profiles, survey

__all__ = ["SentenceVectors", "Survey", "literature_profiles", "survey"]
