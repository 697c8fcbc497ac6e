"""Each finding appears on data that have the fault, and on no others."""

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array

from linbook import datasets, diagnose
from samples import overlapping_classes


def healthy(m=200, classes=2):
    X, y = overlapping_classes(m=m, d=4, classes=classes)
    return pd.DataFrame(X, columns=list("abcd")), pd.Series(y)


def found(*data, **options):
    return {finding.kind: set(finding.columns) for finding in diagnose(*data, **options)}


@given(
    seed=st.integers(0, 10**6),
    m=st.sampled_from([200, 3000]),
    d=st.integers(1, 8),
    classes=st.sampled_from([None, 2, 3]),
)
def test_healthy_data_give_an_empty_report(seed, m, d, classes):
    rng = np.random.default_rng(seed)
    X = np.c_[rng.normal(50, 5, (m, d)), rng.uniform(size=m), rng.random(m) < 0.3]
    y = X[:, 0] + 10 * rng.normal(size=m)
    if classes:
        y = np.argsort(np.argsort(y)) * classes // m
    report = diagnose(X, y)
    assert not report and str(report).endswith("Nothing found.")


def with_row(X, row, **values):
    X = X.copy()
    for name, value in values.items():
        X[name] = X[name].astype(object if isinstance(value, str) else float)
        X.loc[row, name] = value
    return X


@pytest.mark.parametrize(
    ("spoil", "expected"),
    [
        (lambda X, y: X.assign(b=X.b * 1e4), {"mismatched scales": "b"}),
        (lambda X, y: X.assign(b=X.b * 1e-200, c=X.c * 1e200), {"mismatched scales": "bc"}),
        (lambda X, y: X.assign(b=X.b * 20), {}),
        (lambda X, y: X.assign(e=0.1), {"constant columns": "e"}),
        (lambda X, y: X.assign(e=X.a - 2 * X.c + 7), {"dependent columns": "ace"}),
        (lambda X, y: X.assign(e=X.a > 0, f=X.a <= 0), {"dependent columns": "ef"}),
        (
            lambda X, y: X.assign(a=1.0, e=X.d),
            {"constant columns": "a", "dependent columns": "de"},
        ),
        (lambda X, y: X.assign(e=X.a + np.sin(X.index) / 1e3), {"nearly dependent columns": "ae"}),
        (lambda X, y: X.assign(e=X.a + np.sin(X.index)), {}),
        (lambda X, y: with_row(X, 7, a=30), {"high leverage": ""}),
        (lambda X, y: with_row(X, 7, a=4), {}),
        (lambda X, y: with_row(X, 7, a=np.nan, c=np.inf), {"missing values": "ac"}),
        (lambda X, y: X.assign(e=np.nan), {"missing values": "e"}),
        (
            lambda X, y: X.assign(e=pd.array([None, *np.arange(199) % 7], "Int64")),
            {"missing values": "e"},
        ),
        (lambda X, y: with_row(X, 7, a="n/a"), {"numbers stored as text": "a"}),
        (lambda X, y: X.assign(e=pd.date_range("2020", periods=200)), {"dates": "e"}),
        (lambda X, y: X.assign(e=np.sin(X.index) + 20 * y), {"leak": "e", "separation": "e"}),
        (lambda X, y: X.assign(e=(y == 1) & (X.a > 0)), {"separation": "e"}),
        (lambda X, y: X.assign(e=y), {"leak": "e", "separation": "e", "singular scatter": "e"}),
        (lambda X, y: X.assign(e=X.a + y), {"separation": "", "singular scatter": ""}),
    ],
)
def test_a_fault_in_the_features_is_found_and_nothing_else(spoil, expected):
    X, y = healthy()
    spoiled = spoil(X, y)
    before, findings = spoiled.copy(), found(spoiled, y)
    assert findings.keys() == expected.keys()
    for kind, columns in expected.items():
        assert findings[kind] == set(columns) or kind == "mismatched scales"
        assert findings[kind] >= set(columns)
    pd.testing.assert_frame_equal(spoiled, before)


@pytest.mark.parametrize(
    ("sizes", "kinds"),
    [
        ([300, 100], set()),
        ([380, 20], {"imbalance"}),
        ([392, 8], {"imbalance", "tiny classes"}),
        ([190, 190, 20], {"imbalance"}),
        ([400], {"constant target"}),
    ],
)
def test_class_sizes(sizes, kinds):
    labels = np.repeat(["x", "y", "z"][: len(sizes)], sizes)
    assert found(healthy(400)[0], labels).keys() == kinds


def test_wide_data_are_not_also_blamed_on_single_columns_or_rows(rng):
    X = rng.normal(size=(30, 80))
    assert found(X, rng.normal(size=30)).keys() == {"too few rows"}
    assert found(X, np.arange(30) % 2).keys() == {"too few rows", "separation", "singular scatter"}


