"""An assignment handed out in Chinese is graded by the same master, with the same marks."""

import json
import os
import shutil
import subprocess
import sys

import jupytext
import polib
import pytest
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

from book_pages import PROJECT
from classroom import (
    MASTER,
    MIDDLE,
    SLOPE,
    grade,
    hand_in,
    notebook,
    page_text,
    read_rows,
    run_grade,
)
from linbook._commands import BookError
from linbook._language import find_language
from linbook.cli import main
from linbook.coursework._assign import _lay_out, _look_for_secrets
from linbook.coursework._master import load_assignment
from linbook.coursework._notebook import Cell, code_of
from linbook.coursework._written import written_answers

ZH = find_language("zh")
CHINESE = {
    "Two averages": "两种平均",
    "Write the least-squares slope of a line through the origin.": "求过原点直线的最小二乘斜率。",
    "Points on y = 2x have 'slope' 2.": '直线 y = 2x 的"斜率"是 2。',
    "The residual should be orthogonal to x.": "残差应与 x 正交。",
    "Write the constant that minimises the absolute loss.": "求使绝对损失最小的常数。",
    "Why does the median resist an outlier?": "中位数为什么不怕离群点？",
    "Each point pulls with the same force, however far away it is. Two marks for each half.": (
        "每个点不论远近，拉力都相同。前后两半各得两分。"
    ),
}
WRONG = "def slope(x, y):\n    return 0"


def write_catalogue(master, translations):
    catalogue = polib.POFile()
    catalogue.extend(polib.POEntry(msgid=old, msgstr=new) for old, new in translations.items())
    (master.parent / "locale/zh").mkdir(parents=True, exist_ok=True)
    catalogue.save(str(master.parent / f"locale/zh/{master.stem}.po"))


@pytest.fixture
def master(tmp_path):
    path = shutil.copy(MASTER, tmp_path / "means.md")
    write_catalogue(path, CHINESE)
    return path


def text_of(cells):
    return "\n".join(cell.source for cell in cells)


def filled_in(assignment, slope=SLOPE, answer=None):
    """The handed-out notebook, with these answers."""
    handout = json.loads((assignment.student_folder / "means.ipynb").read_bytes())
    cells = [c for c in handout["cells"] if "otter_answer_cell" in c["metadata"].get("tags", [])]
    for cell, text in zip(cells, [slope, MIDDLE, answer], strict=True):
        cell["source"] = text or cell["source"]
    return json.dumps(handout)


def test_a_mixed_class_gets_the_same_marks_whichever_language_grades_it(master, tmp_path, capsys):
    english = load_assignment(master, tmp_path / "en")
    chinese = load_assignment(master, tmp_path / "zh", language=ZH)
    files = {
        "ann.ipynb": filled_in(english, answer="It counts sides."),
        "li.ipynb": filled_in(chinese, answer="它只看两侧的点数。"),
        "bob.ipynb": filled_in(english, WRONG),
        "wu.ipynb": filled_in(chinese, WRONG),
        "zhao.ipynb": "",
    }
    folder, out = hand_in(tmp_path / "in", files), tmp_path / "out"
    first = grade(folder, out, "--mark", "li", "why", "3", master=master)
    totals = {name: (row["total"], row["flag"]) for name, row in first.items()}
    expected = {"ann": "5", "li": "8", "bob": "2", "wu": "2", "zhao": ""}
    assert totals == {name: (total, "") for name, total in expected.items()}
    answers = {row["student"]: row["answer"] for row in read_rows(out / "marking.csv")}
    assert answers == {"ann": "It counts sides.", "li": "它只看两侧的点数。", "bob": "", "wu": ""}
    sheet, in_english = (out / "marking.csv").read_bytes(), page_text(out / "feedback/wu.html")

    write_catalogue(master, CHINESE | {"Why does the median resist an outlier?": "为何稳健？"})
    for options in ["--language", "zh"], []:
        capsys.readouterr()
        assert grade(folder, out, *options, master=master) == first
        assert "Ran 0 notebooks" in capsys.readouterr().out
        assert (out / "marking.csv").read_bytes() == sheet
        assert '<html lang="zh-CN">' in (out / "feedback/bob.html").read_text("utf-8")
    page = page_text(out / "feedback/bob.html")
    for words in "两种平均", "目前为 2 分", "残差应与 x 正交。", "行报错", "没有找到作答内容":
        assert words in page
    assert "31.5" not in page and "文件是空的" in page_text(out / "feedback/zhao.html")
    assert "前后两半" in (out / "rubric.md").read_text("utf-8")
    assert grade(folder, out, "--language", "en", master=master) == first
    assert page_text(out / "feedback/wu.html") == in_english


def test_the_lms_column_may_have_the_chinese_title(master, tmp_path):
    roster = "Student,ID,SIS User ID,Section,两种平均 (77)\nPoints Possible,,,,90\nLi,1,s1,A,\n"
    hand_in(tmp_path, {"in/li_1_5_means.ipynb": notebook(), "roster.csv": roster})
    options = "--roster", tmp_path / "roster.csv", "--partial"
    assert run_grade(tmp_path / "in", tmp_path / "out", *options, master=master) == 0
    assert read_rows(tmp_path / "out/canvas.csv")[-1]["两种平均 (77)"] == "50"


