"""Messages that the figures show only with a reader's data, so that no page's catalogue has them.

The figures write these texts themselves. This table only lists them for translation.
"""

from linbook._language import WordTable

_ONLY_WITH_A_READERS_DATA = {
    "numbered_column": "column {0}",
    "error_in_y": "Root mean squared error in y",
    "measured_y": "Measured y",
    "predicted_y": "Predicted y",
    "no_penalty_is_best": "Least squares is best",
    "no_weights_are_best": "The mean of y is best",
    "standardised": "{0} (standardised)",
    "numbered_feature": "Feature {0} (standardised)",
    "across": "Across it, towards Fisher's direction",
    "right_of_the_line": "Predicted positive right of the line",
    "held_out_score": "Held-out score z",
    "relative_rows": "Rows, relative to the class's peak",
    "no_alarms": "no predicted positives",
    "too_few_for_smote": "SMOTE needs at least {0} rare rows, and has {1}",
    "remedies_caption": "Recall alone cannot show whether a remedy helps, because a remedy can "
    "also change the precision and the calibration. The metrics come from {0} common and {1} rare "
    "held-out rows, weighted to the chosen ratio.",
    "predicted": "Predicted {0}",
    "observed": "Observed {0}",
    "for_a_class": "For {0}",
}

WORDS = WordTable("readers_data", _ONLY_WITH_A_READERS_DATA)