def test_the_evidence_names_rows_and_values_as_the_user_has_them():
    X, y = healthy()
    X = with_row(with_row(X, 7, a=30), 9, b="12,5").set_axis(X.index + 1000)
    text = " ".join(str(diagnose(X, y.where(y.index != 3))).split())
    for words in "the target (1)", "'b', cells such as '12,5'", "row 1007 ('a' = 30)":
        assert words in text


def test_real_data():
    assert "separation" in found(*datasets.load("breast_cancer"))
    assert "nearly dependent columns" in found(*datasets.load("longley"))
    assert found(*datasets.load("default")).keys() == {"imbalance", "mismatched scales"}
    assert found(*datasets.load("digits"))["constant columns"] == {
        f"pixel_{place}" for place in ("0_0", "4_0", "4_7")
    }


def test_counts_can_be_declared_a_quantity(rng):
    X, counts = healthy()[0], rng.poisson(2, 200)
    assert found(X, counts).keys() == {"count target"}
    assert "tiny classes" in found(X, counts, task="classification")
    assert found(X, counts, task="count") == {}
    assert found(X, counts, task="regression") == found(X) == {}


def test_names_stay_text_in_a_notebook():
    name = "<img src=x> $a$ \\(b\\)"
    html = BeautifulSoup(diagnose(healthy()[0].assign(**{name: 1}))._repr_html_(), "html.parser")
    assert html.img is None and repr(name) in html.get_text()
    assert all(text.parent.name == "code" for text in html.find_all(string=lambda s: "$" in s))


