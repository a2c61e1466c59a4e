"""The model that answers requests. A promoted one takes its place only when it is loaded and proven."""

import asyncio
import logging
from pathlib import Path

from features.errors import InputError
from features.term_names import search_terms
from ranker.api import Ranker
from ranker.models import BUILT_IN
from ranker.service.settings import Settings
from training.promoted import promoted_folder

log = logging.getLogger("ranker.service")

LOOK_EVERY_SECONDS = 1.0


class ServedModel:
    """A request reads `ranker` once, so all of its answer comes from one model."""

    def __init__(self, settings: Settings) -> None:
        self.pipeline = settings.pipeline
        self.name = settings.model or promoted_folder() or BUILT_IN
        self.ranker = self._ready(self.name)
        self.problem = ""  # why the promoted model is not the one in use

    async def follow_promotions(self) -> None:
        while True:
            await asyncio.sleep(LOOK_EVERY_SECONDS)
            await asyncio.to_thread(self.take_up_promotion)

    def take_up_promotion(self) -> None:
        try:
            if (name := promoted_folder() or BUILT_IN) != self.name:
                self.ranker, self.name = self._ready(name), name
                log.info("Now serving model %s.", self.ranker.stamp.model_id)
            self.problem = ""
        except Exception as error:  # whatever is wrong with the new model, the old one goes on answering
            problem = f"The promoted model is not in use. {error}"
            if problem != self.problem:
                log.error(problem)
            self.problem = problem

    def _ready(self, name: str | Path) -> Ranker:
        """Load a model, and do all the work that would otherwise fall on its first requests."""
        if isinstance(name, Path) and not name.is_dir():
            raise InputError(f"{name} is missing. Promote the model again, or undo the promotion.")
        ranker = Ranker.load(name, pipeline=self.pipeline)
        ontology = ranker.model.knowledge.ontology
        finding = int(ontology.is_phenotype.argmax())
        ranker.score({"hpo": [ontology.id(finding)], "text": ontology.labels[finding]}, top=1, explain=True)
        search_terms(ontology.labels[finding], ontology)
        return ranker
