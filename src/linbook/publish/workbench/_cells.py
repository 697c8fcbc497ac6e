"""A workbench in a notebook."""

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from linbook.publish._blocks import Block
from linbook.publish._portable import PortableMarkdown, folded
from linbook.publish.workbench._model import read_workbench
from linbook.publish.workbench._words import words


def workbench_cells(block: Block, markdown: PortableMarkdown) -> list[NotebookNode]:
    bench = read_workbench(block)
    exercise = bench.exercise
    title = f"**{words('title', title=bench.block.argument)}**"
    call = f'linbook.workbench.check({exercise.function}, "{exercise.packed()}")'
    solution = [f"```python\n{exercise.solution}\n```", *map(markdown.render, bench.explanation)]
    return [
        new_markdown_cell("\n\n".join([title, *map(markdown.render, bench.task)])),
        new_code_cell(exercise.blank),
        new_code_cell(f"# {words('check_cell')}\nimport linbook.workbench\n\n{call}"),
        new_markdown_cell(folded(words("solution"), "\n\n".join(solution))),
    ]
