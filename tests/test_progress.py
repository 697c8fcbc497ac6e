"""A slow call shows one line, a quick one nothing, and the site's build never does."""

import io
import sys
import threading

import numpy as np
import pytest

from linbook import LogisticRegression, OneVsRest, _progress, diagnose
from linbook._progress import announce, progress, watched, working
from linbook.maths import _problems
from samples import overlapping_classes


class Screen(io.StringIO):
    """Lets a test wait for what another thread draws."""

    def __init__(self):
        super().__init__()
        self.changed = threading.Condition()

    def write(self, text):
        with self.changed:
            self.changed.notify_all()
            return super().write(text)

    def comes_to_show(self, text):
        with self.changed:
            return self.changed.wait_for(lambda: text in self.getvalue(), timeout=60)


@pytest.fixture
def impatient(monkeypatch):
    """Every call counts as slow. Call it in the test, since pytest sets the streams before that."""

    def watch(stream="stderr"):
        monkeypatch.setattr(sys, stream, screen := Screen())
        return screen

    monkeypatch.setattr(_progress, "_QUIET_SECONDS", 0)
    monkeypatch.setattr(_progress, "_REFRESH_SECONDS", 0.01)
    monkeypatch.delenv("LINBOOK_VIEW", raising=False)
    monkeypatch.delitem(sys.modules, "ipykernel", raising=False)
    return watch


def test_quick_work_is_silent(monkeypatch, capsys):
    monkeypatch.setattr(_progress, "_QUIET_SECONDS", 3600)
    with working("Block"):
        assert list(progress("ab", "Inner")) == ["a", "b"]
    assert list(progress("ab", "Outer")) == ["a", "b"]
    assert capsys.readouterr() == ("", "")


def test_a_slow_loop_is_counted(impatient):
    screen = impatient()
    assert list(progress(iter("abc"), "Letters", total=3)) == ["a", "b", "c"]
    assert "Letters" in screen.getvalue() and "1/3" in screen.getvalue()


def test_a_block_shows_its_loops_on_one_line_while_it_waits(impatient):
    screen = impatient()
    with working("Outer"), working("Inner"):
        for done in progress(range(2), "Rounds"):
            assert screen.comes_to_show(f"Rounds: {done}/2")
    assert "Outer: working [" in screen.getvalue()
    assert "Inner" not in screen.getvalue() and "\n" not in screen.getvalue()


def test_a_notebook_gets_nothing_on_stderr(impatient, monkeypatch):
    out, err = impatient("stdout"), impatient("stderr")
    monkeypatch.setitem(sys.modules, "ipykernel", None)
    list(progress("ab", "Letters"))
    assert "Letters" in out.getvalue() and not err.getvalue()


def test_the_site_gets_nothing(impatient, monkeypatch):
    out, err = impatient("stdout"), impatient("stderr")
    monkeypatch.setenv("LINBOOK_VIEW", "site")
    threads = set(threading.enumerate())
    for _ in progress("ab", "Letters"):
        with working("Block"):
            assert set(threading.enumerate()) <= threads
    assert not out.getvalue() and not err.getvalue()


def test_a_failed_call_leaves_nothing_behind(impatient):
    screen = impatient()
    with pytest.raises(ValueError, match="l2") as held:  # as a notebook holds the last traceback
        OneVsRest(LogisticRegression(-1)).fit(*overlapping_classes(classes=3))
    with working("Next"):
        assert screen.comes_to_show("Next: working [")
    assert held.tb and "Copies" not in screen.getvalue().partition("Next")[2]


def test_only_large_arrays_are_watched(impatient):
    screen = impatient()
    assert watched(lambda X: screen.comes_to_show("Large: working ["), "Large")(np.zeros(10**5))
    assert watched(np.sum, "Small")(np.ones(3)) == 3 and "Small" not in screen.getvalue()


@pytest.mark.parametrize(
    ("call", "name"), [(LogisticRegression().fit, "LogisticRegression"), (diagnose, "diagnose")]
)
def test_a_slow_fit_shows_its_name_and_steps(impatient, monkeypatch, call, name):
    screen, loss, calls = impatient(), _problems.log_loss, iter(range(10**6))

    def slow_loss(z, y):
        assert next(calls) != 2 or screen.comes_to_show("Steps: 1]")
        return loss(z, y)

    monkeypatch.setattr(_problems, "log_loss", slow_loss)
    call(*overlapping_classes())
    assert f"{name}: working [" in screen.getvalue()


def test_a_long_factorisation_is_announced_before_it_starts(impatient, monkeypatch):
    screen = impatient()
    monkeypatch.setattr(_progress, "_QUIET_SECONDS", 3600)
    with working("Fit"):
        announce(1e6)
        assert not screen.getvalue()
        announce(1e12)
        assert "Fit: working [" in screen.getvalue()
