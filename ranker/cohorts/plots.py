"""The figures and colours of the cohort reports."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import product

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.colors import to_hex, to_rgb
from matplotlib.figure import Figure

from ranker.training.evaluation.plots import STYLE

COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#6a3d9a", "#8c564b", "#1b2733")
GREY = "#c4ccd4"
EYE_WEIGHTS = (3, 4, 2)  # roughly how well the eye tells reds, greens and blues apart


@contextmanager
def plotting() -> Iterator[tuple[Figure, Axes]]:
    """Yield a figure that is legible on a phone, and its axes, in the style of ranker's other plots."""
    with rc_context(STYLE):  # type: ignore[arg-type]
        figure = Figure((4.4, 3.4), layout="constrained")
        yield figure, figure.subplots()


def distinct_colours(count: int) -> list[str]:
    """Follow the usual colours with others, each as far as can be from all before it."""
    choices = np.array(list(product(np.linspace(0, 0.9, 7), repeat=3)))
    colours = ["#ffffff", GREY, *COLOURS]
    while len(colours) < count + 2:
        gaps = (choices[:, None] - [to_rgb(colour) for colour in colours]) ** 2 @ EYE_WEIGHTS
        colours.append(to_hex(choices[gaps.min(axis=1).argmax()]))
    return colours[2 : count + 2]
