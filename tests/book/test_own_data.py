"""The figures that take a reader's X and y: each one draws, or names what is wrong."""

import re
from functools import partial

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.sparse import csr_array

from linbook._language import languages, message_key, speaking
from linbook.explore import Explorable
from linbook.figures import evaluation, imbalance, lasso, lda, logistic, ridge
from linbook.figures.gradient_descent import _ExactDescent, loss_curves
from linbook.maths.descent import gradient_descent
from linbook.maths.least_squares import squared_loss, with_ones
from small_explorable import in_notebook

QUANTITIES = [ridge.coefficient_path, ridge.validation_curve, lasso.path, loss_curves]
ANY_SHAPE = [*QUANTITIES, evaluation.threshold_curves, imbalance.remedies]
ALL = [*ANY_SHAPE, lda.projection, lda.two_views, logistic.penalty_and_rate]


def table(m=60, d=2):
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.normal(size=(m, d)) * np.geomspace(1, 5, d) + 2, index=range(m, 0, -1))
    return X.add_prefix("c"), (X[0] + rng.normal(size=m) > 2.6).astype(int)


def assert_draws(figure):
    if isinstance(figure, Explorable):
        frame = figure._frame(figure._positions())
        assert frame.readouts and all(frame.layers) and frame.flags == []
    else:
        assert "<svg" in figure._repr_mimebundle_()["text/html"]


@pytest.mark.parametrize("figure", ALL)
def test_nullable_columns_with_dollars_in_their_names_are_drawn(figure):
    X, y = table()
    assert_draws(figure(X.convert_dtypes().set_axis(["$a_$", "_b"], axis=1), y.to_frame()))


@pytest.mark.parametrize("language", languages()[1:], ids=lambda language: language.code)
@pytest.mark.parametrize("figure", ALL)
def test_every_word_is_translated_and_no_name_of_the_readers(figure, language):
    X, y = table(d=2 if figure is logistic.penalty_and_rate else 3)
    names = ["Weight", "Recall", "Precision"][: X.shape[1]]
    drawn = figure(X.set_axis(names, axis=1), y)
    with speaking(language):
        if isinstance(drawn, Explorable):
            in_notebook(drawn)
        else:
            drawn._repr_mimebundle_()
        catalogue = drawn._vocabulary._catalogue()
    messages = drawn._vocabulary.messages("")
    assert [each for each in messages if message_key(each) not in catalogue] == []
    assert not [name for name in names if re.search("tick|legend", messages.get(name, ""))]


@pytest.mark.parametrize("figure", ANY_SHAPE)
@pytest.mark.parametrize("shape", [(60, 1), (40, 100), (50_000, 3)])
def test_one_column_wide_data_and_many_rows_are_drawn(figure, shape):
    X, y = table(*shape)
    frame = (drawn := figure(X.squeeze(), y))._frame(drawn._positions())
    assert frame.readouts and 0 < sum(map(len, frame.layers)) < 20_000


