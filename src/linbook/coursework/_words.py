"""All that a student is told by us or by Otter. The teacher's messages are in English."""

from linbook._language import WordTable

HANDOUT = WordTable(
    "coursework",
    {
        "id": (
            "Put your student ID (学号) between the quotes. A group lists all its IDs, with commas."
        ),
        "read me": """\
With Python 3.11 or later, run in this folder:

    python -m pip install jupyterlab "./{wheel}[coursework]"
    python -m jupyterlab

Open {notebook}, fill in your student ID, and replace each ... with your answer. The cells that
call grader.check run the visible tests; the grade also uses hidden ones. Before you hand in,
restart the kernel, run all the cells and save. Hand in the notebook alone. It will be graded
with no network, and none of your other files.""",
    },
)

# Lines that Otter adds to a notebook. The English must be exactly Otter's.
OTTERS = WordTable(
    "coursework",
    {
        "placeholder": "_Type your answer here, replacing this text._",
        "points": "_Points:_ {points}",
        "check all": (
            "To double-check your work, the cell below will rerun all of the autograder tests."
        ),
        "submission": "## Submission",
        "export": (
            "Make sure you have run all cells in your notebook in order before running the cell "
            "below, so that all images/graphs appear in the output. The cell below will generate "
            "a zip file for you to submit.{more}"
        ),
        "save": " **Please save before exporting!**",
    },
)

# Lines that are stored and compared in English, and are translated only when they are shown.
NOTICES = WordTable(
    "coursework",
    {
        "nothing": "Nothing was handed in.",
        "no notebook": "What was handed in is not a notebook (.ipynb).",
        "several": "{count} different notebooks were handed in.",
        "unsettled": "It is not settled which file is yours.",
        "empty": "The file is empty.",
        "pdf": "The file is a PDF, not a notebook.",
        "damaged": "The file is damaged, or is not a notebook.",
        "too large": "The file is larger than {megabytes} MB.",
        "unreadable": "The file cannot be read: {error}",
        "too much code": "The notebook has more than {count} characters of code.",
        "too long": "The notebook ran for more than {seconds} s in all.",
        "time": "Stopped after {seconds} s.",
        "memory": "It needed more than {megabytes} MB.",
        "swarm": "Its processes were too many or too large.",
        "crash": "Python exited or crashed.",
        "at check": "It fails at cell {cell}.",
        "otter's place": "Error at line {line} in test {name}:",
    },
)

# The same, within a written answer.
IN_ANSWERS = WordTable(
    "coursework",
    {
        "elsewhere": "[Found elsewhere in the notebook]",
        "cut": "{text} [Cut short: see the notebook]",
    },
)

FEEDBACK = WordTable(
    "coursework",
    {
        "title": "{title}: feedback",
        "who": "{name}: ",
        "who, late": "{name} (handed in late): ",
        "no grade": "no grade.",
        "mark": "{mark} out of {points}",
        "final": "{total}.",
        "so far": "{total} so far.",
        "unmarked": "Not yet marked, out of {points}",
        "comment": "The marker's comment: {comment}",
        "earlier": "A later cell changes this answer, so it was marked as it stood at its check.",
        "test": "Test {number}: ",
        "hidden test": "Test {number}, hidden: ",
        "passed": "passed.",
        "failed": "failed.",
        "all passed": "Every visible test passes.",
        "no answer": "No answer was found.",
        "errors": "Errors in the notebook",
        "about errors": (
            "The notebook was run from the top, passing over these. They cost marks only where a "
            "test needed the result."
        ),
        "cell": "Cell {cell}: {error}",
    },
)
