"""A clustering's tables and report."""

from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

import numpy as np

from ranker.cohorts.clustering.clusters import Clusters
from ranker.cohorts.clustering.enrichment import LEVEL, Enrichment
from ranker.cohorts.cohort import Cohort
from ranker.cohorts.output import result_folder, write_page
from ranker.cohorts.plots import GREY, distinct_colours, plotting
from ranker.features.support.text_table import write_tsv
from ranker.training.evaluation.plots import picture

TITLES = {"mds": "MDS", "tsne": "t-SNE", "umap": "UMAP"}
CLUSTERS_DESCRIBED, GROUPS_COLOURED, TERMS_SHOWN, VARIABLES_SHOWN = 30, 12, 6, 4
NUMBER_BOX = {"boxstyle": "circle,pad=0.15", "facecolor": "white", "alpha": 0.75, "linewidth": 0}


def write_clustering(clustering: Clusters, folder: Path) -> None:
    with result_folder(folder, "cluster", clustering.cohort, clustering.metrics) as draft:
        write_tsv(draft / "clusters.tsv", ("case", "cluster"), clustering.clusters.items())
        _write_patients(clustering, draft / "patients.tsv")
        figures = Enrichment._fields[3:]
        write_tsv(draft / "enriched_terms.tsv", ("cluster", "term", "label", *figures), clustering.terms)
        write_tsv(
            draft / "enriched_variables.tsv", ("cluster", "variable", "value", *figures), clustering.variables
        )
        _write_report(clustering, draft)


def _write_report(clustering: Clusters, draft: Path) -> None:
    names = _disease_names(clustering.cohort)
    known = [f"{names[group]} ({group})" if group in names else group for group in clustering.known]
    members: dict[int, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for (case, number), group in zip(clustering.clusters.items(), known, strict=True):
        members[number][group].append(case)
    described = min(len(members), CLUSTERS_DESCRIBED)
    commonest = [group for group, _ in Counter(filter(None, known)).most_common(GROUPS_COLOURED)]
    # No group has a cluster's colour, which would read as a pairing.
    colours = distinct_colours(described + len(commonest))
    legend = dict(zip(map(str, range(1, described + 1)), colours, strict=False))
    plots = {"cluster": _plots(clustering, [*map(str, clustering.labels.tolist())], legend, numbered=True)}
    if name := clustering.metrics.get("compared_with"):
        legend_of_groups = dict(zip(commonest, colours[described:], strict=True))
        plots["known " * (name == "cluster") + name] = _plots(clustering, known, legend_of_groups)
    terms, variables = _significant(clustering.terms), _significant(clustering.variables)
    clusters = [
        {
            "number": number,
            "colour": legend.get(str(number), GREY),
            "size": sum(map(len, groups.values())),
            "members": sorted(groups.items(), key=lambda group: (not group[0], -len(group[1]))),
            "silhouette": clustering.silhouettes[clustering.labels == number].mean(),
            "terms": terms[number][:TERMS_SHOWN],
            "variables": variables[number][:VARIABLES_SHOWN],
        }
        for number, groups in sorted(members.items())
    ]
    write_page(
        draft,
        "clustering.html",
        metrics=clustering.metrics,
        headline=clustering.headline,
        warnings=clustering.warnings,
        clusters=clusters[:described],
        small_clusters=clusters[described:],
        names=names,
        plotted=len(clustering.plotted),
        plots=plots if clustering.layouts else {},
    )


def _disease_names(cohort: Cohort) -> dict[str, str]:
    if cohort.knowledge is None:
        return {}
    diagnoses = cohort.knowledge.diagnoses
    return {
        id: name
        for main, name, others in zip(diagnoses.ids, diagnoses.names, diagnoses.other_ids, strict=True)
        for id in (main, *others.split())
    }


def _write_patients(clustering: Clusters, path: Path) -> None:
    axes = [f"{name}_{axis}" for name in clustering.layouts for axis in "xy"]
    places = np.full((len(clustering.cohort), len(axes)), None)
    if axes:
        places[clustering.plotted] = np.hstack(list(clustering.layouts.values())).tolist()
    columns = (clustering.clusters.items(), clustering.silhouettes.tolist(), clustering.known, places)
    rows = ((*member, width, known, *place) for member, width, known, place in zip(*columns, strict=True))
    write_tsv(path, ("case", "cluster", "silhouette", "known", *axes), rows)


def _significant(tests: list[Enrichment]) -> dict[int, list[Enrichment]]:
    by_cluster = defaultdict(list)
    for test in tests:
        if test.q < LEVEL:
            by_cluster[test.cluster].append(test)
    return by_cluster


def _plots(
    clustering: Clusters, groups: list[str], legend: dict[str, str], *, numbered: bool = False
) -> dict[str, Any]:
    """Draw every layout, with the legend's colours, and grey for any other group."""
    shown = np.array(groups, object)[clustering.plotted]
    colours = np.array([legend.get(group, GREY) for group in shown])
    size, grey_first = float(np.clip(3000 / len(shown), 4, 40)), (colours != GREY).argsort(kind="stable")
    pictures = {}
    for name, places in clustering.layouts.items():
        with plotting() as (figure, axes):
            axes.scatter(
                places[grey_first, 0], places[grey_first, 1], s=size, c=colours[grey_first], lw=0, alpha=0.85
            )
            axes.set(title=TITLES[name], xticks=[], yticks=[])
            for group in sorted(legend.keys() & set(shown)) if numbered else ():
                x, y = np.median(places[shown == group], axis=0)
                axes.text(x, y, group, ha="center", va="center", weight="bold", bbox=NUMBER_BOX)
            pictures[TITLES[name]] = picture(figure)
    return {"pictures": pictures, "legend": legend | ({"Other or unknown": GREY} if GREY in colours else {})}
