"""What the search page says."""

from linbook._language import WordTable

WORDS = WordTable(
    "search",
    {
        "title": "Search",
        "no_script": "Search needs JavaScript. Without it, the glossary links each term to its "
        "section.",
        "more": "Show more",
        "help": "Type a term in English or Chinese, an abbreviation, or what went wrong. For "
        "example: {term}, {chinese}, {abbreviation} or {symptom}.",
        "symptom": "loss is NaN",
        "lists": "The {glossary} lists the terms, and the {clinic} lists the symptoms.",
        "glossary": "glossary",
        "clinic": "clinic",
        "full_stop": ".",
        "searching": "Searching…",
        "found_one": "1 section for “{query}”.",
        "found": "{count} sections for “{query}”.",
        "none": "Nothing was found for “{query}”. Try fewer words, or another name for it.",
        "read_as": "It was read as “{words}”.",
        "absent": "Not found, and left out: {words}.",
        "partial": "No section has all of the words.",
        "failed": "The search index could not be loaded. Reload the page to try again.",
    },
)
