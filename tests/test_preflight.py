"""`make` says what a machine lacks before it installs anything."""

import platform
import shutil
import subprocess
import sys

import pytest

from tools.environments import ROOT
from tools.preflight import python_fault, sandbox_fault


@pytest.mark.parametrize(
    ("system", "machine", "fine", "refused"),
    [
        ("Linux", "x86_64", 14, 15),
        ("Linux", "aarch64", 11, 10),
        ("Darwin", "arm64", 14, 9),
        ("Darwin", "x86_64", 13, 14),
        ("Windows", "AMD64", 14, 15),
    ],
)
def test_a_python_without_wheels_is_refused(system, machine, fine, refused):
    assert python_fault(system, machine, fine) == ""
    assert f"is needed here, and this is 3.{refused}" in python_fault(system, machine, refused)


def test_a_processor_without_wheels_is_named():
    assert "Linux on armv7l" in python_fault("Linux", "armv7l", 12)


@pytest.mark.skipif(not shutil.which("make"), reason="needs make")
@pytest.mark.parametrize("target", ["serve", "test"])
def test_make_stops_before_it_makes_a_venv(tmp_path, target):
    (tmp_path / "tools").mkdir()
    for name in "Makefile", "tools/preflight.py", "pyproject.toml":
        shutil.copy(ROOT / name, tmp_path / name)
    for path in ROOT.glob("requirements*.txt"):
        shutil.copy(path, tmp_path)
    (tmp_path / "sitecustomize.py").write_text("import sys; sys.version_info = (3, 15, 0)")
    python = f'PYTHON=PYTHONPATH=. "{sys.executable}"'
    run = subprocess.run(["make", target, python], cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode != 0 and "this is 3.15" in run.stderr
    assert not (tmp_path / ".venv").exists()


def test_bubblewrap_that_is_missing_or_cannot_start_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(platform, "system", lambda: "Linux")
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "install bubblewrap" in sandbox_fault()
    (tmp_path / "bwrap").touch(mode=0o755)
    (tmp_path / "bwrap").write_text("#!/bin/sh\necho no namespaces >&2; exit 1")
    assert "cannot start here (no namespaces)" in sandbox_fault()
    (tmp_path / "bwrap").write_text("#!/bin/sh\nexit 0")
    assert sandbox_fault() == ""
