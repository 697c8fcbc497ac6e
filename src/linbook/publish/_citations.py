"""Citations on the site: author and year, in the edition's words and brackets."""

from dataclasses import dataclass, field

from sphinxcontrib.bibtex.style.referencing import BracketStyle, PersonStyle
from sphinxcontrib.bibtex.style.referencing.author_year import AuthorYearReferenceStyle

from linbook._language import current_language
from linbook.publish._words import WORDS


def _round_brackets() -> BracketStyle:
    left, _, right = WORDS["in_brackets"].partition("{words}")
    return BracketStyle(left=left, right=right)


def _before_brackets() -> str:
    brackets = WORDS("in_brackets", words="")
    return WORDS("then_in_brackets", first="", words="").removesuffix(brackets)


def _authors() -> PersonStyle:
    if current_language().is_source:
        return PersonStyle()  # whose "et al." is in italics
    between, after = WORDS("two_authors", first="", second=""), WORDS("many_authors", first="")
    return PersonStyle(sep2=between, other=after)


@dataclass
class RoundCitations(AuthorYearReferenceStyle):
    bracket_parenthetical: BracketStyle = field(default_factory=_round_brackets)
    bracket_textual: BracketStyle = field(default_factory=_round_brackets)
    person: PersonStyle = field(default_factory=_authors)
    text_reference_sep: str = field(default_factory=_before_brackets)
