"""Say what this machine lacks, before `make` installs anything. It runs on Python 3.6 too."""

import platform
import shutil
import subprocess
import sys
from importlib.util import find_spec

_OLDEST = 11
# The newest Python 3 for which all of requirements.txt has wheels, by system and processor.
_NEWEST = {
    ("Linux", "x86_64"): 14,
    ("Linux", "aarch64"): 14,
    ("Darwin", "arm64"): 14,
    ("Darwin", "x86_64"): 13,
    ("Windows", "AMD64"): 14,
}


def python_fault(system: str, machine: str, minor: int) -> str:
    """Empty if the pinned libraries can be installed."""
    newest = _NEWEST.get((system, machine))
    if newest is None:
        return (
            f"The book's libraries have no wheels for {system} on {machine}. They need Linux or "
            "macOS on x86-64 or 64-bit Arm, or Windows with Python for x86-64."
        )
    if not _OLDEST <= minor <= newest:
        return (
            f"Python 3.{_OLDEST} to 3.{newest} is needed here, and this is 3.{minor}. Install one, "
            f"delete .venv if it exists, and add PYTHON=python3.{newest} or the like to `make`."
        )
    return ""


def sandbox_fault() -> str:
    """Empty if submissions can be confined, as the grading tests need."""
    if platform.system() != "Linux":
        return ""
    if not shutil.which("bwrap"):
        return "The grading tests need bubblewrap, as from `sudo apt-get install bubblewrap`."
    trial = ["bwrap", "--unshare-all", "--unshare-user", "--ro-bind", "/", "/", "--proc", "/proc"]
    status, output = subprocess.getstatusoutput(" ".join([*trial, "true"]))
    if status:
        return (
            f"The grading tests need bubblewrap, which cannot start here ({output}). "
            "`linbook grade` says how to mend that."
        )
    return ""


def main() -> None:
    fault = python_fault(platform.system(), platform.machine(), sys.version_info[1])
    if fault:
        sys.exit(fault)
    if sys.prefix == sys.base_prefix and not find_spec("ensurepip"):
        sys.exit("This Python cannot make a venv. On Debian or Ubuntu, install python3-venv.")
    fault = sandbox_fault() if "--tests" in sys.argv else ""
    if fault:
        print(fault, "Until then they are skipped.", file=sys.stderr)


if __name__ == "__main__":
    main()
