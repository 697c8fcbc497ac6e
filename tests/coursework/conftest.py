import pytest

from classroom import grade, hand_in, zipped


@pytest.fixture
def course(tmp_path):
    """Grade a zip of these files against this roster. Gives each row's status and total."""

    def run(roster, files, *options):
        (tmp_path / "in.zip").write_bytes(zipped(files))
        if roster:
            options += "--roster", hand_in(tmp_path, {"roster.csv": roster}) / "roster.csv"
        run.rows = grade(tmp_path / "in.zip", tmp_path / "out", *options)
        return {student: (row["status"], row["total"]) for student, row in run.rows.items()}

    return run
