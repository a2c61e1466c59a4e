"""Gather a ranking's explanation."""

from ranker.explanations.evidence import gene_evidence
from ranker.explanations.parts import Explanation, Finding
from ranker.explanations.what_if import linchpins, questions, second_gene
from ranker.ranking import Ranking

MOST_GENES = 250
LONGEST_QUOTE = 400  # characters


def explain_ranking(ranking: Ranking, top: int, *, laboratory_cases: bool = False) -> Explanation:
    """Explain the `top` genes, or all for 0, up to MOST_GENES.

    The laboratory's own patients are among the similar cases only with `laboratory_cases`.
    """
    places = range(min(top or MOST_GENES, MOST_GENES, len(ranking.genes)))
    genes = [gene_evidence(ranking, place, laboratory_cases) for place in places]
    if len(ranking.genes) < 2:
        return Explanation(_findings(ranking), genes, [], 0, [], None)
    found, tried = linchpins(ranking)
    return Explanation(
        _findings(ranking), genes, found, tried, questions(ranking), second_gene(ranking, genes[0])
    )


def _findings(ranking: Ranking) -> list[Finding]:
    ontology, patient, text = ranking.model.knowledge.ontology, ranking.comparison.patient, ranking.case.text
    first = {(mention.term, str(mention.status)): mention for mention in reversed(ranking.mentions)}

    def sentence(term: int, status: str) -> str:
        if not (mention := first.get((term, status))):
            return ""
        start = max(
            mention.sentence_start,
            min(mention.start - LONGEST_QUOTE // 2, mention.sentence_end - LONGEST_QUOTE),
        )
        end = min(mention.sentence_end, start + LONGEST_QUOTE)
        words = " ".join(text[start:end].split())
        return "…" * (start > mention.sentence_start) + words + "…" * (end < mention.sentence_end)

    return [
        Finding(ontology.id(term), ontology.labels[term], status == "excluded", sentence(term, status))
        for status, terms in (("present", patient.observed), ("excluded", patient.excluded))
        for term in terms.tolist()
    ]
