"""Write the book's library reference from the docstrings: `python -m tools.library_reference`.

The page is plain Markdown, so that its names are searchable and its links are checked.
"""

import inspect
import re
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from textwrap import indent
from types import ModuleType
from typing import Any

import linbook
import linbook.explore
import linbook.figures
import linbook.maths
import linbook.playground
import linbook.tables

BOOK = Path(__file__).parent.parent / "book"
PAGE = BOOK / "appendices" / "library.md"

_NAMES_BY_CHAPTER = {
    1: "LeastSquares RankWarning",
    6: "Ridge",
    7: "Lasso ElasticNet",
    8: "LogisticRegression SeparationWarning",
    10: "LDA",
    11: "SoftmaxRegression OneVsOne OneVsRest ECOC",
    14: "FTRL",
    15: "KernelRidge KernelLogisticRegression",
    16: "GLM",
    18: "BayesianRegression",
    19: "Perceptron LinearSVM",
}
_MATHS_BY_CHAPTER = {
    1: "least_squares",
    2: "projection",
    3: "robust",
    4: "svd solvers refinement",
    5: "optimisation descent",
    6: "ridge",
    7: "lasso",
    8: "objective logistic",
    9: "newton",
    10: "lda",
    11: "softmax codes",
    12: "evaluation",
    13: "imbalance",
    15: "kernels layers",
    16: "glm",
    17: "inference",
    18: "bayes",
    19: "margins",
}
_OPENING = """\
---
# Written from the docstrings by `make notebooks`: edit those, not this page.
jupytext:
  text_representation: {extension: .md, format_name: myst}
kernelspec: {name: python3, display_name: Python 3, language: python}
translate: introduction
---

# Library reference

Every name on this page will keep working in later releases of `linbook`. The words are the
package's own docstrings, so `help(name)` shows the same.

## Estimators

Import these from `linbook`. They follow scikit-learn's conventions: `fit(X, y)` returns the
estimator, results end in an underscore, and each works in a `Pipeline` or a `GridSearchCV`. With
m rows and d features, the linear ones minimise

$$
\\operatorname{mean}(\\text{loss}) + \\lambda_1 \\lVert w \\rVert_1
+ \\frac{\\lambda_2}{2} \\lVert w \\rVert^2,
$$

where the arguments `l1` and `l2` are the two penalties. The intercept is never penalised."""
_METHODS = [
    "fit",
    "partial_fit",
    "predict",
    "predict_proba",
    "decision_function",
    "predict_interval",
    "score",
    "summary",
    "covariance",
    "transform",
    "set_points",
    "move",
    "readouts",
]
_EXPLAINED_METHODS = [
    ("LeastSquares", "summary"),
    ("LeastSquares", "predict_interval"),
    ("GLM", "fit"),
    ("GLM", "predict"),
    ("GLM", "score"),
    ("BayesianRegression", "predict"),
]
_CODE_OR_MARKUP = re.compile(r"(`[^`]*`)|([*_<\[$\\])")


def library_reference() -> str:
    return "\n\n".join(_blocks()) + "\n"


