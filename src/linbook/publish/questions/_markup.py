"""A question as a form. Without a script, its answer is folded below it."""

from html import escape

from docutils import nodes

from linbook.publish._doctree import raw_html
from linbook.publish.questions import _words as words
from linbook.publish.questions._model import CHOICE_MARK, Answer, Question
from linbook.publish.questions._words import WORDS


def shape_question(box: nodes.Element, question: Question, number: str) -> None:
    """Rearrange what Sphinx has parsed: the prompt, then a list item for each answer."""
    *prompt, listing = box.children
    items = list(zip(question.answers, listing.children, strict=True))
    kind, prompt_id = question.kind, f"{question.id}--prompt"
    parts = [
        raw_html(f'<form data-kind="{kind}" autocomplete="off">'),
        raw_html(f'<p class="lb-asks">{words.title(question, number)}</p>'),
        raw_html(f'<div class="lb-prompt" id="{prompt_id}">'),
        *prompt,
        raw_html("</div>"),
        *(_number_field(question) if kind == "number" else _choices(question, items, prompt_id)),
        _buttons(question),
        raw_html('<div class="lb-verdict" role="status"></div></form>'),
    ]
    items.sort(key=lambda pair: not pair[0].is_right)
    reasons = [node for answer, item in items for node in _reason(question, answer, item)]
    if question.is_prediction:
        box["classes"].append("predict")
        start = raw_html(f'<div class="lb-answer" data-question="{question.id}">')
        _outcome_of(box)[1:1] = [start, *reasons, raw_html("</div>")]
    else:
        start = raw_html(f'<details class="lb-answer"><summary>{WORDS["answer"]}</summary>')
        parts += [start, *reasons, raw_html("</details>")]
    box[:] = parts


def _choices(
    question: Question, items: list[tuple[Answer, nodes.Node]], prompt_id: str
) -> list[nodes.Node]:
    role, control = ("radiogroup", "radio") if question.kind == "one" else ("group", "checkbox")
    hint = words.instruction(question)
    parts: list[nodes.Node] = [raw_html(f'<p class="lb-hint">{hint}</p>')] if hint else []
    parts.append(raw_html(f'<div role="{role}" aria-labelledby="{prompt_id}">'))
    for answer, item in items:
        first, *rest = item.children[0].children
        parts += [
            raw_html(
                f'<label class="lb-choice"><input type="{control}" name="answer" '
                f'value="{answer.key}"><b>{answer.name}.</b> <span>'
            ),
            nodes.inline("", "", nodes.Text(CHOICE_MARK.sub("", str(first), count=1)), *rest),
            raw_html("</span></label>"),
        ]
    return [*parts, raw_html("</div>")]


def _number_field(question: Question) -> list[nodes.Node]:
    label = WORDS["your_guess" if question.is_prediction else "your_answer"]
    unit = "%" if question.is_percentage else ""
    # Not type="number", nor a numeric keypad: those refuse 1/2, or have no minus sign.
    field = (
        f'<input type="text" name="answer" data-unit="{unit}" maxlength="60" spellcheck="false" '
        f'autocapitalize="off" aria-describedby="{question.id}--prompt {question.id}--hint">'
    )
    return [
        raw_html(f'<p class="lb-hint" id="{question.id}--hint">{words.instruction(question)}</p>'),
        raw_html(f'<label class="lb-number">{label} {field}{unit}</label>'),
    ]


def _buttons(question: Question) -> nodes.raw:
    buttons = f'<button type="submit" disabled>{WORDS["guess"]}</button>'
    if not question.is_prediction:
        buttons = (
            f'<button type="submit" disabled>{WORDS["check"]}</button> '
            f'<button type="button" class="lb-reveal" disabled>{WORDS["reveal"]}</button>'
        )
    return raw_html(f'<p class="lb-buttons" data-pagefind-ignore>{buttons}</p>')


def _reason(question: Question, answer: Answer, item: nodes.Node) -> list[nodes.Node]:
    data = {"key": answer.key, "name": answer.name, "right": str(answer.is_right).lower()}
    if answer.value is not None:
        data |= {"value": str(answer.value), "tolerance": str(question.tolerance_of(answer))}
    attributes = " ".join(f'data-{name}="{escape(value)}"' for name, value in data.items())
    body = list(item.children[1].children) if answer.feedback else []
    if not (body and isinstance(body[0], nodes.paragraph)):
        body.insert(0, nodes.paragraph())
    gap = WORDS("between_sentences", one="", next="")
    body[0][:0] = [nodes.strong("", words.judgement(answer)), nodes.Text(gap)]
    # A search excerpt must not give the answer away.
    return [
        raw_html(f'<div class="lb-reason" {attributes} data-pagefind-ignore>'),
        *body,
        raw_html("</div>"),
    ]


def _outcome_of(prediction: nodes.Element) -> nodes.Element:
    after = prediction.findall(nodes.Element, include_self=False, descend=False, siblings=True)
    return next(node for node in after if "dropdown" in node["classes"])
