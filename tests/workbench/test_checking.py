"""What a reader is told, for each way in which code can be wrong."""

import re
import sys
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest

from linbook._language import find_language, speaking
from linbook.workbench import check
from linbook.workbench._comparing import Tolerance, difference, shown
from linbook.workbench._exercise import Exercise, Mistake
from linbook.workbench._output import MOST_CHARACTERS, MOST_LINES
from linbook.workbench._running import run


def program(*body):
    return "import numpy as np\ndef centred(x):\n" + "".join(f"    {line}\n" for line in body)


CHECKS = """
case("two numbers", np.array([1.0, 3.0]), expect=[-1, 1])
case("three numbers", np.array([0.0, 1.0, 5.0]))
"""
DRAW = """
def draw(plot, centred):
    plot.axes(alt="<b>", xlabel="a < b", ylabel="y")
    plot.points(range(4), centred(np.arange(4.0)))
"""
MEDIAN = Mistake(program("return x - np.median(x)"), "The median is not the mean.")
CENTRED = Exercise("centred", program("..."), program("return x - x.mean()"), CHECKS, (MEDIAN,))


def ran(code, exercise=CENTRED):
    printed = []
    return run(exercise, code, printed.append), "".join(printed)


@pytest.mark.parametrize(
    "code",
    [
        program("return [each - sum(x) / len(x) for each in x]"),
        program("return (x - x.mean()).astype(np.float32)"),
        program("return x - x.mean()") + "import functools\ncentred = functools.partial(centred)",
        program("return x - x.mean()") + "np.seterr(all='raise')",
    ],
)
def test_any_right_answer_passes(code):
    report, _ = ran(code)
    assert (report.passed, report.verdict) == (True, "All 2 checks pass.")


@pytest.mark.parametrize(
    ("body", "fault"),
    [
        (["..."], "centred returned None"),
        (["return x"], "should be -1 at index [0], but it is 1."),
        (["return (x - x.mean())[:, None]"], "shape (2,), but it has the shape (2, 1)"),
        (["return 0.0"], "should be an array of shape (2,), but it is a single number"),
        (["return 'ab'"], "should be an array of numbers, but it is of type str"),
        (["return [1, [2, 3]]"], "but it is of type list"),
        (["return x * 1j"], "of type ndarray (complex128)"),
        (["return x * np.nan"], "contains NaN"),
        (["return x * np.inf"], "contains an infinity"),
        (["x -= x.mean()", "return x"], "changed its argument x"),
        (["y = 1", "return np.linalg.inv(x)"], "Line 4: LinAlgError"),
        (["raise SystemExit(3)"], "Line 3: SystemExit: 3"),
        (["return centred(x)"], "Line 3: RecursionError"),
    ],
)
def test_a_failure_names_its_cause_and_its_input(body, fault):
    report, _ = ran(program(*body))
    assert (report.passed, report.verdict) == (False, "Check 1 of 2 fails: two numbers.")
    assert fault in report.fault
    assert report.details["Input"] == "x = array([1., 3.])"
    assert report.details["Expected"] == "[-1, 1]"
    assert report.hint == ""


@pytest.mark.parametrize(
    ("code", "told"),
    [
        ("", "must define a function named centred"),
        ("centred = 3", "must define a function named centred"),
        ("x = 1\ny = （2）", "Line 2: SyntaxError: invalid character '（'"),
        ("def centred(x):\nreturn x", "Line 2: IndentationError"),
        ("\n\nimport no_such_library", "Only NumPy"),
    ],
)
def test_code_that_does_not_run_is_told_why(code, told):
    report, _ = ran(code)
    assert not report.passed and told in " ".join([report.verdict, report.fault, report.hint])


def test_a_hint_goes_to_code_that_behaves_as_the_mistake_does():
    report, _ = ran(program("return x - np.quantile(x, 0.5)"))
    assert report.verdict == "Check 2 of 2 fails: three numbers."
    assert report.hint == "A common cause: The median is not the mean."
    assert report.details["Got"] == "array([-1.,  0.,  4.])"
    assert ran(program("return x - (x.min() + x.max()) / 2"))[0].hint == ""


