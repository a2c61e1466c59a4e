"""Gather the evidence that a case holds besides its findings."""

import numpy as np

from ranker.features.evidence.further import FurtherEvidence, Piece
from ranker.features.evidence.genotype.ratios import Genotypes
from ranker.features.evidence.pairs import Pairs
from ranker.features.evidence.suspected import suspected_log_ratios
from ranker.features.evidence.traits import Traits
from ranker.features.inputs.case import Patient
from ranker.features.inputs.variants.variant import PatientVariants
from ranker.features.knowledge.knowledge import Knowledge
from ranker.features.sources.curations import Mode
from ranker.features.support.arrays import Array
from ranker.scoring.selection import GeneOrigin, Selection

# Likelihood ratios, set by hand.
OTHER_SEX = 0.002  # about how often a recorded sex is wrong
X_RECESSIVE_FEMALE = 0.25  # one such patient in eight is a girl, beside one in two of all patients
RATINGS = {"amber": 0.3, "red": 0.03}  # PanelApp does not report on amber genes, and rejects red ones


def weigh_genotypes(
    knowledge: Knowledge, variants: PatientVariants, selection: Selection, genes: Array
) -> Genotypes:
    by_gene = {gene: named.variants for gene, named in selection.variants.items()}
    return Genotypes.weigh(knowledge, variants, by_gene, Pairs.of(knowledge.posterior, genes))


def further_evidence(
    traits: Traits,
    patient: Patient,
    genes: Array,
    selection: Selection,
    genotypes: Genotypes | None,
    list_log_ratios: Array,
) -> FurtherEvidence | None:
    """Return None where there is none. `genes` are sorted."""
    knowledge = traits.knowledge
    of_other_sex = traits.of_other_sex(patient.sex, patient.observed)
    is_plain_list = selection.origin is GeneOrigin.LIST
    of_patient = of_other_sex is not None or len(patient.suspected)
    if not (len(genes) and (of_patient or is_plain_list or selection.ratings or genotypes)):
        return None
    pairs = genotypes.pairs if genotypes else Pairs.of(knowledge.posterior, genes)
    pieces = []
    if len(patient.suspected):
        words, ratios = (
            "The disease is, or is like, one that was suspected",
            suspected_log_ratios(knowledge, patient),
        )
        pieces.append(Piece.of_diseases("Suspected diagnosis", words, pairs, ratios))
    if of_other_sex is not None:
        ratios = np.log(OTHER_SEX) * of_other_sex
        piece = Piece.of_diseases("Sex", "Whether a patient of this sex can have the disease", pairs, ratios)
        if patient.sex == "female" and not genotypes:  # a genotype allows for the sex itself
            is_x_recessive = knowledge.links.modes[pairs.hypotheses] == Mode.X_RECESSIVE.value
            piece = piece._replace(log_ratios=piece.log_ratios + np.log(X_RECESSIVE_FEMALE) * is_x_recessive)
        pieces.append(piece)
    if is_plain_list:
        words = "How seldom healthy people have a rare variant in this gene"
        pieces.append(Piece.of_genes("In the list", words, pairs, list_log_ratios[genes]))
    if selection.ratings:
        ratios = np.log([RATINGS.get(selection.ratings.get(gene, ""), 1) for gene in genes.tolist()])
        pieces.append(Piece.of_genes("Panel rating", "The panel rates the gene amber or red", pairs, ratios))
    if genotypes:
        words = "How much likelier the patient's variants are if this gene is the cause"
        pieces.append(Piece("Genotype", words, genotypes.log_ratios))
    return FurtherEvidence(pairs, tuple(pieces))
