"""Questions in the page model and in notebooks."""

import nbformat
import pytest

from linbook._commands import BookError
from linbook.figures._pins import WrongNumber, pin
from linbook.publish._notebooks import export_notebooks
from linbook.publish._pages import Page, read_pages
from linbook.publish.questions._placing import questions_in
from small_book import cell, small_book

CHOICE = """\
```{question} q-choice
Is $a$ zero?

- [ ] nil: Yes, it
  is $0$
  > See [the top](#six).
- [x] one: No
  > It is 1.
```
"""
CHECK = cell('pin("-1,250 ± 5", w)\npin("2e3", 2 * v)', "remove-cell")
NUMBER = f"""\
```{{question}} q-number
What is $w$?

- [ ] 2e3
  > Too high.
- [x] -1,250 ± 5
  > Add.
```
{CHECK}"""
FOLD = "\n```{admonition} What happens\n:class: dropdown\nIt rises.\n```\n"
PREDICTION = CHOICE.replace("q-choice\n", "q-guess\n:predict:\n").replace("  > It is 1.\n", "")


def page_of(text):
    return Page.from_text("book/chapters/06_test", f"# Six\n\n{text}")


def exported(tmp_path, text, **others):
    project = small_book(tmp_path, c06=f"# Six\n\n{text}", **others)
    notebook = nbformat.reads(export_notebooks(project, read_pages(project))["06_test.ipynb"], 4)
    return "\n\n".join(cell.source for cell in notebook.cells[1:]).removeprefix("# Six\n\n")


def test_the_answers_decide_the_kind_and_predictions_take_no_number():
    several = CHOICE.replace("q-choice", "q-several").replace("- [x]", "- [x] b: B\n  > So.\n- [x]")
    page = page_of(CHOICE + PREDICTION + FOLD + NUMBER + several)
    questions = questions_in(page.blocks)
    assert [question.kind for question in questions] == ["one", "one", "number", "several"]
    assert [each.number for each in page.labelled] == ["6.1", "", "6.2", "6.3"]
    number = questions[2]
    assert [(a.value, number.tolerance_of(a)) for a in number.answers] == [(2000, 5), (-1250, 5)]


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        (CHOICE.replace("q-choice", "Q_1"), 3, "lower-case words"),
        (CHOICE.replace("q-choice", ""), 3, "argument"),
        (CHOICE.replace("Is $a$ zero?\n", ""), 3, "a prompt, then a list"),
        (CHOICE.replace("Is $a$ zero?", "$$ a $$ (a)"), 4, "cannot hold"),
        (CHOICE.replace("[x]", "[ ]"), 3, "no answer is marked right"),
        (CHOICE.replace("[ ]", "[x]"), 3, "needs a wrong one"),
        (CHOICE.replace("one: No", "No: never"), 9, "an answer is written"),
        (CHOICE.replace("one:", "nil:"), 9, "two answers have the key nil"),
        (CHOICE.replace("one: No", "1 ± 0"), 9, "all choices with keys, or all numbers"),
        (CHOICE.replace("  > It is 1.\n", ""), 9, "needs feedback"),
        (CHOICE.replace("  > It is 1.", "\n  It is 1."), 9, "then its feedback"),
        (f"````{{note}}\n{CHOICE}````", 4, "cannot be inside"),
        (PREDICTION + "\n## Next\n" + FOLD, 3, "needs a folded box"),
        (PREDICTION + CHOICE + FOLD, 3, "needs a folded box"),
        (NUMBER.replace("[x] -1,250 ± 5", "[x] -1,250"), 8, "needs a tolerance"),
        (NUMBER.replace("± 5\n", "± 5%\n"), 8, "both have %"),
        (NUMBER.replace("[ ] 2e3", "[x] 2e3 ± 1"), 8, "only one number"),
        (NUMBER.replace("[ ] 2e3", "[ ] -1241"), 8, "too close"),
        (NUMBER.replace(CHECK, ""), 6, 'needs pin\\("2e3"'),
        (NUMBER.replace(", w)", ", -1250)"), 8, "a value that is computed"),
        (NUMBER.replace('± 5"', '± 50"'), 8, 'needs pin\\("-1,250 ± 5"'),
        (NUMBER.replace(CHECK, f"\n## Next\n{CHECK}"), 6, "in its section"),
        ("```{progress} all\n```", 3, "one of chapters, missed"),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value else "",
)
def test_a_fault_is_reported_with_its_line(text, line, cause):
    with pytest.raises(BookError, match=rf"06_test.md:{line}: .*{cause}"):
        page_of(text)


def test_an_id_is_used_once_in_the_book(tmp_path):
    with pytest.raises(BookError, match="q-choice is already used"):
        exported(tmp_path, CHOICE, c07=f"# Seven\n\n{CHOICE}")


def test_a_pin_refuses_a_wrong_answer_and_a_tolerance_that_excludes_the_exact_value():
    pin("0.67 ± 0.01", 2 / 3)
    pin("67% ± 1%", 2 / 3)
    pin("3 ± 0", (0.1 + 0.2) * 10)
    for text in "0.7 ± 0.01", "0.67 ± 0", "0.62 ± 0.1", "67% ± 0.1%":
        with pytest.raises(WrongNumber):
            pin(text, 2 / 3)


def test_a_notebook_shows_the_question_and_folds_the_answer(tmp_path):
    assert exported(tmp_path, CHOICE + NUMBER) == (
        "> **Question 6.1**\n>\n> Is $a$ zero?\n>\n> - **A.** Yes, it\n>   is $0$\n> - **B.** No"
        "\n\n<details>\n<summary><b>Answer</b></summary>\n\n"
        "**B is right.** It is 1.\n\n**A is wrong.** See [the top](<#Six>).\n\n</details>\n\n"
        "> **Question 6.2**\n>\n> What is $w$?\n>\n> Give a number, to within 5.\n\n"
        "<details>\n<summary><b>Answer</b></summary>\n\n"
        "**−1,250 is right.** Add.\n\n**2e3 is wrong.** Too high.\n\n</details>"
    )


def test_a_notebook_judges_a_prediction_only_in_the_fold_after_its_figure(tmp_path):
    before, after = exported(tmp_path, PREDICTION + cell("draw()") + FOLD + FOLD).split("draw()")
    assert before.startswith("> **Predict**") and "right" not in before
    assert after.startswith("\n\n<details>\n<summary><b>What happens</b></summary>\n\n**B is right")
    assert after.count("A is wrong") == 1


def test_a_notebook_has_the_progress_table_as_a_checklist(tmp_path):
    seven = f"# Seven\n\n## Six\n\n{CHOICE}{PREDICTION}{FOLD}{NUMBER}"
    table = exported(tmp_path, "```{progress} chapters\n```", c07=seven)
    assert table.splitlines()[2:] == ["| [Seven](<07_test.ipynb>) | 2 | 0 |"]


def test_rewording_is_offered_the_words_and_never_a_key_a_mark_or_a_number():
    offered = []

    def translate(words):
        offered.append(words)
        return words.replace("No", "不是").replace("Add", "相加")

    choice, number = questions_in(page_of(CHOICE + NUMBER).reworded(translate).blocks)
    assert [word.strip(" >") for word in offered] == [
        *["Six", "Is $a$ zero?", "Yes, it is $0$", "See [the top](#six).", "No", "It is 1."],
        *["What is $w$?", "Too high.", "Add."],
    ]
    assert choice.right[0].words.source == "- [x] one: 不是"
    assert number.right[0].feedback.source == "  > 相加."
