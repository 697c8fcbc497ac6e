"""Every word of a report, under a stable id. The checks name ids; `Phrase` looks them up."""

from collections.abc import Iterable

from linbook.estimators._listing import listed

# The singular and the plural, chosen by `count`.
PLURALS = {
    "rows": ("{count:,} row", "{count:,} rows"),
    "complete rows": ("{count:,} complete row", "{count:,} complete rows"),
    "features": ("{count:,} feature", "{count:,} features"),
    "numeric columns": ("{count:,} numeric column", "{count:,} numeric columns"),
    "classes": ("{count:,} class", "{count:,} classes"),
    "findings": ("{count:,} finding", "{count:,} findings"),
}

TEMPLATES = {
    "chapter.1": "Least squares",
    "chapter.2": "Projection",
    "chapter.4": "Conditioning",
    "chapter.5": "Gradient descent",
    "chapter.6": "Ridge",
    "chapter.8": "Logistic regression",
    "chapter.10": "LDA",
    "chapter.12": "Evaluation",
    "chapter.13": "Imbalance",
    "chapter.15": "Features",
    "report.headline": "{summary} {findings}.",
    "report.nothing": "Nothing found",
    "report.evidence": "Evidence",
    "report.cure": "Cure",
    "report.read": "Read",
    "report.chapter": "chapter {number} ({title})",
    "list.cut": "{items} and {more:,} more",
    "list.noted": "{name} ({note})",
    "summary": "{rows} and {features}.",
    "summary.with target": "{rows} and {features}; y is read as {target}.",
    "summary.quantity": "a quantity",
    "summary.reduced": "{whole} Further checks use {rows} and {columns}.",
    "example.empty": "empty",
    "example.text": "numbers stored as text",
    "example.value": "such as {value}",
    "missing values.title": "Missing values",
    "missing values.evidence": "Empty or infinite in {affected:,} of {rows:,} rows: {places}.",
    "missing values.target": "the target",
    "missing values.cure": (
        "Replace any infinity with NaN, and drop rows that have no target. Fill the features "
        "inside a pipeline, with SimpleImputer(add_indicator=True), so that the fill is learned "
        "from training rows only."
    ),
    "non-numeric values.title": "Non-numeric values",
    "non-numeric values.evidence": "Not numbers: {places}.",
    "non-numeric values.cure": (
        "Turn categories into indicators with OneHotEncoder, dates into elapsed time, and numbers "
        "stored as text into numbers with pandas.to_numeric."
    ),
    "constant columns.title": "Constant columns",
    "constant columns.evidence": "The same in every row: {names}.",
    "constant columns.cure": (
        "Drop them. They repeat the intercept, and scaling them divides by zero."
    ),
    "too few rows.title": "Too few rows",
    "too few rows.evidence": (
        "{rows} for {features} and an intercept. With no more rows than parameters, an "
        "unpenalised model can fit noise perfectly."
    ),
    "too few rows.cure": (
        "Add a penalty (Ridge, Lasso, or l2 > 0) and choose it by cross-validation, or get more "
        "rows."
    ),
    "mismatched scales.title": "Mismatched scales",
    "mismatched scales.evidence": (
        "Standard deviations run from {least:.3g} ({narrow}) to {most:.3g} ({wide}). Gradient "
        "descent will crawl, and a penalty will fall mostly on the columns of small numbers."
    ),
    "mismatched scales.cure": "Put StandardScaler before the model in a pipeline.",
    "dependent columns.title": "Dependent columns",
    "dependent columns.evidence": (
        "The rank is {rank} with {varying} varying columns. These are tied by an exact linear "
        "relation, so their weights are not unique: {names}."
    ),
    "dependent columns.cure": (
        "Drop {spare} of them (one level of each full set of indicators, say), or use a ridge "
        "penalty."
    ),
    "nearly dependent columns.title": "Nearly dependent columns",
    "nearly dependent columns.evidence": (
        "The other columns almost determine {names}, which inflates the variance of their weights "
        "up to {inflation:,.0f} times."
    ),
    "nearly dependent columns.cure": (
        "Do not interpret those weights one by one. Drop or combine some, or use a ridge penalty."
    ),
    "high leverage.title": "High leverage",
    "high leverage.evidence": (
        "The average leverage is {average:.2g}, but these rows are far from the others and can "
        "steer the fit alone: {rows}."
    ),
    "high leverage.cure": (
        "Check them for typing errors and missing-value codes. Fit with and without them, or take "
        "the logarithm of a long-tailed column. A robust loss does not help."
    ),
    "constant target.title": "Constant target",
    "constant target.evidence": "Every target is {value}, so there is nothing to learn.",
    "constant target.cure": "If this is a split, stratify it.",
    "imbalance.title": "Imbalance",
    "imbalance.evidence": (
        "The class {largest} outnumbers {smallest} by {ratio:,.0f} to 1. Always predicting it is "
        "{share:.1%} accurate."
    ),
    "imbalance.cure": (
        "Stratify the splits, and judge by precision, recall and log loss. Move the threshold to "
        "suit your costs before you resample."
    ),
    "tiny classes.title": "Tiny classes",
    "tiny classes.evidence": "Too few rows to learn from and validate on: {classes}.",
    "tiny classes.cure": (
        "Check for misspelt labels, merge rare classes, or collect more. Use no more folds than "
        'the smallest has rows. If y is a quantity, pass task="regression".'
    ),
    "separation not checked.title": "Separation not checked",
    "separation not checked.evidence": (
        "{classes:,} classes of {parameters:,} parameters each are too many to test."
    ),
    "separation not checked.cure": "Set l2 > 0 to be safe.",
    "separation.title": "Separation",
    "separation.complete": (
        "The classes are completely separated, so unpenalised logistic weights grow without limit."
    ),
    "separation.partial": (
        "The classes are partly separated, so unpenalised logistic weights grow without limit."
    ),
    "separation.evidence": "{extent}",
    "separation.by columns": "{extent} Enough alone: {names}.",
    "separation.cure": (
        "Set l2 > 0. Check that no feature gives the label away, and merge rare categories."
    ),
    "singular scatter.title": "Singular scatter",
    "singular scatter.evidence": (
        "{cause}, so the within-class scatter matrix is singular and LDA cannot invert it."
    ),
    "singular scatter.columns": "No class varies in {names}",
    "singular scatter.rows": (
        "Rows less classes is {spare}, fewer than the {rank} independent features"
    ),
    "singular scatter.combination": "A combination of the columns is constant within each class",
    "singular scatter.cure": (
        "Use LDA(shrinkage=0.1) and tune it. Drop any column that gives the label away."
    ),
}


