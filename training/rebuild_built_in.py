"""Train the built-in model on the imported public data, with exactly the knowledge that it runs with.

python -m training.rebuild_built_in ranker/built_in.zip
"""

import shutil
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

from features import storage
from features.data import DataFolder, Kind
from features.parallel import Workers
from features.read_library import read_additions
from features.readers.hgnc import read_genes
from features.source import CASES, HPOA, LITERATURE
from training.shareable import Learned, bundled_library
from training.train import Training

PUBLIC = (
    Kind.HGNC,
    Kind.CLINVAR,
    Kind.GNOMAD,
    Kind.PHENOPACKET_STORE,
    Kind.CADA,
    Kind.ORPHANET,
    Kind.DOCUMENTS,
)


def rebuild(archive: Path) -> None:
    data = DataFolder.open()
    data = replace(data, catalogue=tuple(file for file in data.catalogue if file.kind in PUBLIC))
    bundled = bundled_library(read_genes(data.files(Kind.HGNC)[-1].path))
    library = replace(read_additions(bundled, data), sentences=None, aggregated=True)
    trained = Training(library, workers=Workers(-1)).run("built-in", measured=False)
    contents, profiles = trained.contents, library.aggregates(library.profiles())
    learned = Learned(
        library.genes,
        {source: profiles[source] for source in (CASES, LITERATURE)},
        profiles[HPOA].named,
        contents.knowledge.statistics,
        contents.knowledge.embeddings,
        contents.combiner,
        contents.calibration,
        contents.seen,
        trained.manifest,
    )
    with tempfile.TemporaryDirectory() as folder:
        storage.save(learned, Path(folder, "learned"))
        shutil.move(shutil.make_archive(f"{folder}/learned", "zip", f"{folder}/learned"), archive)


if __name__ == "__main__":
    rebuild(Path(sys.argv[1]))
