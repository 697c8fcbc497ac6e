"""A question as its page states it: a prompt, then a list of answers, each with its feedback."""

import re
from dataclasses import dataclass
from decimal import Decimal
from itertools import combinations
from string import ascii_uppercase

from linbook.publish._blocks import Block, Directive, PageFault, walk

_ID = re.compile(r"[a-z][a-z0-9]*(-[a-z0-9]+)*")
_NUMBER = r"-?(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?(?:e-?\d+)?%?"
_AMOUNT = re.compile(rf"\[(?P<mark>[ x])\] (?P<value>{_NUMBER})(?: ± (?!-)(?P<within>{_NUMBER}))?")
CHOICE_MARK = re.compile(r"\[(?P<mark>[ x])\] (?P<key>[a-z0-9]+(?:-[a-z0-9]+)*):\s+")
_FORMS = "`- [x] key: words`, `- [ ] key: words`, `- [x] 0.5 ± 0.01` or `- [ ] 2`"


@dataclass(frozen=True)
class Answer:
    """One that a reader might give, right or wrong."""

    key: str  # what is stored of a choice; of a number, its text, such as "0.5 ± 0.01"
    name: str  # what the reader sees it called: a letter, or the number
    is_right: bool
    words: Block
    feedback: Block | None  # a quotation
    value: Decimal | None = None
    tolerance: Decimal | None = None


@dataclass(frozen=True)
class Question:
    block: Directive
    prompt: tuple[Block, ...]
    answers: tuple[Answer, ...]

    @property
    def id(self) -> str:
        return self.block.label

    @property
    def right(self) -> list[Answer]:
        return [answer for answer in self.answers if answer.is_right]

    @property
    def kind(self) -> str:
        if self.answers[0].value is not None:
            return "number"
        return "one" if len(self.right) == 1 else "several"

    @property
    def is_prediction(self) -> bool:
        return "predict" in self.block.options

    @property
    def needs_figure(self) -> bool:
        return "figure" in self.block.options

    @property
    def is_percentage(self) -> bool:
        return self.right[0].name.endswith("%")

    def tolerance_of(self, answer: Answer) -> Decimal:
        """A wrong number that states none has that of the right one."""
        stated = answer.tolerance if answer.tolerance is not None else self.right[0].tolerance
        assert stated is not None
        return stated


def read_question(block: Block) -> Question:
    assert isinstance(block, Directive)
    if not _ID.fullmatch(block.label):
        raise PageFault(block.line, "a question's id is lower-case words joined by hyphens")
    if len(block.children) < 2 or block.children[-1].kind != "bullet_list":
        raise PageFault(block.line, f"a question is a prompt, then a list of answers: {_FORMS}")
    for part in walk(block.children):
        if part.label or part.kind == "heading" or isinstance(part, Directive):
            raise PageFault(part.line, "a question cannot hold a heading, a label or a directive")
    *prompt, items = block.children
    if len(items.children) > len(ascii_uppercase):
        raise PageFault(items.line, "a question has more answers than there are letters")
    answers = tuple(map(_read_answer, items.children, ascii_uppercase))
    question = Question(block, tuple(prompt), answers)
    _check_answers(question)
    if question.kind == "number":
        _check_numbers(question)
    return question


def _read_answer(item: Block, letter: str) -> Answer:
    if [part.kind for part in item.children] not in (["paragraph"], ["paragraph", "blockquote"]):
        raise PageFault(item.line, "an answer is one paragraph, then its feedback after `>`")
    words, feedback = (*item.children, None)[:2]
    assert words
    text = words.node.children[0].content
    if choice := CHOICE_MARK.match(text):
        return Answer(choice["key"], letter, choice["mark"] == "x", words, feedback)
    if amount := _AMOUNT.fullmatch(text):
        value, within = amount["value"], amount["within"]
        if within and within.endswith("%") != value.endswith("%"):
            raise PageFault(item.line, "a number and its tolerance both have %, or neither has")
        key, name = text[amount.start("value") :], value.replace("-", "−")
        tolerance = _decimal(within) if within else None
        return Answer(key, name, amount["mark"] == "x", words, feedback, _decimal(value), tolerance)
    raise PageFault(item.line, f"an answer is written {_FORMS}")


def _decimal(text: str) -> Decimal:
    number = Decimal(text.replace(",", "").removesuffix("%"))
    return number / 100 if text.endswith("%") else number


def _check_answers(question: Question) -> None:
    first, keys = question.answers[0], set()
    for answer in question.answers:
        line = answer.words.line
        if (answer.value is None) != (first.value is None):
            raise PageFault(line, "a question's answers are all choices with keys, or all numbers")
        if answer.key in keys:
            raise PageFault(line, f"two answers have the key {answer.key}")
        keys.add(answer.key)
        is_explained_below = question.is_prediction and answer.is_right
        if not (is_explained_below or (answer.feedback and answer.feedback.children)):
            raise PageFault(line, "this answer needs feedback: a line below it, begun with `  >`")
    if not question.right:
        raise PageFault(question.block.line, "no answer is marked right, with [x]")
    if question.kind != "number" and len(question.right) == len(question.answers):
        raise PageFault(question.block.line, "a question with choices needs a wrong one")


def _check_numbers(question: Question) -> None:
    right, *more = question.right
    if more:
        raise PageFault(more[0].words.line, "only one number can be right")
    if right.tolerance is None:
        raise PageFault(right.words.line, "the right number needs a tolerance, as in 0.5 ± 0.01")
    for one, other in combinations(question.answers, 2):
        assert one.value is not None and other.value is not None
        if abs(one.value - other.value) <= sum(map(question.tolerance_of, (one, other))):
            cause = f"{one.name} and {other.name} are too close to tell apart at this tolerance"
            raise PageFault(other.words.line, cause)
