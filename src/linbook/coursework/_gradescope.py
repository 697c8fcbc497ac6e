"""Put the package into Otter's zip in a way that suits both Gradescope and `otter grade`.

The image of `otter grade` is built before the zip's files are added to it. So the build installs
the package's dependencies, and each run installs the package.
"""

from importlib.metadata import PathDistribution
from pathlib import Path
from zipfile import Path as ZipPath
from zipfile import ZipFile

_INSTALL = "python -m pip install --quiet --no-index --no-deps /autograder/source/files/{wheel}\n"


def requirements(wheel: Path) -> list[str]:
    with ZipFile(wheel) as archive:
        (about,) = (path for path in ZipPath(archive).iterdir() if path.name.endswith(".dist-info"))
        wanted = PathDistribution(about).requires or []
    return [requirement for requirement in wanted if "extra ==" not in requirement]


def write_package(otters: Path, wheel: Path, out: Path) -> None:
    with ZipFile(otters) as source, ZipFile(out, "w") as package:
        for member in source.infolist():
            data = source.read(member)
            if member.filename == "run_autograder":
                *setup, run = data.decode().strip().splitlines(keepends=True)
                data = "".join([*setup, _INSTALL.format(wheel=wheel.name), run, "\n"]).encode()
            package.writestr(member, data)
