"""The Python interface, which the command line and the service call too."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from ranker.features.evidence.naming import Naming
from ranker.features.evidence.traits import Traits
from ranker.features.inputs.case import Case, Patient
from ranker.features.inputs.cases.files import case_from_mapping
from ranker.features.knowledge.comparison import Comparison
from ranker.features.model.calibration import DIAGNOSTIC_YIELD
from ranker.features.model.catalogue.loading import load_model
from ranker.features.model.stored import MODEL_METHOD, Model
from ranker.features.support.errors import InputError
from ranker.features.vocabulary.candidates import resolve_candidates
from ranker.features.vocabulary.ledger import Entry, refuse_unresolved
from ranker.result import Result, Stamp
from ranker.scoring.basis import Basis
from ranker.scoring.gathering import further_evidence, weigh_genotypes
from ranker.scoring.gene_rows import gene_rows
from ranker.scoring.given_genes import GenesLike, with_genes
from ranker.scoring.patient import read_patient
from ranker.scoring.ranking import Ranking, in_order
from ranker.scoring.selection import Selection, select_genes
from ranker.version import __version__

if TYPE_CHECKING:
    from ranker.features.notes import Extractor, Mention

TOP_OF_GENOME = 20

CaseLike = Case | Mapping[str, Any]


class Ranker:
    """A loaded model. It can be shared between threads."""

    def __init__(self, model: Model, *, pipeline: str | None = None) -> None:
        self.model = model
        self.pipeline = pipeline
        self.stamp = Stamp(
            __version__, model.manifest.name, model.manifest.id, model.knowledge.ontology.release
        )
        self._naming = Naming(Traits(model.knowledge))
        # A batch often shares one list.
        self._resolve = lru_cache(maxsize=4)(partial(resolve_candidates, genes=model.knowledge.genes))

    @classmethod
    def load(cls, model: str | Path | None = None, *, pipeline: str | None = None) -> Self:
        """Open a folder or an MLflow run, version or alias; without one, the promoted or the built-in model.

        `pipeline` names a spaCy model that splits notes into tokens and sentences.
        """
        return cls(load_model(model), pipeline=pipeline)

    @cached_property
    def extractor(self) -> "Extractor":
        from ranker.features.notes import Extractor

        return Extractor.load(self.model.knowledge.ontology, pipeline=self.pipeline)

    def score(
        self,
        case: CaseLike,
        genes: GenesLike = None,
        *,
        ped: str | Path | None = None,
        sample: str | None = None,
        panel: bool = False,
        phenotype_only: bool = False,
        method: str | None = None,
        top: int | None = None,
        diagnostic_yield: float = DIAGNOSTIC_YIELD,
        strict: bool = False,
        diseases: bool = False,
        explain: bool = False,
        explained: int | None = None,
        laboratory_cases: bool = False,
        corrections: Mapping[str, str] | None = None,
    ) -> Result:
        """Rank `genes`, or else the case's own, or else the genome.

        `genes` is a list of names, a file, or several files as `Path`s. `ped` and `sample` go with a VCF.
        `panel` says that the lists were chosen for the findings. With `phenotype_only`, the files only say
        which genes to rank. `corrections` overrule the status that the note gives an HPO id.
        """
        ranking = self.rank(
            case,
            genes,
            ped=ped,
            sample=sample,
            panel=panel,
            phenotype_only=phenotype_only,
            method=method,
            diagnostic_yield=diagnostic_yield,
            strict=strict,
            corrections=corrections,
        )
        return self.result(
            ranking,
            top=top,
            diseases=diseases,
            explain=explain,
            explained=explained,
            laboratory_cases=laboratory_cases,
        )

    def rank(
        self,
        case: CaseLike,
        genes: GenesLike = None,
        *,
        ped: str | Path | None = None,
        sample: str | None = None,
        panel: bool = False,
        phenotype_only: bool = False,
        method: str | None = None,
        diagnostic_yield: float = DIAGNOSTIC_YIELD,
        strict: bool = False,
        corrections: Mapping[str, str] | None = None,
    ) -> Ranking:
        """Do the work of `score`, and return arrays in place of rows."""
        if not 0 < diagnostic_yield <= 1:
            raise InputError(
                f"The diagnostic yield is {diagnostic_yield}. Give a share above 0 and at most 1."
            )
        knowledge, method = self.model.knowledge, self.model.method(method)
        case = with_genes(
            case if isinstance(case, Case) else case_from_mapping(case), genes, ped, sample, panel
        )
        patient, ledger, mentions = self.read_patient(case, corrections)
        if case.variants and (sex := case.variants.sex) and sex != patient.sex:
            # Where the case and the genotypes disagree, no disease sinks for either.
            patient = replace(patient, sex="" if patient.sex else sex)
        selection = select_genes(case, knowledge.genes, self._resolve)
        ledger += selection.ledger
        if strict:
            refuse_unresolved(ledger)
        comparison = Comparison(knowledge, patient)
        ranked = np.sort(selection.candidates.genes) if selection.candidates else knowledge.genome
        genotypes = weigh_genotypes(knowledge, case.variants, selection, ranked) if case.variants else None
        further = None
        if method == MODEL_METHOD:
            counted = (Selection(), None) if phenotype_only else (selection, genotypes)
            further = further_evidence(
                self._naming.traits, patient, ranked, *counted, self.model.list_log_ratios
            )
        return Ranking(
            self.model,
            method,
            case,
            comparison,
            mentions,
            selection,
            ledger,
            ranked,
            *in_order(self.model, method, comparison, ranked, further),
            diagnostic_yield,
            further,
            genotypes,
            self._naming,
            phenotype_only or method != MODEL_METHOD,
        )

    def result(
        self,
        ranking: Ranking,
        *,
        top: int | None = None,
        diseases: bool = False,
        explain: bool = False,
        explained: int | None = None,
        laboratory_cases: bool = False,
        what_if: bool = True,
    ) -> Result:
        """Turn a ranking into rows. By default every candidate has one, and the genome its leading 20.

        A `top` of 0 means all. `explained` limits the explanation to so many rows. `laboratory_cases` lets it
        name the laboratory's own patients. Without `what_if` it has no questions, and is quicker.
        """
        if top is not None and top < 0:
            raise InputError(f"top is {top}. Give the number of rows to show, or 0 for all.")
        if top is None:
            top = 0 if ranking.candidates else TOP_OF_GENOME
        ranked_diseases = explanation = None
        if diseases:
            from ranker.scoring.diseases import rank_diseases

            ranked_diseases = rank_diseases(ranking, top)
        if explain:
            from ranker.explanations import explain_ranking

            most = min(filter(None, (top, explained)), default=0)
            explanation = explain_ranking(ranking, most, laboratory_cases=laboratory_cases, what_if=what_if)
        none_of_these = ranking.confidence.none_of_these if ranking.confidence else None
        return Result(
            case=ranking.case.id,
            method=ranking.method,
            genes=gene_rows(ranking, top),
            genes_ranked=len(ranking.genes),
            subscore_names=ranking.subscore_names,
            none_of_these=none_of_these,
            ledger=ranking.ledger,
            stamp=self.stamp,
            diseases=ranked_diseases,
            explanation=explanation,
            origin=ranking.origin,
            basis=Basis.of(ranking),
            no_candidate_fits=bool(ranking.confidence and ranking.confidence.no_candidate_fits),
        )

    def read_patient(
        self, case: Case, corrections: Mapping[str, str] | None = None
    ) -> "tuple[Patient, list[Entry], list[Mention]]":
        """Merge the given terms with those in the case's note."""
        knowledge, extractor = self.model.knowledge, self.extractor if case.text else None
        return read_patient(
            case, knowledge.ontology, knowledge.codes, extractor, knowledge.diagnoses, corrections
        )