def template(key: str, count: object = None) -> str:
    """The one place where an id becomes words."""
    if key in PLURALS:
        singular, plural = PLURALS[key]
        return singular if count == 1 else plural
    return TEMPLATES[key]


class Phrase:
    """An id, and the values for its template, which may be phrases. `str` puts it into words."""

    def __init__(self, key: str, /, **values: object) -> None:
        self.key, self.values = key, values

    def __str__(self) -> str:
        return template(self.key, self.values.get("count")).format(**self.values)


class Listing:
    """Phrases or quoted names, of which `str` gives the first few."""

    def __init__(self, items: Iterable[Phrase | str]) -> None:
        self.items = tuple(items)

    def __str__(self) -> str:
        return listed(map(str, self.items), cut=template("list.cut"))


def counted(number: int, key: str) -> Phrase:
    return Phrase(key, count=number)


def noted(name: Phrase | str, note: Phrase | str) -> Phrase:
    return Phrase("list.noted", name=name, note=note)


def named(names: Iterable[object]) -> Listing:
    return Listing(map(quoted, names))


def quoted(value: object) -> str:
    """A name or a value from the user's data, on one short line."""
    text = repr(str(value)) if isinstance(value, str) else str(value)
    return text if len(text) <= 60 else f"{text[:57]}..."
