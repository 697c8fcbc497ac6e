"""A playground's starting state as plain SVG. static/playground/picture.js redraws its parts."""

from collections import Counter
from html import escape
from typing import Any

import numpy as np

from linbook.explore._numbers import format_number
from linbook.maths._arrays import Matrix, Vector
from linbook.playground._fits import Fit, line_scores
from linbook.playground._plane import BOX, Plane
from linbook.playground._words import WORDS

# Each is a path that follows a move to its centre, but for the ring's radius.
MARKS: dict[str, Any] = {
    "classes": ["m-5 0a5 5 0 1 0 10 0a5 5 0 1 0-10 0z", "m0-6.8l6.2 10.6h-12.4z"],
    "ring": 9,
    "cross": "m-7 0h14m-7-7v14",
    "cursor": "m-12-6v-6h6m12 0h6v6m0 12v6h-6m-12 0h-6v-6",
}
_REACH = 600  # further than any corner is from the plot's centre


def picture(plane: Plane, points: Matrix, selected: int, fits: list[Fit], alt: str) -> str:
    left, top, width, height = BOX
    classifies, places = points.shape[1] == 3, plane.pixels(points[:, :2])
    labels = points[:, 2].astype(int) if classifies else np.zeros(len(points), dtype=int)
    box = f'x="{left}" y="{top}" width="{width}" height="{height}"'
    first, second = ([*fits, Fit()])[:2]
    dots = "".join(
        f'<path class="point" data-class="{label}" d="{_marks([place], MARKS["classes"][label])}"/>'
        for place, label in zip(places, labels, strict=True)
    )
    stacks = "".join(
        f'<text x="{x + 8:.1f}" y="{y - 7:.1f}">×{count}</text>'
        for (x, y), count in Counter(map(tuple, places)).items()
        if count > 1
    )
    cursor = _marks(places[selected : selected + 1], MARKS["cursor"])
    return (
        f'<svg class="pg-plot" viewBox="0 0 400 {top + height + 20}">'
        f'<g role="img" aria-label="{escape(alt)}">{_axes(plane, classifies)}'
        f'<svg {box} viewBox="{" ".join(map(str, BOX))}">'
        f"{_paths(_backdrop(plane, points, first))}"
        f'<g class="pg-first">{_fit_marks(plane, first)}</g>'
        f'<g class="pg-second">{_fit_marks(plane, second)}</g></svg>'
        f'<rect class="pg-frame" {box}/><g class="pg-stacks">{stacks}</g>'
        f'<path class="pg-cursor" d="{cursor}"/></g><g class="pg-points">{dots}</g></svg>'
    )


def axis_words(classifies: bool) -> list[str]:
    return [WORDS[key] for key in (("x1", "x2") if classifies else ("x", "y"))]


def _axes(plane: Plane, classifies: bool) -> str:
    left, top, width, height = BOX
    grid, texts = [], []
    for tick in plane.ticks(0):
        x = plane.pixels([tick, 0])[0]
        grid.append(f"M{x:.1f} {top}v{height}")
        texts.append((min(x, 400 - 4 * len(f"{tick:g}")), top + height + 16, "middle", tick))
    for tick in plane.ticks(1):
        y = plane.pixels([0, tick])[1]
        grid.append(f"M{left} {y:.1f}h{width}")
        texts.append((left - 4, y + 4, "end", tick))
    across, up = map(escape, axis_words(classifies))
    return (
        f'<path class="pg-grid" d="{"".join(grid)}"/>'
        + "".join(
            f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}">{format_number(tick, 6)}</text>'
            for x, y, anchor, tick in texts
        )
        + f'<text class="pg-axis" x="{left + width - 6}" y="{top + height - 7}" '
        f'text-anchor="end">{across}</text>'
        f'<text class="pg-axis" x="{left + 6}" y="{top + 16}">{up}</text>'
    )


def _backdrop(plane: Plane, points: Matrix, fit: Fit) -> dict[str, str]:
    """The first model's two sides, or its residuals."""
    paths = dict.fromkeys(["side-0", "side-1", "residuals"], "")
    if fit.theta is not None and len(fit.theta) == 3:
        paths["side-0"] = _strip(plane, fit.theta, -np.inf, 0)
        paths["side-1"] = _strip(plane, fit.theta, 0, np.inf)
    elif fit.theta is not None:
        fitted = np.c_[points[:, 0], fit.theta[0] + fit.theta[1] * points[:, 0]]
        ends = zip(plane.pixels(points), plane.pixels(fitted), strict=True)
        paths["residuals"] = "".join(f"M{x:.1f} {y:.1f}V{end:.1f}" for (x, y), (_, end) in ends)
    return paths


def _fit_marks(plane: Plane, fit: Fit) -> str:
    paths = dict.fromkeys(["band", "line", "crosses"], "")
    if fit.theta is not None:
        paths["line"] = "M{}L{}".format(*_level(plane, fit.theta, 0))
        paths["band"] = _strip(plane, fit.theta, -fit.band, fit.band) if fit.band else ""
    if fit.crosses is not None:
        paths["crosses"] = _marks(plane.pixels(fit.crosses), MARKS["cross"])
    centres = np.empty((0, 2)) if fit.rings is None else plane.pixels(fit.rings)
    rings = "".join(f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{MARKS["ring"]}"/>' for x, y in centres)
    return f'{_paths(paths)}<g class="pg-rings">{rings}</g>'


def _level(plane: Plane, theta: Vector, score: float) -> list[str]:
    """Two distant points with this score. A level far outside the plot is brought nearer."""
    middle = plane.limits.mean(axis=1)
    pixel = np.ptp(plane.limits, axis=1) / [BOX[2], -BOX[3]]
    here, *beside = line_scores(theta, np.vstack([middle, middle + np.diag(pixel)]))
    steepness = np.hypot(*(gradient := np.array(beside) - here))
    normal = gradient / steepness
    foot = plane.pixels(middle) + np.clip((score - here) / steepness, -_REACH, _REACH) * normal
    along = _REACH * np.array([-normal[1], normal[0]])
    return [f"{x:.1f} {y:.1f}" for x, y in (foot - along, foot + along)]


def _strip(plane: Plane, theta: Vector, low: float, high: float) -> str:
    return "M{}L{}L{}L{}z".format(*_level(plane, theta, low), *_level(plane, theta, high)[::-1])


def _marks(places: Matrix | list[Vector], mark: str) -> str:
    return "".join(f"M{x:.1f} {y:.1f}{mark}" for x, y in places)


def _paths(paths: dict[str, str]) -> str:
    return "".join(f'<path class="pg-{name}" d="{d}"/>' for name, d in paths.items())