def test_a_student_s_folder_is_chinese_and_checks_in_any_locale(master, tmp_path):
    assignment = load_assignment(master, tmp_path / "scratch", language=ZH)
    wheel = hand_in(tmp_path, {"linbook.whl": ""}) / "linbook.whl"
    _lay_out(assignment, wheel, tmp_path / "release")
    student = tmp_path / "release/student"
    assert "填写学号" in (student / "README.txt").read_text("utf-8")
    text = text_of(assignment.blank)
    assert "分值" in text and not any(w in text for w in [*CHINESE, "Points", "Type your", "两半"])
    checks = "print(ascii([repr(grader.check('slope')), grader.check('middle')._repr_html_()]))"
    code = "\n".join([assignment.blank[0].source, WRONG, MIDDLE, checks])
    locale = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    run = subprocess.run(
        [sys.executable, "-c", code], cwd=student, env=locale, capture_output=True, check=True
    )
    printed = run.stdout.decode("unicode_escape")
    assert "测试 1：未通过。 直线 y = 2x 的" in printed and "middle：公开测试全部通过。" in printed
    assert "残差" not in printed


@pytest.mark.parametrize("place", ["over the question", "after the placeholder", "after the stamp"])
def test_a_chinese_answer_is_found_wherever_it_is_typed(master, tmp_path, place):
    blank = load_assignment(master, tmp_path / "en").blank
    *before, question, placeholder, end = load_assignment(master, tmp_path, language=ZH).blank
    if place == "over the question":
        question = Cell(False, "我的答案。")
    elif place == "after the stamp":
        question = Cell(False, f"{question.source}我的答案。")
    else:
        placeholder = Cell(False, f"{placeholder.source}我的答案。")
    (answer,) = written_answers([*before, question, placeholder, end], blank, 1)
    assert answer.removeprefix("[Found elsewhere in the notebook]\n\n") == "我的答案。"


def test_what_otter_adds_on_request_is_translated_too(master, tmp_path):
    settings = "# ASSIGNMENT CONFIG\ncheck_all_cell: true\nexport_cell: {instructions: Be on time.}"
    master.write_text(f"{master.read_text()}\n```{{raw-cell}}\n{settings}\n```\n")
    write_catalogue(master, CHINESE | {"Be on time.": "请按时提交。"})
    text = text_of(load_assignment(master, tmp_path, language=ZH).blank)
    assert all(
        words in text for words in ["再检查一遍", "## 提交", "导出前请先保存", "请按时提交。"]
    )


def test_a_teacher_starts_and_checks_a_catalogue(tmp_path, capsys):
    master = tmp_path / "own.ipynb"
    jupytext.write(jupytext.read(MASTER, fmt="md:myst"), master)
    plain = load_assignment(master, tmp_path / "plain", language=ZH)
    assert ZH.untranslated not in text_of(plain.solved) and "在这里作答" in text_of(plain.blank)

    assert main(["translations", str(master), "--update"]) == 1
    assert capsys.readouterr().out.count("missing") == len(CHINESE)
    assert [e.msgid for e in polib.pofile(str(tmp_path / "locale/zh/own.po"))] == list(CHINESE)
    write_catalogue(master, CHINESE)
    assert main(["translations", str(master)]) == 0

    master.write_text(master.read_text().replace("resist an outlier", "ignore an outlier"))
    edited = load_assignment(master, tmp_path / "edited", language=ZH)
    assert f"ignore an outlier? {ZH.untranslated}" in text_of(edited.blank)
    assert "1 of 7 passages" in edited.remarks[0]


def test_a_catalogue_is_never_handed_out(master, tmp_path):
    settings = "# ASSIGNMENT CONFIG\nfiles: [locale]"
    master.write_text(f"{master.read_text()}\n```{{raw-cell}}\n{settings}\n```\n")
    with pytest.raises(BookError, match="locale holds the master's translation"):
        load_assignment(master, tmp_path)


def outline(assignment):
    """All that is not words, after the two cells that we add."""
    parser = MarkdownIt().enable("table").use(dollarmath_plugin)
    texts = [cell.source for cell in assignment.solved if not cell.is_code]
    blocks = [[t.type for t in parser.parse(text) if t.type != "html_block"] for text in texts]
    tests = [
        (q.name, q.points, [(case.points, case.hidden) for case in q.cases.values()])
        for q in assignment.autograded
    ]
    written = [(question.name, question.points) for question in assignment.written]
    code = code_of(assignment.blank)[2:], code_of(assignment.solved)[2:]
    sources = [q.test_path.read_text().splitlines() for q in assignment.autograded]
    bodies = [[line for line in lines if "failure_message=" not in line] for lines in sources]
    return blocks, tests, written, code, bodies


@pytest.mark.parametrize(
    "source", sorted(PROJECT.root.glob("coursework/*.md")), ids=lambda path: path.stem
)
def test_a_shipped_master_differs_only_in_its_words(source, tmp_path):
    chinese = load_assignment(source, tmp_path / "zh", language=ZH)
    _look_for_secrets(chinese)
    assert outline(chinese) == outline(load_assignment(source, tmp_path / "en"))
