"""The playgrounds that the book's pages show, each with points chosen for one lesson."""

from typing import Any

import numpy as np

from linbook.figures.playgrounds._words import WORDS
from linbook.playground import Playground

# Near y = 1 + x / 2. In each playground the last point is the one that the task moves.
_TREND = [(1, 1.7), (1.5, 1.5), (2, 2.2), (2.5, 2), (3, 2.7), (3.5, 2.5), (4, 3.2), (4.5, 3.1)]
_LOWER_LEFT = [(1.5, 2.5), (2, 4.2), (2.5, 1.4), (2.8, 3.2), (3.2, 5), (3.8, 2.2), (4.2, 3.8)]
_UPPER_RIGHT = [(5.4, 5.6), (6, 3.4), (6.4, 4.8), (6.8, 6.4), (7.4, 2.8), (7.8, 4.4), (8.4, 5.6)]


def _named(id: str) -> dict[str, Any]:
    """In English, since a playground translates its texts each time that it is shown."""
    return {"id": id} | {key: WORDS.english[f"{id}.{key}"] for key in ("title", "caption", "alt")}


def _line(points: list[Any], **more: Any) -> Playground:
    x, y = np.transpose(points)
    return Playground(x, y, **more)


def _classes(circles: list[Any], triangles: list[Any], **more: Any) -> Playground:
    return Playground([*circles, *triangles], [0] * len(circles) + [1] * len(triangles), **more)


def regression() -> Playground:
    x = np.linspace(1, 9, 11)
    noise = [0.3, -0.4, 0.5, -0.1, -0.5, 0.2, 0.6, -0.3, -0.4, 0.4, -0.2]
    return Playground(
        x.round(1),
        (1.5 + x / 2 + noise).round(1),
        **_named("regression"),
    )


def classification() -> Playground:
    return _classes(
        [*_LOWER_LEFT, (6.6, 3.9)],
        [*_UPPER_RIGHT, (4.4, 4.6)],
        models="logistic",
        **_named("classification"),
    )


def leverage() -> Playground:
    return _line(
        [*_TREND, (9, 5.5)],
        **_named("leverage"),
    )


def outliers() -> Playground:
    y = [1.7, 1.8, 2.7, 2.8, 3.8, 4.3, 4.4, 5.2, 5.3]
    return _line(
        [*zip(range(1, 10), y, strict=True), (7.5, 3.5)],
        models=["least_squares", {"model": "huber", "delta": 0.5}],
        **_named("outliers"),
    )


def shrinkage() -> Playground:
    return _line(
        [(4, 3.1), (4.5, 3.3), (5, 4.2), (5.5, 4.4), (6, 5)],
        models=["least_squares", {"model": "ridge", "l2": 0.5}],
        **_named("shrinkage"),
    )


def separation() -> Playground:
    return _classes(
        _LOWER_LEFT,
        [*_UPPER_RIGHT, (2.5, 3.8)],
        models="logistic",
        **_named("separation"),
    )


def lda_or_logistic() -> Playground:
    circles = [(1, 3.4), (1.4, 5), (1.8, 2.6), (2, 4.2), (2.4, 5.4), (2.6, 3.2), (3.4, 4.2)]
    triangles = [(2.8, 4), (3.4, 2.8), (3.6, 5.2), (4, 3.6), (4.2, 4.6), (4.4, 2.6), (5, 4)]
    return _classes(
        circles,
        triangles,
        models=["logistic", "lda"],
        **_named("lda-or-logistic"),
    )


def imbalance() -> Playground:
    circles = np.random.default_rng(3).normal([4, 4], 1.3, (40, 2)).clip(0.3, 7.7).round(1)
    return _classes(
        circles.tolist(),
        [(4.8, 4.6), (5.4, 3.2), (5.7, 5.25), (7, 4)],
        models=["logistic", {"model": "logistic", "balanced": True}],
        **_named("imbalance"),
    )


def support_vectors() -> Playground:
    return _classes(
        _LOWER_LEFT,
        _UPPER_RIGHT,
        models={"model": "svm", "l2": 0.01},
        **_named("support-vectors"),
    )
