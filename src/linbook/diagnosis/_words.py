"""Every word of a report, under a stable id. The checks name ids; `Phrase` looks them up."""

from linbook._language import WordTable

_ENGLISH = {
    "rows.one": "{count:,} row",
    "rows.many": "{count:,} rows",
    "cells.one": "{count:,} cell",
    "cells.many": "{count:,} cells",
    "features.one": "{count:,} feature",
    "features.many": "{count:,} features",
    "categories.one": "{count:,} category",
    "categories.many": "{count:,} categories",
    "relations.one": "{count:,} exact linear relation",
    "relations.many": "{count:,} exact linear relations",
    "classes.one": "{count:,} class",
    "classes.many": "{count:,} classes",
    "findings.one": "{count:,} finding",
    "findings.many": "{count:,} findings",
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
    "chapter.16": "Generalised linear models",
    "report.headline": "{summary} {findings}.",
    "report.nothing": "Nothing found",
    "report.evidence": "Evidence:",
    "report.cure": "Cure:",
    "report.read": "Read:",
    "report.code": "Code:",
    "report.same code": "Define the model as in finding {number}.",
    "report.chapter": "chapter {number} ({title})",
    "between.items": "{one}, {next}",
    "between.spellings": "{one} / {next}",
    "between.sentences": "{one} {next}",
    "list.cut": "{items} and {more:,} more",
    "list.noted": "{name} ({note})",
    "summary": "{rows} and {features}.",
    "summary.with target": "{rows} and {features}; y is read as {target}.",
    "summary.regression": "a quantity",
    "summary.count": "a count",
    "summary.classes": "{size}: {labels}",
    "summary.empty": "empty",
    "the target": "the target",
    "rows.all": "In all {rows:,} rows",
    "rows.complete": "In the {rows:,} rows that have no gap in the columns compared",
    "filled": "For this check, each gap was filled with its column's median.",
    "cells.in row": "{cell} in row {row}",
    "cells.all read": "In {name}, cells such as {example} are stored as text.",
    "cells.some lost": (
        "In {name}, cells such as {example} are stored as text, and {size} cannot be converted: "
        "{cells}."
    ),
    "cells.none read": "In {name}, the cells are written like dates, but none is a valid date.",
    "numbers stored as text.title": "Numbers stored as text",
    "numbers stored as text.evidence": "{places} An encoder would make each number a category.",
    "numbers stored as text.cure": (
        "Check the decimal mark in the code, and run it. A cell that cannot be converted becomes "
        'a gap. If a column holds codes and not quantities, use astype("category") instead.'
    ),
    "inconsistent labels.title": "Inconsistent labels",
    "inconsistent labels.evidence": (
        "Some labels differ only in how they are typed, such as in case or spaces. {places}"
    ),
    "inconsistent labels.in": "In {name}: {sets}.",
    "inconsistent labels.cure": (
        "If they mean the same, replace each by its commonest spelling, as the code does."
    ),
    "constant target.title": "Constant target",
    "constant target.evidence": "Every known target is {value}, so there is nothing to learn.",
    "constant target.cure": (
        "If you made y by a comparison such as labels == event, make it with "
        "linbook.tables.is_event(labels, event), which shows the labels and their counts if the "
        "event is misspelt. If these rows are one part of a split, stratify the split."
    ),
    "leak.title": "Possible leakage",
    "leak.evidence": "{places}",
    "leak.values": (
        "The value of {name} alone gives the target in {right:,} of the {rows:,} rows compared."
    ),
    "leak.gaps": (
        "Whether {name} is missing gives the target in {right:,} of the {rows:,} rows compared."
    ),
    "leak.threshold": (
        "A threshold on {name} gives the target in {right:,} of the {rows:,} rows compared."
    ),
    "leak.ranges": "The classes do not overlap in {name}, in the {rows:,} rows compared.",
    "leak.order": (
        "The rank correlation of {name} with the target is {correlation:.4f}, in the {rows:,} "
        "rows compared."
    ),
    "leak.cure": (
        "Drop each of these columns, unless its value will be known when you make a prediction."
    ),
    "missing-value codes.title": "Missing-value codes",
    "missing-value codes.evidence": (
        "Numbers that are often used to mean a missing value lie outside the range of the rest. "
        "{places}"
    ),
    "missing-value codes.in": "In {name}: {values}.",
    "missing-value codes.cure": "Unless they are real measurements, turn them into gaps.",
    "dates stored as text.title": "Dates stored as text",
    "dates stored as text.evidence": "{places} An encoder would make each date a category.",
    "dates stored as text.ambiguous": (
        "There, {cell} could have the day or the month first, so check dayfirst in the code."
    ),
    "dates stored as text.cure": (
        "Convert them. A cell that cannot be converted becomes a gap. If a column holds codes and "
        'not dates, use astype("category") instead.'
    ),
    "identifiers.title": "Identifiers",
    "identifiers.evidence": "Nearly every row has a value of its own in {places}.",
    "identifiers.size": "{distinct:,} values in {rows:,} rows",
    "identifiers.cure": (
        "Drop each column that only names or numbers the rows. Keep one that measures something, "
        "such as time."
    ),
    "numeric codes.title": "Codes stored as numbers",
    "numeric codes.evidence": (
        "These columns hold whole numbers, and their headings suggest codes: {names}. A linear "
        "model would treat them as quantities."
    ),
    "numeric codes.cure": (
        "If they are codes, make them categories. If a code names a person or a site that has "
        "several rows, drop it and split the rows by that group."
    ),
    "count target.title": "A count as the target",
    "count target.evidence": (
        "The target holds whole numbers from {low:,.0f} to {high:,.0f}, and large values are "
        "rare. Least squares could predict a negative count."
    ),
    "count target.cure": (
        'Use Poisson regression. If the numbers are labels, pass task="classification" to '
        'diagnose; if they are ratings, pass task="regression".'
    ),
    "missing values.title": "Missing values",
    "missing values.evidence": "Empty or infinite in {affected:,} of {rows:,} rows: {places}.",
    "missing values.cure": (
        "Replace any infinity with NaN, and drop rows that have no target. Fill the features "
        "inside a pipeline, as Prepare does, so that the fill is learned from training rows only."
    ),
    "non-numeric values.title": "Non-numeric values",
    "non-numeric values.evidence": "Not numbers: {places}.",
    "non-numeric values.cure": (
        "Give each category an indicator column (one-hot encoding), as Prepare does."
    ),
    "dates.title": "Dates",
    "dates.evidence": "These columns hold dates or durations, which a model cannot fit: {names}.",
    "dates.cure": (
        "Turn them into days, as Prepare does. If the model will predict later rows, split the "
        "rows by time."
    ),
    "constant columns.title": "Constant columns",
    "constant columns.evidence": "The same in every row: {names}.",
    "constant columns.cure": "Drop them. They say nothing that the intercept does not say.",
    "too few rows.title": "Too few rows",
    "too few rows.evidence": (
        "{rows} to fit, for {features} and an intercept. With no more rows than parameters, an "
        "unpenalised model can fit noise perfectly."
    ),
    "too few rows.cure": "Add a penalty and choose it by cross-validation, or get more rows.",
    "mismatched scales.title": "Mismatched scales",
    "mismatched scales.evidence": (
        "Standard deviations run from {least:.3g} ({narrow}) to {most:.3g} ({wide}). Gradient "
        "descent will be slow, and a penalty will mostly shrink the weights of the columns with "
        "small standard deviations."
    ),
    "mismatched scales.cure": "Put StandardScaler before the model in a pipeline.",
    "dependent columns.title": "Dependent columns",
    "dependent columns.evidence": (
        "{where}, these columns satisfy {relations}, so their weights are not unique: {names}."
    ),
    "dependent columns.cure": "Drop {dropped}, or use a ridge penalty.",
    "nearly dependent columns.title": "Multicollinearity",
    "nearly dependent columns.evidence": (
        "{where}, the other columns almost determine {names}. The largest variance inflation "
        "factor (VIF) is {inflation:,.0f}."
    ),
    "nearly dependent columns.cure": (
        "Use a ridge penalty, and do not interpret those weights one by one."
    ),
    "high leverage.title": "High leverage",
    "high leverage.evidence": (
        "Far from the other rows, and so able to change the fit greatly: {size}. Each is shown "
        "with what is most unusual in it: {rows}."
    ),
    "high leverage.row": "row {row} ({name} = {value:.10g})",
    "high leverage.combination": "row {row} (the combination of its values)",
    "high leverage.hidden": "It also drops {more} whose leverage is high once these are gone.",
    "high leverage.cure": "{advice} A robust loss does not help.",
    "high leverage.look": (
        "Look these rows up, and keep them if they are right. If they are mistakes, correct them, "
        "or drop them with the code."
    ),
    "imbalance.title": "Imbalance",
    "imbalance.evidence": (
        "The class {largest} outnumbers {smallest} by {ratio:,.0f} to 1. Always predicting the "
        "largest class is {share:.1%} accurate."
    ),
    "imbalance.cure": (
        "Stratify the splits, and judge by precision, recall and log loss. {remedy}"
    ),
    "imbalance.threshold": (
        "Move the threshold to suit your costs. The code moves it to the rare class's share of "
        "the rows, which makes the recall of each class count equally."
    ),
    "imbalance.weights": (
        "If the recall of each class matters equally, weight the classes as the code does. The "
        "probabilities are then no longer calibrated."
    ),
    "tiny classes.title": "Tiny classes",
    "tiny classes.evidence": "Too few rows to learn from and validate on: {classes}.",
    "tiny classes.cure": "Correct any label that is misspelt. {remedy}",
    "tiny classes.collect": "Collect more rows, until each class has at least 10.",
    "tiny classes.quantity": 'If y is a quantity, pass task="regression" to diagnose.',
    "tiny classes.drop": "{otherwise} Otherwise, drop these classes with the code.",
    "separation not checked.title": "Separation not checked",
    "separation not checked.evidence": (
        "{classes:,} classes of {parameters:,} parameters each are too many to test."
    ),
    "separation not checked.cure": "Set l2 > 0, so that an optimum exists in any case.",
    "separation.title": "Separation",
    "separation.complete": (
        "The classes are completely separated, so unpenalised logistic weights grow without limit."
    ),
    "separation.partial": (
        "The classes are partly separated (quasi-complete separation), so unpenalised logistic "
        "weights grow without limit."
    ),
    "separation.alone": "These columns each separate them, at least partly: {names}.",
    "separation.evidence": "{said}",
    "separation.cure": "Set l2 > 0, and check that no feature is derived from the label.",
    "singular scatter.title": "Singular scatter",
    "singular scatter.evidence": "{said}",
    "singular scatter.columns": (
        "No class varies in {names}, so the within-class scatter matrix is singular and LDA cannot "
        "invert it."
    ),
    "singular scatter.rows": (
        "The number of rows minus the number of classes is {spare}, fewer than the {rank} "
        "independent features, so the within-class scatter matrix is singular and LDA cannot "
        "invert it."
    ),
    "singular scatter.combination": (
        "A combination of the columns is constant within each class, so the within-class scatter "
        "matrix is singular and LDA cannot invert it."
    ),
    "singular scatter.cure": "If you use LDA, give it shrinkage, and tune the amount.",
}
WORDS = WordTable("diagnosis", _ENGLISH)
