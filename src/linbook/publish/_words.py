"""What the site, the notebooks and the PDF say around the pages' own text."""

from linbook._language import WordTable

WORDS = WordTable(
    "site",
    {
        "downloads": "Download {notebook} and {wheel}, or {all}.",
        "notebook": "this page as a notebook",
        "wheel": "the package that it needs",
        "all_notebooks": "all the notebooks",
        "launch": "Open in {service}",
        "solution": "Solution",
        "exercise": "Exercise {number}",
        "titled_exercise": "Exercise {number} ({title})",
        "note": "Note",
        "tip": "Tip",
        "warning": "Warning",
        "important": "Important",
        "references": "References",
        "two_authors": "{first} and {second}",
        "many_authors": "{first} et al.",
        "in_brackets": "({words})",
        "then_in_brackets": "{first} ({words})",
        "your_answer": "Your answer",
        "no_package": "This notebook needs the book's package. Download its wheel from the top "
        "of any page of the book's site into this folder, run  {command}  in a new cell, and "
        "restart the kernel.",
        "no_package_but_repository": "This notebook needs the book's package. Run  {command}  in a "
        "new cell, and restart the kernel.",
        "contents": "Contents",
        "introduction": "Introduction",
        "translation": "This edition is a model-written translation. Where it differs from the "
        "English, the English holds.",
    },
)

# Labels that the theme has no translation for, or writes straight into its templates.
_OF_THE_THEME = ["Main", "Page", "Color mode", "System Settings"]
_OF_THE_THEME += ["Toggle primary sidebar", "Toggle secondary sidebar"]
_OF_THE_THEME += ["Link to this heading", "Link to this equation"]
THEME = WordTable("site", {label: label for label in _OF_THE_THEME})