def _blocks() -> Iterator[str]:
    yield _OPENING
    for chapter, names in _NAMES_BY_CHAPTER.items():
        for name in names.split():
            yield from _entry(linbook, name, f"Taught in {_chapter_link(chapter)}.")

    yield "### Summaries, intervals and offsets"
    yield f"Tests and intervals are taught in {_chapter_link(17)}."
    for owner, method in _EXPLAINED_METHODS:
        function = getattr(getattr(linbook, owner), method)
        yield _short_entry(f"{owner}.{method}", function)

    yield "## Data and diagnosis"
    yield from _entry(linbook, "diagnose", "The [clinic](clinic.md) shows it at work.")
    yield "### linbook.tables"
    yield f"{' '.join(_paragraphs(linbook.tables))} [Your own data](own_data.md) shows it at work."
    yield _short_entries(linbook.tables)
    yield "### linbook.datasets"
    yield "The [data credits](references.md#data-credits) list every set."
    yield _short_entries(linbook.datasets)

    yield "## Languages"
    yield from _entry(linbook, "set_language", "A Chinese notebook calls it in its first cell.")

    yield "## Explorables"
    yield "Import these from `linbook.explore`."
    lesson = "Taught in [Your own data, your own explorable](own_data.md)."
    for name in ("Explorable", "Slider", "Choice", "Still", "flag"):
        yield from _entry(linbook.explore, name, lesson)
    colours = ", ".join(f"`{name}`" for name in linbook.explore.__all__ if name.isupper())
    yield from ("### Colours", f"{colours}: the colours that change in dark mode.")
    lesson = "Import it from `linbook.playground`. It has [its own page](playground.md)."
    yield from _entry(linbook.playground, "Playground", lesson)
    yield "### linbook.figures"
    yield "Each chapter imports its figures from a module of this package. Pages also use these."
    yield _short_entries(linbook.figures)

    yield from ("## The maths", *_paragraphs(linbook.maths))
    for chapter, names in _MATHS_BY_CHAPTER.items():
        for name in names.split():
            module = import_module(f"linbook.maths.{name}")
            yield f"### {module.__name__}"
            yield f"{' '.join(_paragraphs(module))} Taught in {_chapter_link(chapter)}."
            yield _short_entries(module)


def _entry(module: ModuleType, name: str, lesson: str) -> Iterator[str]:
    thing = getattr(module, name)
    yield f"### {name}"
    if not (inspect.isclass(thing) and issubclass(thing, Warning)):
        yield f"`{_signature(name, thing)}`"
    summary, *details = _paragraphs(thing)
    yield from (f"{summary} {lesson}", *details)
    methods = [_signature(each, getattr(thing, each)) for each in _METHODS if hasattr(thing, each)]
    if methods:
        yield "**Methods:** " + ", ".join(f"`{method}`" for method in methods) + "."


def _short_entries(module: ModuleType) -> str:
    entries = []
    for name in module.__all__:
        thing = getattr(module, name)
        if inspect.isfunction(thing) or inspect.isclass(thing):  # and not a type alias
            entries.append(_short_entry(name, thing))
    return "\n\n".join(entries)


def _short_entry(name: str, thing: Any) -> str:
    description = indent("\n\n".join(_paragraphs(thing)), "  ")
    return f"- `{_signature(name, thing)}`\n\n{description}"


def _signature(name: str, thing: Any) -> str:
    signature = inspect.signature(thing)
    bare = [
        parameter.replace(annotation=parameter.empty)
        for parameter in signature.parameters.values()
        if parameter.name != "self"
    ]
    text = str(signature.replace(parameters=bare, return_annotation=signature.empty))
    return name + re.sub(r"<function (\w+) at \w+>", r"\1", text)


def _paragraphs(thing: object) -> Iterator[str]:
    """A docstring's paragraphs as Markdown, with each underlined section as a list."""
    for paragraph in inspect.cleandoc(thing.__doc__ or "").split("\n\n"):
        title, rule, *lines = [*paragraph.splitlines(), "", ""]
        if set(rule) == {"-"}:
            items = re.split(r"\n(?=\S)", "\n".join(lines).strip())
            yield f"**{title}**\n\n" + "\n".join(map(_list_item, items))
        else:
            yield _as_text(paragraph)


def _list_item(item: str) -> str:
    names, meaning = item.split(" : ", 1)
    return f"- {', '.join(f'`{name}`' for name in names.split(', '))}: {_as_text(meaning)}"


def _as_text(text: str) -> str:
    return _CODE_OR_MARKUP.sub(lambda found: found[1] or "\\" + found[2], " ".join(text.split()))


def _chapter_link(number: int) -> str:
    (file,) = BOOK.glob(f"chapters/{number:02}_*.md")
    return f"[chapter {number}](../chapters/{file.name})"


if __name__ == "__main__":
    PAGE.write_bytes(library_reference().encode())
