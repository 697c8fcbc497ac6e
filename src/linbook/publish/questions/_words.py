"""The words around a question and on the progress page: the build's, then the browser's."""

import json
from pathlib import Path

from linbook._language import WordTable
from linbook.publish.questions._model import Answer, Question

_FOR_THE_BUILD = {
    "question": "Question {number}",
    "predict": "Predict",
    "answer": "Answer",
    "your_answer": "Your answer",
    "your_guess": "Your guess",
    "check": "Check",
    "guess": "Record my guess",
    "several": "Choose all that apply.",
    "exact": "Give the exact number.",
    "number": "Give a number, to within {tolerance}.",
    "percentage": "Give a percentage, to within {tolerance}.",
    "is_right": "{name} is right.",
    "is_wrong": "{name} is wrong.",
    "chapter_column": "Chapter",
    "questions_column": "Questions",
    "workbenches_column": "Coding exercises",
    "only_on_the_site": "This part works on the book's site, in a browser with JavaScript.",
}
_FOR_THE_SCRIPTS = {
    "between_sentences": "{one} {next}",
    "between_items": "{one}, {next}",
    # Verdicts
    "right": "Right.",
    "wrong": "Not right. Try again.",
    "revealed": "Here is the answer. This question will come back on your progress page.",
    "unchosen": "Choose an answer first.",
    "untyped": "Type a number first.",
    "incomplete": "At least one right choice is not ticked.",
    "read_as": "Your answer was read as {number}.",
    "unreadable": "That could not be read as a number, so it was not marked. "
    "Type one like 0.25, 1/4 or 2.5e-1.",
    "ambiguous": "That could mean {one} or {other}, so it was not marked. "
    "Type the one that you mean.",
    "reveal": "Show the answer",
    "explain": "Explain every answer",
    # Predictions
    "guessed": "Your guess is recorded. Now see for yourself, and then open “{fold}” below.",
    "guess_first": "Make your guess first.",
    "open_anyway": "Or press again, to see the answer without guessing.",
    "guessed_right": "You guessed {guess}, and you were right.",
    "guessed_wrong": "You guessed {guess}, but that is not what happens.",
    # The store
    "store_blocked": "This browser does not let the book store anything, so your work is not "
    "being kept.",
    "store_full": "This browser's storage is full, so your new work is not being kept.",
    "store_later": "Some of your work was stored by a later edition of the book. It is left as it "
    "is, and changes to it are not being kept.",
    "save_this_page": "Save this page's work to a file",
    "damaged": "{count} stored records could not be read. The text is kept, and goes into any file "
    "that you save.",
    "damaged_one": "{count} stored record could not be read. The text is kept, and goes into any "
    "file that you save.",
    # Review
    "done": "{count} of {total}",
    "to_review": "{count} to review",
    "whole_book": "Whole book",
    "none_missed": "There is nothing to review.",
    "missed": "You have {count} questions to review.",
    "missed_one": "You have {count} question to review.",
    "more": "Show more",
    "from": "From “{title}”",
    "with_figure": "This question needs its figure, in “{title}”",
    "not_loaded": "The questions of “{title}” could not be loaded. Reload the page to try again.",
    # The mock interview
    "start": "Start a mock interview",
    "again": "Draw another interview",
    "written": "Short questions",
    "spoken": "Answer aloud, then unfold",
    "coding": "Write the code",
    "in_chapter": "{link} ({title})",
    "score": "You have answered {answered} of {total}, with {right} right at the first try.",
    # Files
    "save": "Save to a file",
    "load": "Load a file",
    "clear": "Clear",
    "confirm_clear": "Remove all your answers and code for this book from this browser? "
    "This cannot be undone.",
    "cleared": "Your answers and code have been removed.",
    "loaded": "Loaded {name}: {count} records, of which {changed} added something.",
    "loaded_one": "Loaded {name}: {count} record, of which {changed} added something.",
    "refused": "{name} was not loaded, and nothing has changed. {cause}",
    "too_large": "It is larger than {megabytes} MB, which no progress file is.",
    "not_text": "It could not be read as UTF-8 text. Use the file as the book saved it.",
    "not_json": "It is damaged, or is not a progress file ({detail}).",
    "foreign": "It is not a progress file of this book.",
    "later_file": "It has format {format}, from a later edition of the book.",
    "bad_record": "Its record number {position} is damaged.",
    "other_code": "Another version of your code for “{title}”",
}
WORDS = WordTable("questions", _FOR_THE_BUILD | _FOR_THE_SCRIPTS)


def words_script() -> str:
    """The text of `_static/question-words.js`, in the current language."""
    templates = json.dumps({key: WORDS[key] for key in _FOR_THE_SCRIPTS})
    script = Path(__file__).with_name("question-words.js").read_text(encoding="utf-8")
    return f"window.linbook.questionTemplates = {templates};\n{script}"


def columns() -> list[str]:
    return [WORDS[f"{name}_column"] for name in ("chapter", "questions", "workbenches")]


def title(question: Question, number: str) -> str:
    return WORDS("predict" if question.is_prediction else "question", number=number)


def instruction(question: Question) -> str:
    if question.kind != "number":
        return WORDS["several"] if question.kind == "several" else ""
    (right,) = question.right
    if right.tolerance == 0:
        return WORDS["exact"]
    tolerance = right.key.partition(" ± ")[2].replace("-", "−")
    return WORDS("percentage" if question.is_percentage else "number", tolerance=tolerance)


def judgement(answer: Answer) -> str:
    return WORDS("is_right" if answer.is_right else "is_wrong", name=answer.name)