@pytest.mark.parametrize(
    "X",
    [
        [["a", "b"], ["c", "d"]],
        [[np.nan, 1], [2, None]],
        [[1, 2], [1, 2]],
        np.array([1.0, 2.0]),
        pd.DataFrame([[1, 2], [3, 5]], columns=["a", "a"]),
    ],
)
def test_hopeless_data_get_a_report_and_no_traceback(X):
    assert diagnose(X, [0, 1])


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (([[1], [2]], [1]), "each of the 2 rows"),
        ((np.zeros((0, 2)), []), "0 rows"),
        ((csr_array(np.eye(2)), [0, 1]), "dense"),
    ],
)
def test_what_is_not_a_data_set_is_refused(data, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        diagnose(*data)


def test_too_many_parameters_are_not_tested_for_separation(rng):
    report = diagnose(rng.normal(size=(1000, 30)), np.arange(1000) % 100, task="classification")
    assert "Separation not checked" in str(report)
    assert report[0].evidence == "100 classes of 31 parameters each are too many to test."


def finding(kind, *data, **options):
    (only,) = [each for each in diagnose(*data, **options) if each.kind == kind]
    return only


def test_numbers_stored_as_text_come_first_with_their_cells():
    X, y = healthy()
    X = X.assign(copy=y, b=np.nan, price=[f"${n:,}" for n in range(29_000, 29_200)])
    X.loc[[5, 8], "price"] = "#DIV/0!", " "
    first = diagnose(X, y)[0]
    assert (first.kind, first.columns) == ("numbers stored as text", ("price",))
    assert "'$29,000'" in first.evidence and "'#DIV/0!' in row 5, ' ' in row 8" in first.evidence


@pytest.mark.parametrize(
    ("kind", "cells"),
    [
        ("numbers stored as text", [" ", "1.5", "2.5", "3.5"]),
        ("non-numeric values", ["u", "v"]),
        ("missing values", [np.nan, 1, 2, 3]),
        ("constant columns", [1]),
        ("inconsistent labels", ["u", "U", "v"]),
        ("dates stored as text", ["2024-01-31", "2024-02-29"]),
        ("dependent columns", [1, 2, 3]),
    ],
)
def test_every_column_that_needs_action_is_named(kind, cells):
    X = pd.DataFrame({f"c{j}": np.resize(cells, 60) for j in range(12)})
    assert all(repr(name) in finding(kind, X).evidence for name in X)


def test_a_missing_indicator_is_not_constant():
    X, y = healthy()
    X = X.assign(a=X.a.mask(X.index % 5 == 0), no_a=X.index % 5 == 0)
    X["ticked"] = np.where(X.index % 3, np.nan, 1)
    assert found(X, y).keys() == {"missing values"}


def test_classes_are_counted_in_rows_that_have_gaps_too():
    X, y = healthy(540)[0], np.arange(540) < 20
    X.loc[:13, "a"] = np.nan
    assert (
        "False (520 rows) outnumbers True (20 rows) by 26 to 1"
        in finding("imbalance", X, y).evidence
    )
    assert "tiny classes" not in found(X, y)


def test_what_holds_only_in_the_complete_rows_is_not_reported():
    X, y = healthy()
    has_gap = X.index < 40
    X = X.assign(
        a=X.a.mask(has_gap),
        copy=X.b.mask(has_gap, X.c * X.d),
        narrow=np.where(has_gap, np.sin(X.index), np.cos(X.index) / 1e4),
        label=y.mask(has_gap, 1 - y),
    )
    assert not found(X, y).keys() & {"dependent columns", "mismatched scales", "separation", "leak"}


def test_a_far_row_is_found_though_it_has_a_gap():
    X = with_row(healthy()[0], 7, a=np.nan, b=500)
    assert "row 7 ('b' = 500)" in finding("high leverage", X).evidence


@pytest.mark.parametrize(
    "copy",
    [
        lambda y: y.map({0: "stayed", 1: "left"}),
        lambda y: y.map({0: "stayed", 1: "left"}).astype("category"),
        lambda y: y.map({0: "stayed", 1: "left"}).mask(y.index % 4 == 0),
        lambda y: y.map({0: "stayed", 1: "left"}).mask(y.index < 2, "left"),
        lambda y: y.map({0: "u", 1: "v"}) + (y.index % 5).astype(str),
        lambda y: pd.Series(pd.date_range("2020", periods=200)).where(y == 1),
        lambda y: pd.Series([f"reason {n}" for n in y.index]).where(y == 1),
        lambda y: (2 + np.sin(y.index.to_series())).mask((y == 1) | (y.index < 3), 0),
        lambda y: y * 7 + y.index % 2 * 10,
    ],
)
def test_a_column_of_any_kind_that_copies_the_label_is_found(copy):
    X, y = healthy()
    assert found(X.assign(e=copy(y)), y)["leak"] == {"e"}


def test_unrelated_text_is_no_leak_even_with_many_categories(rng):
    for levels in 2, 20, 60, 150, 1000:
        X = pd.DataFrame(rng.integers(levels, size=(200, 10))).map("c{}".format)
        assert "leak" not in found(X, rng.random(200) < 0.08)


def test_labels_are_shown_with_their_counts():
    X, y = healthy()[0], np.repeat(["good", "bad", "Bad", "bad "], [110, 60, 25, 5])
    report = diagnose(X, y)
    assert "'bad' (60 rows) / 'Bad' (25 rows) / 'bad ' (5 rows)" in report[0].evidence
    assert "4 classes: 'good' (110 rows), 'bad' (60 rows)" in report.summary


@pytest.mark.parametrize(
    ("counts", "read_as"),
    [
        ([3541, 599, 176, 48, 20, 12, 5, 1, 4], "a count"),  # hospital stays
        ([30, 55, 52, 35, 18, 7, 3], "a count"),
        ([50, 50, 50], "3 classes"),
        ([178, 182, 177, 183, 181, 182, 181, 179, 174, 180], "10 classes"),
        ([0, 10, 20, 60, 150, 100], "5 classes"),  # ratings
        ([0, 70, 76, 17, 0, 13, 9, 29], "6 classes"),  # kinds of glass
    ],
)
def test_counts_are_told_from_numbered_classes(counts, read_as, rng):
    y = np.repeat(np.arange(len(counts)), counts)
    assert f"y is read as {read_as}" in diagnose(rng.normal(size=len(y)), y).summary


def test_codes_with_leading_zeros_are_not_numbers():
    X = pd.DataFrame({"region": np.resize(["01", "22", "07"], 60)})
    assert found(X).keys() == {"non-numeric values"}


def test_masked_cells_are_missing():
    X = np.ma.masked_greater(healthy()[0].to_numpy(), 1)
    assert "missing values" in found(X)


def test_a_row_that_is_far_only_as_a_combination_blames_no_cell():
    X, _ = healthy()
    X = with_row(X.assign(b=X.a + np.sin(X.index) / 5), 7, a=1.0, b=-1.0)
    (finding,) = diagnose(X)
    assert "row 7 (the combination of its values)" in finding.evidence


def test_labels_that_no_classifier_takes_are_not_classes():
    X, y = healthy()
    assert "a quantity" in diagnose(X, y / 2 + 0.25).summary
    assert "2 classes" in diagnose(X, y.astype(str).mask(y.index < 15, "nan")).summary


def test_a_column_of_lists_is_refused_by_name():
    with pytest.raises(TypeError, match="column 'tags'"):
        diagnose(healthy()[0].assign(tags=[["a", "b"]] * 200))


def test_a_quantity_taken_for_214_classes_gets_a_report():
    X, y = datasets.load("diabetes")
    assert "tiny classes" in found(X, y.astype(int), task="classification")
