"""Punctuation stays on the line of the formula beside it."""

from docutils import nodes

from linbook.publish._doctree import tie_punctuation_to_maths


def test_brackets_and_stops_are_tied_to_their_formula_and_no_word_is_lost():
    words = ["患者（", "y", "），其中", "a", "、", "b", " 和 ", "c", " 相等"]
    parts = [nodes.math("", w) if w in "yabc" else nodes.Text(w) for w in words]
    paragraph = nodes.paragraph("", "", *parts)
    tie_punctuation_to_maths(None, paragraph, "")
    assert paragraph.astext() == "".join(words)
    assert [tied.astext() for tied in paragraph.findall(nodes.inline)] == ["（y），", "a、"]