@pytest.mark.parametrize("figure", [*ALL, imbalance.compare_remedies])
@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda X, y: (X, None), "both X and y"),
        (lambda X, y: (X.assign(town="Ely"), y), r"not numbers: \['town'\]"),
        (lambda X, y: (X.assign(day=pd.Timestamp(0)), y), r"not numbers: \['day'\]"),
        (lambda X, y: (X.assign(c1=X["c1"].shift()), y), r"missing values: \['c1'\]"),
        (lambda X, y: (X.to_numpy() * [1, np.inf], y), r"infinite.*\[1\]"),
        (lambda X, y: (np.full((60, 30), np.nan), y), r"7\] and 22 more"),
        (lambda X, y: (X, y.shift(3)), "missing.* 3 of 60 rows"),
        (lambda X, y: (X, X), r"shape \(60, 2\)"),
        (lambda X, y: (csr_array(X), y), "sparse"),
    ],
)
def test_every_figure_names_the_fault(figure, spoil, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        figure(*spoil(*table()))


@pytest.mark.parametrize("figure", QUANTITIES)
def test_a_regression_figure_refuses_words_and_takes_the_cure_that_it_suggests(figure):
    X, y = table()
    words = y.map({0: "good", 1: "bad"})
    with pytest.raises(ValueError, match=r"needs numbers in y.*y == label"):
        figure(X, words)
    assert figure(X, words == "bad").readouts() == figure(X, y).readouts()
    with pytest.raises(ValueError, match="y holds infinity"):
        figure(X, y.replace(1, np.inf).astype(object))


def test_the_lasso_tells_apart_long_names_that_begin_alike():
    X, y = table()
    figure = lasso.path(X.add_prefix("missingindicator_"), y)
    bars = figure._scene.svgs(["", ""], "lasso")[1]
    assert "_c0<" in bars and "_c1<" in bars


def test_the_lasso_does_not_count_rounding_error_as_a_second_indicator():
    X, y = table(200)
    is_high = X["c0"] > 2.5
    figure = lasso.path(pd.get_dummies(is_high).assign(c1=X["c1"]), y)
    assert max(figure.readouts(l1=l1)["Features kept"] for l1 in figure.controls["l1"].values) == 2


class TestLossCurves:
    @pytest.mark.parametrize("shape", [(60, 3), (8, 20)])
    @pytest.mark.parametrize("share", [0.01, 0.9, 1.01])
    def test_the_curve_is_that_of_descent_step_by_step(self, shape, share):
        X, y = (part.to_numpy(float) for part in table(*shape))
        A = with_ones(X)
        objective = partial(squared_loss, A, y)
        eta = share * 2 / np.linalg.eigvalsh(A.T @ A / len(y))[-1]
        start = np.r_[y.mean(), np.zeros(shape[1])]
        losses = gradient_descent(objective, start, eta, steps=100, tol=0).losses
        gaps = losses - objective(np.linalg.lstsq(A, y)[0])[0]
        assert _ExactDescent(X, y).gap(share, range(101)) == approx(gaps / gaps[0], abs=1e-10)

    @pytest.mark.parametrize("version", ["raw", "standardised"])
    def test_the_readouts_are_those_of_a_real_descent(self, version):
        X, y = (part.to_numpy(float) for part in table())
        shown = loss_curves(X, y).readouts(share=0.1)
        A = with_ones(X if version == "raw" else (X - X.mean(axis=0)) / X.std(axis=0))
        objective, eta = partial(squared_loss, A, y), shown[f"η, {version}"]
        losses = gradient_descent(objective, [y.mean(), 0, 0], eta, steps=5000, tol=0).losses
        gaps = losses - objective(np.linalg.lstsq(A, y)[0])[0]
        assert eta == approx(0.1 * 2 / np.linalg.eigvalsh(A.T @ A / len(y))[-1])
        assert shown[f"κ, {version}"] == approx(np.linalg.cond(A.T @ A))
        assert shown[f"Steps, {version}"] == np.argmax(gaps <= gaps[0] / 1000)

    def test_only_the_limit_and_beyond_are_flagged(self):
        figure = loss_curves()
        for share in figure.controls["share"].values:
            expected = (
                [] if share < 1 else ["Oscillates for ever" if share == 1 else "Diverges"] * 2
            )
            assert figure._frame(figure._positions(share=share)).flags == expected

    def test_a_redundant_column_makes_kappa_infinite_but_descent_still_arrives(self):
        X, y = table()
        shown = loss_curves(X.assign(same=0.1), y).readouts()
        assert shown["κ, raw"] == shown["κ, standardised"] == "infinite"
        assert shown["Steps, standardised"] == loss_curves(X, y).readouts()["Steps, standardised"]

    def test_a_hopeless_descent_is_reported_as_such(self):
        X, y = table()
        assert loss_curves(X * [1, 1e9], y).readouts()["Steps, raw"] == "over 10¹²"

    @pytest.mark.parametrize(
        ("X", "y", "cause"),
        [
            ([1, 2, 3], [4, 4, 4], "constant"),
            ([4, 4, 4], [1, 2, 3], "constant"),
            ([-1, 0, 1], [1, 0, 1], "No column of X is correlated"),
        ],
    )
    def test_data_with_nothing_to_fit_are_refused(self, X, y, cause):
        with pytest.raises(ValueError, match=cause):
            loss_curves(X, y)
