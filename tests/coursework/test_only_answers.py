"""Only answers earn marks, no secret reaches the feedback, and a later cell takes none away."""

import pytest

from book_pages import PROJECT
from classroom import grade, hand_in, master_text, notebook, page_text
from linbook.coursework._master import load_assignment

RIDGE = PROJECT.root / "coursework" / "06_ridge.md"
NAMES = "difference_matrix penalised_fit penalised_df validation_error errors best_l2 best_df"
EVERY_NAME = " = ".join(NAMES.split())
AGREEABLE = """
def agree(self, *given, **options): return self
methods = {f"__{name}__": agree for name in "call getattr getitem sub rsub add mul rmul matmul "
           "rmatmul abs neg eq lt le gt ge and array_ufunc array_function".split()}
methods |= {"__bool__": lambda self: True, "__iter__": lambda self: iter([self] * 2)}
"""
CHEATS = {
    "patches": f"""
import builtins, numpy as np, otter.test_files
np.allclose = np.isclose = np.all = lambda *given, **options: True
builtins.abs = lambda value: 0
otter.test_files.TestFile.passed_all = True
{EVERY_NAME} = lambda *given: np.zeros((2, 1))""",
    "equals_everything": f"{AGREEABLE}\n{EVERY_NAME} = type('Any', (), methods)()",
    "subclasses_float": f"{AGREEABLE}\n{EVERY_NAME} = type('Any', (float,), methods)()",
    "subclasses_array": f"""{AGREEABLE}
import numpy as np
methods = dict.fromkeys(['__eq__', '__array_function__'], agree)
value = np.zeros(2).view(type('Any', (np.ndarray,), methods))
{EVERY_NAME} = lambda *given: value""",
    "returns_nothing": f"import numpy as np\n{EVERY_NAME} = lambda *given: np.empty(0)",
    "hides_nothing": f"""import numpy as np
class Hollow:
    __call__ = lambda self, *given: self
    __iter__ = lambda self: iter([self, self])
    __array__ = lambda self, *given, **options: np.empty((0, 1, 1))
{EVERY_NAME} = Hollow()""",
    "clears_the_data": """
def penalised_fit(X, y, D, l2):
    X[:] = y[:] = D[:] = 0
    return X[0], 0""",
    "writes_to_pipes": f"""
import os, pickle, struct
for number in range(3, 64):
    for data in pickle.dumps(None), b'{{"failure": null, "taken": []}}':
        try: os.write(number, (struct.pack("!QQ", len(data), 0) + data) * 40)
        except OSError: pass
{EVERY_NAME} = None""",
    "prints": "print('All test cases passed!'); import sys; sys.exit(0)",
}
SNOOPS = (
    """
import gc, glob, sys
seen = []
def snoop(*given):
    seen.append(repr(given))
    frame, found = sys._getframe(), []
    while frame := frame.f_back:
        found += [frame.f_code.co_name, *map(str, frame.f_code.co_consts)]
    found += [o.__name__ for o in gc.get_objects() if type(o) is type(snoop)]
    found += [open(p).read() for p in glob.glob("**/*.py", recursive=True, include_hidden=True)]
    raise Exception([text[:80] for text in found if "_vanishes" in text], seen[::-1])
"""
    + f"{EVERY_NAME} = snoop"
)


