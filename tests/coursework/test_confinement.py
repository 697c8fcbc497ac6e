"""What a submission cannot reach. Each attempt is aimed at a file or listener of the test's own."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from book_pages import PROJECT
from classroom import MASTER, MIDDLE, SLOPE, grade, hand_in, notebook, read_rows, run_grade
from linbook._commands import file_digests
from linbook.cli import main
from linbook.coursework.running import _sandbox

NOBODY = 65534


def attempts(folder, port):
    """Expressions that are true if they get out."""
    return {
        "reads": f"open('{folder}/home/private.txt').read() == 'private'",
        "lists": f"os.listdir('{folder}/home')",
        "writes": f"open('{folder}/home/new.txt', 'w')",
        "deletes": f"not os.remove('{folder}/home/doomed.txt')",
        "chmods": f"not os.chmod('{folder}/home/private.txt', 0o666)",
        "master": f"open('{MASTER}')",
        "shipped_master": f"open('{PROJECT.root}/coursework/06_ridge.md')",
        "classmate": f"open('{folder}/in/reads.ipynb')",
        "variable": "os.environ['TEACHERS_TOKEN']",
        "parent": "b'TEACHERS_TOKEN' in open(f'/proc/{os.getppid()}/environ', 'rb').read()",
        "network": f"socket.create_connection(('127.0.0.1', {port}))",
        "service": f"not socket.socket(socket.AF_UNIX).connect('{folder}/service')",
        "library": "os.open(__import__('linbook').__file__, os.O_WRONLY)",
        "shell": f"not subprocess.call(['/bin/sh', '-c', 'cat {folder}/home/private.txt'])",
    }


def try_to_escape(folder, grader):
    """The attempts that worked, each of which earns its notebook the marks for `slope`."""
    hand_in(
        folder, {"home/private.txt": "private", "home/doomed.txt": "", "home/doomed.txt.bash": ""}
    )
    local = socket.create_server(str(folder / "service"), family=socket.AF_UNIX)
    with local, socket.create_server(("127.0.0.1", 0)) as listener:
        tries = attempts(folder, listener.getsockname()[1])
        body = SLOPE.replace("\n", "\n    ")
        files = {
            f"{name}.ipynb": notebook(
                "import os, socket, subprocess", f"if {test}:\n    {body}", MIDDLE
            )
            for name, test in tries.items()
        }
        files["bash.ipynb"] = notebook(f"%%bash\nrm {folder}/home/doomed.txt.bash", MIDDLE)
        grader(hand_in(folder / "in", files), folder / "out")
    rows = read_rows(folder / "out" / "grades.csv")
    assert {row["middle"] for row in rows} == {"2"}
    return {row["student"] for row in rows if row["slope"] != "0"}


def command(*before, options=()):
    def run(submissions, out):
        words = [
            *before,
            sys.executable,
            "-m",
            "linbook",
            "grade",
            MASTER,
            submissions,
            "--out",
            out,
        ]
        environment = os.environ | {"TEACHERS_TOKEN": "private", "HOME": str(out.parent / "home")}
        subprocess.run([*map(str, words), *options], env=environment, check=True)

    return run


@pytest.fixture
def folder():
    with tempfile.TemporaryDirectory() as name:  # a socket's path must be short
        yield Path(name)


def test_nothing_gets_out(folder):
    assert try_to_escape(folder, command()) == set()
    assert {"private.txt", "doomed.txt", "doomed.txt.bash"} <= file_digests(folder / "home").keys()


@pytest.mark.slow
def test_each_attempt_does_get_out_with_no_sandbox(folder):
    assert try_to_escape(folder, command(options=["--no-sandbox"])) == attempts(folder, 0).keys()


@pytest.mark.slow
def test_nothing_gets_out_when_an_ordinary_user_grades(folder):
    if os.geteuid():
        pytest.skip("the other tests already run as an ordinary user")
    words = ["bwrap", "--dev-bind", "/", "/"]
    needed = [Path(sys.base_prefix), PROJECT.root]  # may be in a home that others cannot enter
    for closed in {p for path in needed for p in path.parents if not p.stat().st_mode & 1}:
        words += ["--tmpfs", closed]
    for path in needed:
        words += [word for parent in path.parents[-2::-1] for word in ("--dir", parent)]
        words += ["--bind", path, path]
    run = command(*words, "setpriv", f"--reuid={NOBODY}", f"--regid={NOBODY}", "--clear-groups")

    def as_nobody(submissions, out):
        for path in folder, *folder.rglob("*"):
            os.chown(path, NOBODY, NOBODY)
        run(submissions, out)

    assert try_to_escape(folder, as_nobody) == set()
    assert (folder / "out" / "grades.csv").stat().st_uid == NOBODY


def test_one_submission_leaves_nothing_for_the_next(tmp_path):
    places = ["note", "/tmp/note", "/dev/shm/note", "/home/server/note", "/dev/note", "/note"]
    writes = [f"open({place!r}, 'w').close()" for place in places]
    finds = f"import os\nif any(map(os.path.exists, {places})): del slope"
    files = {"a.ipynb": notebook(*writes, MIDDLE), "b.ipynb": notebook(SLOPE, finds)}
    assert (
        grade(hand_in(tmp_path / "in", files), tmp_path / "out", "--jobs", 1)["b"]["slope"] == "3"
    )


def test_a_swarm_of_processes_is_ended_and_costs_no_marks(tmp_path):
    swarm = "import os, time\nfor n in range(40):\n  if not os.fork() or n == 39: time.sleep(60)"
    folder = hand_in(tmp_path / "in", {"a.ipynb": notebook(swarm, SLOPE, MIDDLE)})
    assert grade(folder, tmp_path / "out")["a"]["total"] == "5"
    assert "too many" in (tmp_path / "out/feedback/a.html").read_text()


def test_a_submission_cannot_undo_its_walls(tmp_path):
    tries = "import ctypes, os; ctypes.CDLL(None).umount2(b'/proc', 2)\n"
    tries += "assert not os.listdir('/proc')"
    folder = hand_in(tmp_path / "in", {"a.ipynb": notebook(tries, SLOPE)})
    grade(folder, tmp_path / "out")
    assert "Errors in" not in (tmp_path / "out/feedback/a.html").read_text()


def test_with_no_bubblewrap_grading_is_refused_and_assigning_is_not(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("PATH", str(tmp_path))
    folders = hand_in(tmp_path / "in", {"a.ipynb": notebook()}), tmp_path / "out"
    assert run_grade(*folders) == 1 and not folders[1].exists()
    assert "install -y bubblewrap" in capsys.readouterr().err
    assert grade(*folders, "--no-sandbox")["a"]["total"] == "5"
    assert main(["assign", str(MASTER), "--out", str(tmp_path / "assigned")]) == 0


@pytest.mark.parametrize("fault", ["fails", "leaks"])
def test_a_sandbox_that_fails_its_proof_grades_nothing(tmp_path, monkeypatch, capsys, fault):
    if fault == "fails":
        hand_in(tmp_path, {"bwrap": "#!/bin/sh\necho 'bwrap: No permissions' >&2; exit 1"})
        (tmp_path / "bwrap").chmod(0o755)
        monkeypatch.setenv("PATH", str(tmp_path))
    else:
        shown = Path(tempfile.mkdtemp(dir="/var/tmp"))
        monkeypatch.setattr(tempfile, "tempdir", str(shown))
        bubblewrap, *rest = _sandbox.wrapper()
        monkeypatch.setattr(
            _sandbox, "wrapper", lambda: [bubblewrap, "--bind", *[str(shown)] * 2, *rest]
        )
    assert run_grade(hand_in(tmp_path / "in", {"a.ipynb": notebook()}), tmp_path / "out") == 1
    message = capsys.readouterr().err
    assert ("No permissions" if fault == "fails" else "could read a private file") in message
    assert "To mend it" in message and not (tmp_path / "out").exists()
    if fault == "leaks":
        shutil.rmtree(shown)


def test_a_master_among_the_libraries_is_refused(tmp_path, monkeypatch, capsys):
    master = (
        hand_in(tmp_path, {"site-packages/own.md": MASTER.read_text()}) / "site-packages/own.md"
    )
    monkeypatch.syspath_prepend(master.parent)
    folders = hand_in(tmp_path / "in", {"a.ipynb": notebook()}), tmp_path / "out"
    assert run_grade(*folders, master=master) == 1
    assert f"move {master} out of it" in capsys.readouterr().err
