"""The title, caption and description of each of the book's playgrounds, by its id."""

from linbook._language import WordTable

_ENGLISH = {
    "regression.title": "Fit a line",
    "regression.caption": "The thin vertical lines are the residuals of the first model.",
    "regression.alt": "Eleven points that rise from left to right, with their least-squares line.",
    "classification.title": "Fit a boundary",
    "classification.caption": (
        "The tint shows which class the first model predicts on each side of its boundary."
    ),
    "classification.alt": (
        "Eight circles on the left and eight triangles on the right, which overlap a little. The "
        "boundary of logistic regression runs between them."
    ),
    "leverage.title": "Move a point of high leverage",
    "leverage.caption": "One point that is far from the others in x can decide the slope.",
    "leverage.alt": (
        "Eight points close together on the left, and a ninth far to the right, all near their "
        "least-squares line."
    ),
    "outliers.title": "Drag an outlier",
    "outliers.caption": (
        "A point's influence on Huber's line equals its residual only inside the band."
    ),
    "outliers.alt": (
        "Nine points near a rising line, and a tenth below them. The least-squares line and "
        "Huber's line almost coincide."
    ),
    "shrinkage.title": "Spread the points, and the penalty matters less",
    "shrinkage.caption": (
        "Ridge multiplies the least-squares slope by the shrinkage factor, c / (c + λ)."
    ),
    "shrinkage.alt": (
        "Five points close together. The ridge line crosses the least-squares line at their mean, "
        "with half its slope."
    ),
    "separation.title": "Separate the classes",
    "separation.caption": "One point is all that keeps these weights finite.",
    "separation.alt": (
        "Circles on the left and triangles on the right, with one triangle among the circles."
    ),
    "lda-or-logistic.title": "Move a point that is already classified correctly",
    "lda-or-logistic.caption": (
        "Both models have a straight boundary, but they fit it to the same points in different "
        "ways."
    ),
    "lda-or-logistic.alt": (
        "Seven circles and seven triangles that overlap a little. The boundaries of logistic "
        "regression and LDA lie close together."
    ),
    "imbalance.title": "Four triangles among forty circles",
    "imbalance.caption": "Balanced weights make each triangle count as much as ten circles.",
    "imbalance.alt": (
        "A cloud of forty circles with four triangles at its right edge. The weighted boundary "
        "lies further into the circles than the plain one."
    ),
    "support-vectors.title": "Find the points that hold the boundary",
    "support-vectors.caption": "Only the support vectors determine the boundary.",
    "support-vectors.alt": (
        "Seven circles and seven triangles with an empty band between them. The points on the "
        "edges of the band are ringed."
    ),
}
WORDS = WordTable("playground", _ENGLISH)