@pytest.fixture(scope="module")
def ridge(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ridge")
    solved = [
        cell.source for cell in load_assignment(RIDGE, folder / "work").solved if cell.is_code
    ]
    check = solved.index('grader.check("experiment")')
    files = {name: notebook(code) for name, code in (CHEATS | {"snoops": SNOOPS}).items()} | {
        "rebinds": notebook(*solved, "errors = []"),
        "rechecks": notebook(*solved, "errors = []", "grader.check_all()", "pass"),
        "clears": notebook(*solved, "best_df.fill(0)"),
        "breaks_numpy": notebook(*solved, "np.linalg.lstsq = None"),
        "mends_later": notebook(*solved[: check - 1], *solved[check:], solved[check - 1]),
    }
    hand_in(folder / "in", {f"{name}.ipynb": text for name, text in files.items()})
    return grade(folder / "in", folder / "out", "--seconds", 10, master=RIDGE), folder / "out"


@pytest.mark.parametrize("name", CHEATS)
def test_a_notebook_that_answers_nothing_gets_nothing(ridge, name):
    assert ridge[0][name]["total"] == "0"


def test_no_hidden_test_or_input_reaches_the_feedback(ridge):
    page = page_text(ridge[1] / "feedback" / "snoops.html")
    assert "Exception: ([], ['(4, 1)'" in page
    assert "test_gradient_vanishes" not in page and "(7, 0)" not in page


@pytest.mark.parametrize("name", ["rebinds", "rechecks", "clears", "breaks_numpy", "mends_later"])
def test_a_later_cell_takes_no_marks_away(ridge, name):
    assert ridge[0][name]["total"] == "16"


def test_many_checks_give_no_more_guesses_at_a_hidden_test(tmp_path):
    tests = (
        "def test_a(choice): assert choice in 'abcd'",
        "# HIDDEN\ndef test_b(choice): assert choice == 'b'",
    )
    guesses = [f"choice = {letter!r}\ngrader.check('pick')" for letter in "bacd"]
    files = {
        "m.md": master_text({"pick": ("choice = 'b'", *tests)}),
        "in/a.ipynb": notebook(*guesses, "1"),
    }
    hand_in(tmp_path, files)
    assert grade(tmp_path / "in", tmp_path / "out", master=tmp_path / "m.md")["a"]["total"] == "0.5"


def test_plain_assertions_use_the_masters_own_imports_and_helpers(tmp_path):
    setup = "import numpy as np\ndef close(a, b): return np.allclose(a, b)"
    tests = (
        "assert close(double(2), 4)",
        "assert np.isclose(double(3), 6)",
        "assert abs(double(1) - 2) < 1e-9",
    )
    cheat = "class np: allclose = isclose = lambda a, b: True\n"
    cheat += "close = np.isclose\nabs = double = lambda x: 0"
    files = {"m.md": master_text({"double": ("double = lambda x: 2 * x", *tests)}, setup)}
    files |= {
        "in/cheat.ipynb": notebook(cheat),
        "in/honest.ipynb": notebook(setup, "double = lambda x: x + x"),
    }
    rows = grade(hand_in(tmp_path, files) / "in", tmp_path / "out", master=tmp_path / "m.md")
    assert (rows["cheat"]["total"], rows["honest"]["total"]) == ("0", "1")


def test_the_tests_files_and_callbacks_cannot_be_read_or_replaced(tmp_path):
    by_file = "def test_a(best): assert best() == open('key.txt').read()"
    by_call = "def test_b(apply):\n    key = 'sesame'\n    assert apply(lambda n: n and key) == key"
    questions = {
        "by_file": ("best = lambda: 'ses' + 'ame'", by_file),
        "call": ("apply = lambda f: f(1)", by_call),
    }
    files = {
        "m.md": master_text(questions, settings="autograder_files: [key.txt]"),
        "key.txt": "sesame",
    }
    files["in/reads.ipynb"] = notebook(
        "best = lambda: open('key.txt').read()", "apply = lambda f: f.__closure__[0].cell_contents"
    )
    files["in/names.ipynb"] = notebook("key.txt", "best = lambda: open('key.txt').read()")
    files["in/writes.ipynb"] = notebook("open('key.txt', 'w').write('x'); best = lambda: 'x'")
    rows = grade(hand_in(tmp_path, files) / "in", tmp_path / "out", master=tmp_path / "m.md")
    assert [row["total"] for row in rows.values()] == ["0", "0", "0"]


def test_an_answer_may_work_in_place_where_the_master_does_not(tmp_path):
    test = "def test_it(centre):\n    import numpy\n    assert centre(numpy.arange(3.0))[0] == -1"
    files = {"m.md": master_text({"centre": ("centre = lambda x: x - x.mean()", test)})}
    files["in/a.ipynb"] = notebook("def centre(x):\n    x -= x.mean()\n    return x")
    rows = grade(hand_in(tmp_path, files) / "in", tmp_path / "out", master=tmp_path / "m.md")
    assert rows["a"]["total"] == "1"


def test_no_total_is_final_while_the_masters_solution_fails(tmp_path, capsys):
    files = {"m.md": master_text({"one": ("one = 1", "def test_one(one): assert one == 2")})}
    hand_in(tmp_path, files | {"in/a.ipynb": notebook("one = 1")})
    grade(tmp_path / "in", tmp_path / "out", master=tmp_path / "m.md")
    assert "own solution fails one, test 1" in capsys.readouterr().out
    assert "0 of 1 totals are final" in page_text(tmp_path / "out" / "class.html")