@pytest.mark.parametrize(
    ("expected", "got", "told"),
    [
        ((1.0, np.ones(2)), [1, [1, 1]], ""),
        ((1.0, 2.0), 1.0, "should be a tuple or list of 2 values, but it is of type float"),
        ((1.0, 2.0), (1.0, 2.0, 3.0), "should have 2 values, but it has 3"),
        ((1.0, 2.0), (1.0, np.ones(1)), "Part 2 of the result should be a single number"),
        ((1.0, 2.0), (1.0, None), "Part 2 of the result should be a number"),
        ([np.ones(1), (1, 2)], [[1], (1, 3)], "Part 2 of part 2 of the result should be 2,"),
        ({"a": 1}, {"b": 1}, "should have the keys ['a'], but it has ['b']"),
        ({"a": 1}, {"a": 2}, "The entry 'a' of the result should be 1,"),
        (np.array(["a", "b"]), ["a", "c"], "should be array(['a', 'b']"),
        (np.array([np.nan, np.inf]), [np.nan, np.inf], ""),
        (1.0, 1.000002, "should be 1, but it is 1.000002"),
    ],
)
def test_results_of_several_parts_are_compared_part_by_part(expected, got, told):
    found = difference(expected, got, Tolerance())
    assert told in found and bool(found) == bool(told)


@pytest.mark.parametrize("option", ["view=np.abs", "holds=lambda c: abs(c).sum() == 2"])
def test_a_case_may_accept_several_results(option):
    exercise = replace(CENTRED, checks=f'case("either sign", np.array([1.0, 3.0]), {option})')
    assert ran(program("return x.mean() - x"), exercise)[0].passed
    assert not ran(program("return x"), exercise)[0].passed
    assert "not of the kind" in ran(program("return 'ab'"), exercise)[0].fault


def test_an_input_is_shown_with_the_digits_that_tell_its_values_apart():
    assert shown(np.array([1e9, 1e9 + 1])) == "array([1.000000000e+09, 1.000000001e+09])"
    assert shown(np.array([1 / 3, 0.1 + 0.2, 0.3])) == "array([0.333333, 0.3     , 0.3     ])"


def test_prints_and_warnings_are_headed_by_their_case():
    _, printed = ran(program("print(len(x))", "np.log(-x)", "return x") + "print('top')")
    heading, warning = "--- two numbers ---", "Warning, line 4: invalid value encountered in log"
    assert printed.splitlines() == ["top", heading, "2", warning]


@pytest.mark.parametrize("flood", ["for i in range(10**4): print(i)", "print('x' * 10**6)"])
def test_a_flood_is_cut_short_and_the_checks_still_run(flood):
    report, printed = ran(CENTRED.solution + flood)
    assert report.passed and printed.endswith("[The output is cut short here.]\n")
    assert len(printed) < MOST_CHARACTERS + 50 and printed.count("\n") <= MOST_LINES + 2


def test_a_run_leaves_nothing_for_the_next():
    def settings():
        return np.geterr(), np.get_printoptions(), np.median, sys.getrecursionlimit(), sys.stdout

    before = settings()
    meddling = """import builtins, sys, numpy as np
helper = builtins.planted = np.median = 1
np.seterr(all="raise"); np.set_printoptions(precision=1); np.random.seed(1)
sys.setrecursionlimit(5000); sys.stdout = None"""
    ran(meddling)
    assert settings() == before
    for name in "helper", "planted":
        assert "NameError" in ran(name)[0].fault
    _, printed = ran("import numpy as np; print(np.random.rand())")
    assert float(printed) != np.random.RandomState(1).rand()


def test_a_wrong_result_is_drawn_and_a_failure_while_drawing_is_not_a_pass():
    exercise = replace(CENTRED, checks=CHECKS + DRAW)
    right, wrong = (ran(code, exercise)[0] for code in (CENTRED.solution, program("return x**2")))
    assert right.picture and wrong.picture and right.picture != wrong.picture
    report, _ = ran(program("assert len(x) < 4", "return x - x.mean()"), exercise)
    assert not report.passed and report.fault == "Line 3: AssertionError"


def test_in_a_notebook_a_blank_raises_nothing_and_the_picture_is_sound(capsys, monkeypatch):
    displayed = []
    monkeypatch.setattr("IPython.display.display", displayed.append)
    packed = replace(CENTRED, checks=CHECKS + DRAW).packed()
    check(lambda x: None, packed)
    assert "centred returned None" in capsys.readouterr().out and not displayed
    check(lambda x: x - np.mean(x), packed)
    assert capsys.readouterr() == ("All 2 checks pass.\n", "")
    svg = ElementTree.fromstring(re.search("</style>.*?(<svg.*</svg>)", displayed[0].data)[1])
    assert svg.get("aria-label") == "<b>" and "a < b" in svg.itertext()


def test_a_notebook_is_told_in_its_language_but_for_pythons_own_errors(capsys):
    with speaking(find_language("zh")):
        check(lambda x: 1 / 0, CENTRED.packed())
        fault = difference((1, {"w": 2}), (1, {"w": 3}), Tolerance())
    told = capsys.readouterr().out
    assert told.startswith("第 1 项检查（共 2 项）未通过：two numbers。\n")
    assert "行：ZeroDivisionError: division by zero" in told and "\n期望结果：\n" in told
    assert fault == "返回值的第 2 项中键 'w' 对应的值应为 2，实际为 3。"
