"""What one model knows that another did not."""

import textwrap
from dataclasses import dataclass

import numpy as np

from ranker.features.knowledge.knowledge import Knowledge
from ranker.features.model.stored import Model
from ranker.features.sources.source import CURATED, HPOA
from ranker.features.support.text_table import aligned
from ranker.training.data.kinds import HPO_RELEASE

MOST_GENES, MOST_DISEASES = 500, 10  # that are named
WIDTH = 100


@dataclass(frozen=True)
class KnowledgeChanges:
    releases: dict[str, tuple[str, str]]  # by source, the old and the new; empty where there is none
    genes: list[str]  # that have their first disease
    lost_genes: list[str]
    diseases: list[str]
    lost_diseases: int

    def __str__(self) -> str:
        rows = [[source, old or "none", new or "none"] for source, (old, new) in self.releases.items()]
        lines = [aligned([["source", "was", "now"], *rows], "<")] if rows else []
        lines += [f"New disease genes: {len(self.genes):,}", *_wrapped(self.genes)]
        lines += [
            f"New diseases: {len(self.diseases):,}",
            *(f"  {name}" for name in self.diseases[:MOST_DISEASES]),
        ]
        if len(self.diseases) > MOST_DISEASES:
            lines.append(f"  and {len(self.diseases) - MOST_DISEASES:,} more")
        if self.lost_diseases:
            lines.append(f"Diseases that HPO no longer describes under the same id: {self.lost_diseases:,}")
        if self.lost_genes:
            lines += [
                f"Genes that no longer have a disease: {len(self.lost_genes):,}",
                *_wrapped(self.lost_genes),
            ]
        return "\n".join(lines)


def changes_between(old: Model, new: Model) -> KnowledgeChanges:
    was, now = _releases(old), _releases(new)
    old_genes, genes = genes_with_a_disease(old.knowledge), genes_with_a_disease(new.knowledge)
    old_diseases, diseases = diseases_of(old.knowledge), diseases_of(new.knowledge)
    return KnowledgeChanges(
        {
            name: (was.get(name, ""), now.get(name, ""))
            for name in now | was
            if was.get(name) != now.get(name)
        },
        sorted(genes[id] for id in genes.keys() - old_genes.keys()),
        sorted(old_genes[id] for id in old_genes.keys() - genes.keys()),
        # OMIM's come first, and of those the newest.
        [f"{id} {diseases[id]}" for id in sorted(diseases.keys() - old_diseases.keys(), key=_newest_first)],
        len(old_diseases.keys() - diseases.keys()),
    )


def genes_with_a_disease(knowledge: Knowledge) -> dict[int, str]:
    """Map HGNC's numbers to symbols."""
    diseases = np.sum([knowledge.sources[name].gene_profiles.lengths() for name in CURATED], axis=0)
    genes = np.flatnonzero(diseases[knowledge.slots])
    return dict(zip(knowledge.genes.hgnc[genes].tolist(), knowledge.genes.symbols.take(genes), strict=True))


def diseases_of(knowledge: Knowledge) -> dict[str, str]:
    """Map the ids of the diseases for which HPO gives findings to their names."""
    source = knowledge.sources[HPOA]
    described = np.flatnonzero(source.terms.lengths())
    return dict(zip(source.ids.take(described), source.names.take(described), strict=True))


def _releases(model: Model) -> dict[str, str]:
    """HPO's three files are of one release. An undated file goes by its checksum."""
    others = {name: release for name, release in model.manifest.releases.items() if name not in HPO_RELEASE}
    return {"hpo": model.knowledge.ontology.release} | others


def _newest_first(id: str) -> tuple[bool, int, str]:
    number = id.partition(":")[2]
    return not id.startswith("OMIM:"), -int(number) if number.isdecimal() else 0, id


def _wrapped(symbols: list[str]) -> list[str]:
    more = [f"and {len(symbols) - MOST_GENES:,} more"] if len(symbols) > MOST_GENES else []
    text = ", ".join([*symbols[:MOST_GENES], *more])
    return textwrap.wrap(text, WIDTH, initial_indent="  ", subsequent_indent="  ", break_on_hyphens=False)
