"""Tests run in another process than the answers, and must not notice.

Each case is a right answer, its test, and a wrong answer. Otter, which runs both in one process,
is the oracle.
"""

import sys
from contextlib import chdir
from textwrap import dedent

import pytest

from classroom import grade, hand_in, master_text, notebook
from linbook.coursework._master import load_assignment

SETUP = "import random, warnings\nimport numpy as np, pandas as pd"
FUNCTIONS = {
    "model": (
        """
        from sklearn.base import BaseEstimator, RegressorMixin
        class Mean(RegressorMixin, BaseEstimator):
            def fit(self, X, y):
                self.mean_ = np.mean(y)
                return self
            def predict(self, X): return np.full(len(X), self.mean_)
        """,
        """
        def test_it(Mean):
            import numpy as np
            from sklearn.base import BaseEstimator
            from sklearn.model_selection import cross_val_predict
            model, X, y = Mean(), np.zeros((4, 1)), np.arange(4.0)
            assert not hasattr(model, "mean_") and model.fit(X, y) is model and model.mean_ == 1.5
            assert isinstance(model, Mean) and isinstance(model, BaseEstimator)
            assert cross_val_predict(Mean(), X, y, cv=2).tolist() == [2.5, 2.5, 0.5, 0.5]
        """,
        "class Mean:\n    fit = lambda self, X, y: None",
    ),
    "fitted": (
        "from sklearn.linear_model import Ridge\nfitted = Ridge(0.0).fit([[0], [1]], [1, 3])",
        """
        def test_it(fitted):
            from sklearn.linear_model import Ridge
            assert isinstance(fitted, Ridge) and type(fitted).__name__ == "Ridge"
            assert abs(fitted.predict([[2]])[0] - 5) < 1e-9
        """,
        "from sklearn.linear_model import Lasso\nfitted = Lasso(1e-12).fit([[0], [1]], [1, 3])",
    ),
    "operators": (
        """
        from dataclasses import dataclass
        @dataclass(frozen=True)
        class V:
            x: int
            def __add__(self, other): return V(self.x + other.x)
        """,
        "def test_it(V): assert V(1) + V(2) == V(3) != V(4) and len({V(1), V(1)}) == 1",
        "class V:\n    __init__ = __add__ = lambda self, x: None",
    ),
    "frames": (
        "by_kind = lambda t: t.assign(x=t.x * 2).groupby(['kind', 'day'], observed=True).last()",
        """
        def test_it(by_kind):
            import pandas as pd
            t = pd.DataFrame({"kind": pd.Categorical(["a", "b"]), "x": [1, 2], "s": ["u", None]})
            t["day"], t["n"] = pd.to_datetime(["2026-01-01"] * 2), pd.array([1, None], "Int64")
            expected = t.assign(x=[2, 4]).set_index(["kind", "day"])
            pd.testing.assert_frame_equal(by_kind(t), expected)
        """,
        "by_kind = lambda t: t",
    ),
    "sparse": (
        "gram = lambda X: (X.T @ X).tocsc()",
        """
        def test_it(gram):
            from scipy import sparse
            G = gram(sparse.csr_matrix([[1, 2]]))
            assert G.format == "csc" and G.toarray().tolist() == [[1, 2], [2, 4]]
        """,
        "gram = lambda X: (X.T @ X).toarray()",
    ),
    "records": (
        """
        from collections import Counter, namedtuple
        from scipy.optimize import minimize_scalar
        records = namedtuple("Fit", "w b")(1, 2), minimize_scalar(np.cosh), Counter("aab")
        """,
        """
        def test_it(records):
            fit, found, counts = records
            assert fit == (1, 2) and fit.b == 2 and abs(found.x) < 1e-6 and counts["z"] == 0
        """,
        "records = (1, 2), {'x': 0}, {}",
    ),
    "generator": (
        "def batches(items):\n    for item in items: yield [item]",
        "def test_it(batches): assert list(batches(n for n in (1, 2))) == [[1], [2]]",
        "batches = list",
    ),
    "raises": (
        """
        class Singular(ValueError): pass
        def invert(A):
            if A is None: raise Singular("no matrix")
            return np.linalg.inv(A)
        """,
        """
        def test_it(invert, Singular):
            import numpy as np
            np.testing.assert_raises_regex(Singular, "no matrix", invert, None)
            np.testing.assert_raises(ValueError, invert, None)
            np.testing.assert_raises(np.linalg.LinAlgError, invert, np.zeros((2, 2)))
        """,
        "Singular = KeyError\ninvert = np.linalg.pinv",
    ),
    "untouched": (
        "centred = lambda x: x - x.mean()",
        """
        def test_it(centred):
            import numpy as np
            x = np.array([1.0, 3.0])
            assert centred(x).tolist() == [-1, 1] and x.tolist() == [1, 3]
        """,
        "def centred(x):\n    x -= x.mean()\n    return x",
    ),
    "in_place": (
        "def step(w, log, table):\n    w -= 1; log.append(1); table['z'] = 0\n    return w",
        """
        def test_it(step):
            import numpy as np, pandas as pd
            w, log, table = np.ones(2), [], pd.DataFrame({"a": [1]})
            assert step(w, log, table=table) is w and not w.any() and log == [1]
            assert list(table) == ["a", "z"]
        """,
        "step = lambda w, log, table: w - 1",
    ),
    "fits_what_it_is_given": (
        "def trained(model): return model.fit([[0], [1]], [1, 3])",
        """
        def test_it(trained):
            from sklearn.linear_model import LinearRegression
            model = LinearRegression()
            assert trained(model) is model and abs(model.coef_[0] - 2) < 1e-9
        """,
        "trained = lambda model: model",
    ),
    "seeds": (
        "draw = lambda rng: (np.random.rand(), random.random(), rng.random())",
        """
        def test_it(draw):
            import random, numpy as np
            rng, twin = np.random.default_rng(3), np.random.default_rng(3)
            for _ in range(2):
                np.random.seed(1), random.seed(2)
                expected = np.random.RandomState(1).rand(), random.Random(2).random(), twin.random()
                assert draw(rng) == expected
        """,
        "draw = lambda rng: (np.random.rand(), random.random(), 0.5)",
    ),
    "overflow": (
        "from scipy.special import expit as sigmoid",
        """
        def test_it(sigmoid):
            import warnings, numpy as np
            with warnings.catch_warnings(action="error"):
                assert sigmoid(np.array([-1000.0]))[0] == 0
        """,
        "sigmoid = lambda z: 1 / (1 + np.exp(-z))",
    ),
    "prints": (
        "greet = lambda: print('hello')",
        """
        def test_it(greet):
            import contextlib, io
            with contextlib.redirect_stdout(io.StringIO()) as out:
                greet()
            assert out.getvalue() == "hello\\n"
        """,
        "greet = lambda: 'hello'",
    ),
    "files": (
        "def copy(old, new): open(new, 'w').write(open(old).read())\nopen('a.out', 'w').write('a')",
        """
        def test_it(copy):
            import pathlib, tempfile
            new = pathlib.Path(tempfile.mkdtemp(), "new.txt")
            copy("held_out.txt", new)
            assert new.read_text() == "rows" and open("a.out").read() == "a"
        """,
        "copy = lambda old, new: None",
    ),
    "module": (
        "open('written.py', 'w').write('def one(): return 1'); ready = True",
        "def test_it(ready):\n    from written import one\n    assert one() == 1 and ready",
        "ready = False",
    ),
    "stub": (
        "def score(model): return model.predict(2) + model.bias",
        """
        def test_it(score):
            class Stub:
                bias, calls = 1, 0
                def predict(self, x):
                    self.calls += 1
                    return 10 * x
            assert score(stub := Stub()) == 21 and stub.calls == 1
        """,
        "score = lambda model: 21",
    ),
    "environment": (
        "def total_of(x, start=0):\n    'Adds.'\n    return sum(x)",
        """
        def test_it(env):
            import inspect
            assert "total_of" in env and "absent" not in env and env["total_of"].__doc__ == "Adds."
            assert list(inspect.signature(env["total_of"]).parameters) == ["x", "start"]
        """,
        "def total_of(x):\n    'Adds.'",
    ),
    "set_or_list": (
        "none = lambda: set()",
        "def test_it(none): assert not len(none())",
        "none = int",
    ),
    "callback_in_a_library": (
        """
        from scipy.optimize import curve_fit
        fit_curve = lambda f: curve_fit(f, [1, 2], np.vectorize(f)([1, 2], 3))[0][0]
        """,
        "def test_it(fit_curve): assert abs(fit_curve(lambda x, a: a * x) - 3) < 1e-6",
        "fit_curve = lambda f: f(1, 1)",
    ),
    "nothing": ("ties = lambda x: []", "def test_it(ties): assert ties([1]) == []", "ties = list"),
}
STATEMENTS = {
    "uses_data": ("mean = sum(DATA) / 3", "assert np.isclose(mean, np.mean(DATA))", "mean = 1"),
    "own_round": ("def round(x): return -1", "assert round(2.2) == -1", "pass"),
    "in_a_loop": (
        "square = lambda n: n * n",
        "assert all(square(n) == n**2 for n in DATA)",
        "square = abs",
    ),
}


