"""Cut a built page into sections of plain prose."""

import re
from dataclasses import dataclass

from bs4 import BeautifulSoup, Tag

from linbook.publish.search._formulas import OMITTED, plain_formula
from linbook.publish.search._words import WORDS

_NEVER_SEARCHED = {
    *("question", "workbench", "playground", "lb-progress", "cell_output"),
    *("headerlink", "lb-downloads", "toctree-wrapper", "label"),
}
_HEADINGS = ["h1", "h2", "h3", "h4", "h5", "h6", "summary"]
# Drawings and the colours of code are most of a page's elements, and so of the time to parse it.
_DRAWING = re.compile(r"<svg.*?</svg>", re.DOTALL)
_COLOURED_CODE = re.compile(r'<span class="\w{1,3}">([^<]*)</span>')


@dataclass(frozen=True)
class Section:
    address: str  # from the top of the site
    page: str
    within: str  # the title of the section that holds it, unless that is the whole page
    title: str
    prose: str
    unquoted: str  # the words of its code and tables: searched, but never shown as an excerpt
    is_exercise: bool


def read_article(html: str) -> Tag:
    """The page's own text, with its formulas in Unicode."""
    html = html[html.index("<article") : html.rindex("</article>")]
    article = BeautifulSoup(_COLOURED_CODE.sub(r"\1", _DRAWING.sub("", html)), "html.parser")
    for part in _of_class(article, *_NEVER_SEARCHED):
        part.extract()
    for formula in _of_class(article, "math"):
        is_inline = formula.name == "span"
        formula.string = plain_formula(formula.text[2:-2]) if is_inline else f" {OMITTED} "
    return article


def cut_into_sections(article: Tag, path: str) -> list[Section]:
    """Each has only the text before its first subsection. This empties the article."""
    _set_tasks_apart(article)
    for title in _of_class(article, "admonition-title"):
        if title.name == "p" and not title.text.endswith(tuple(".?!:。？！：")):
            title.append(WORDS["full_stop"])  # or it would run into the next sentence
    page = text_of(article.find_all("h1")[0])
    contents = {section["id"]: _subsections(section) for section in article.find_all("section")}
    sections = []
    for section in reversed(article.find_all("section")):
        parent = section.find_parent("section")
        within = parent.find_all("h2", recursive=False) if parent else []
        heading = section.extract().find_all(_HEADINGS, limit=1)[0].extract()
        unquoted = [part.extract().get_text(" ") for part in section.find_all(["pre", "table"])]
        sections.append(
            Section(
                address=f"{path}#{section['id']}",
                page=page,
                within="".join(map(text_of, within)),
                title=text_of(heading),
                prose=text_of(section) or contents[section["id"]] or text_of(heading),
                unquoted=" ".join(dict.fromkeys(re.findall(r"[^\W\d]\w+", " ".join(unquoted)))),
                is_exercise="exercise" in section.get_attribute_list("class"),
            )
        )
    return sections[::-1]


def text_of(element: Tag) -> str:
    return " ".join(element.text.split())


def _subsections(section: Tag) -> str:
    """What stands for the prose of a section that has none."""
    parts = section.find_all("section", recursive=False)
    return " · ".join(text_of(part.find_all(_HEADINGS, limit=1)[0]) for part in parts)


def _set_tasks_apart(article: Tag) -> None:
    """Make a section of each exercise and interview question, and drop every folded answer."""
    for exercise in _of_class(article, "exercise"):
        exercise.find_all("section")[0].unwrap()
        exercise.name, exercise.find_all("p")[0].name = "section", "h6"
    for fold in _of_class(article, "lb-fold"):
        box = fold.find_parent("div")
        if box and str(box.get("id")).startswith("interview-"):
            box.name = "section"
            box.extend([fold.find_all("summary")[0], fold.find_all("p")[-1]])  # its "See …"
        fold.extract()


def _of_class(parent: Tag, *names: str) -> list[Tag]:
    wanted = set(names)
    return [tag for tag in parent.find_all(True) if wanted.intersection(tag.get("class") or ())]
