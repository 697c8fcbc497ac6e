"""A build keeps what a reader did in the site's own notebooks."""

from linbook.publish._edits import set_aside_edits
from linbook.publish._notebooks import write_notebooks
from small_book import cell, small_book


def test_a_build_first_moves_the_readers_files_out_of_the_site(tmp_path, capsys):
    project = small_book(tmp_path, c01="# 1. A" + cell("x = 1"), c02="# 2. B")
    folder = project.site / "notebooks"
    expected = {}
    for turn in 1, 2:  # the second must not overwrite the first
        write_notebooks(project, folder, overwrite=True)
        edited = (folder / "01_test.ipynb").read_bytes().replace(b"x = 1", b"x = -%d" % turn)
        for name, data in {"01_test.ipynb": edited, "extras/mine.csv": b"\xff,%d" % turn}.items():
            (folder / name).write_bytes(data)
            expected[tmp_path / f"_build/edited-notebooks-{turn}" / name] = data
        set_aside_edits(project.site, print)

    kept = {path: path.read_bytes() for path in tmp_path.glob("_build/edited-*/**/*.*")}
    assert kept == expected
    assert {path.name for path in folder.rglob("*.*")} == {"02_test.ipynb", "index.ipynb"}
    said = capsys.readouterr().out
    assert all(str(path) in said for path in expected)