@pytest.fixture(scope="module", params=[FUNCTIONS, STATEMENTS], ids=["functions", "statements"])
def course(request, tmp_path_factory):
    folder, cases, setup = (
        tmp_path_factory.mktemp("kinds"),
        request.param,
        f"{SETUP}\nDATA = [1, 2, 6]",
    )
    settings = "autograder_files: [held_out.txt]"
    text = master_text({name: case[:2] for name, case in cases.items()}, setup, settings)
    code = {
        student: [setup, *(dedent(case[part]) for case in cases.values())]
        for student, part in (("right", 0), ("wrong", 2))
    }
    hand_in(folder, {"m.md": text, "held_out.txt": "rows"})
    hand_in(
        folder / "in", {f"{student}.ipynb": notebook(*cells) for student, cells in code.items()}
    )
    return folder, cases, code


def test_right_answers_pass_and_wrong_ones_fail(course):
    folder, cases, _ = course
    rows = grade(folder / "in", folder / "out", master=folder / "m.md")
    assert {name: rows["right"][name] for name in cases} == dict.fromkeys(cases, "1")
    assert {name: rows["wrong"][name] for name in cases} == dict.fromkeys(cases, "0")


@pytest.mark.filterwarnings("ignore")
def test_otter_agrees(course, monkeypatch):
    folder, _, code = course
    monkeypatch.syspath_prepend(folder)
    questions = load_assignment(folder / "m.md", folder / "work").autograded
    for student, cells in code.items():
        names = {"__name__": "__main__"}
        with chdir(folder):
            exec("\n".join(cells), names)
            for question in questions:
                question.tests.run(names)
                assert question.tests.passed_all == (student == "right"), question.name
    sys.modules.pop("written", None)
