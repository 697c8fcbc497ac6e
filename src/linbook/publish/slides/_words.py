"""What the build writes around a deck's own wording."""

from linbook._language import WordTable

WORDS = WordTable(
    "slides",
    {
        "book": "Linear Models from First Principles",
        "chapter": "Chapter {number}",
        "page_title": "{title}: lecture slides",
        "deck_link": "Lecture slides",
        "read_chapter": "Read the chapter",
        "menu": "Menu",
        "previous": "Previous",
        "next": "Next",
        "notes": "Notes on this screen",
        "speaker": "Speaker's view (S)",
        "overview": "All slides (O)",
        "fullscreen": "Full screen (F)",
        "theme": "Light or dark",
        "print": "Print, or save as PDF",
        "keys": "Arrow keys turn the page. In a control, use Page Down, or press Esc to leave it.",
        "no_script": "These slides need JavaScript. The chapter does not.",
        "caption": "The figure's caption:",
        "outcome": "What the chapter says after the vote:",
    },
)
