"""Why each gene stands where it does, from the numbers that put it there."""

from ranker.explanations.explain import explain_ranking
from ranker.explanations.parts import Explanation, GeneEvidence, Match, MatchKind
from ranker.explanations.wording import as_text

__all__ = ["Explanation", "GeneEvidence", "Match", "MatchKind", "as_text", "explain_ranking"]
