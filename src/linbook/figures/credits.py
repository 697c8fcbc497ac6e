"""The list of data sets on the page of references."""

from IPython.display import display

from linbook import datasets
from linbook._display import Bundle, localised, with_messages
from linbook.explore._vocabulary import Vocabulary

__all__ = ["show_credits"]


def show_credits() -> None:
    """Display each data set's credit and terms, in the current language."""
    credits = {name: datasets.credit(name) for name in datasets.names()}
    first, *_, last = credits.values()
    vocabulary = Vocabulary(first, last, show_credits)

    def render() -> Bundle:
        items = (f"- `{name}`: {vocabulary.say(text, 'note')}" for name, text in credits.items())
        return dict.fromkeys(["text/markdown", "text/plain"], "\n".join(items))

    data, metadata = with_messages(localised(render), vocabulary.messages("credits"))
    display(data, metadata=metadata, raw=True)
