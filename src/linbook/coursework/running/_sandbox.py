"""The outer wall on Linux: bubblewrap starts the fork server with the libraries and little else."""

import os
import shutil
import sys
import sysconfig
from pathlib import Path

from linbook._commands import BookError

PACKAGE = Path(__file__).resolve().parents[2]
_SYSTEM = [
    *("/usr/lib", "/usr/lib64", "/usr/libexec", "/usr/bin", "/usr/sbin", "/usr/local/lib"),
    *("/lib", "/lib64", "/bin", "/sbin", "/usr/share/zoneinfo", "/nix/store"),
    *("/etc/ld.so.cache", "/etc/alternatives", "/etc/localtime"),
]
_INSTALLERS = {
    "apt-get": "sudo apt-get install -y bubblewrap",
    "dnf": "sudo dnf install -y bubblewrap",
    "pacman": "sudo pacman -S bubblewrap",
    "zypper": "sudo zypper install bubblewrap",
}
# Each setting, the value at which it forbids the sandbox, and the value that allows it.
_SETTINGS = [
    ("kernel.apparmor_restrict_unprivileged_userns", "1", "0"),
    ("kernel.unprivileged_userns_clone", "0", "1"),
    ("user.max_user_namespaces", "0", "10000"),
]


def library_folders() -> list[Path]:
    """Where installed packages are. Other folders on `sys.path` may hold the teacher's own work."""
    standard = {sysconfig.get_path("stdlib"), sysconfig.get_config_var("DESTSHARED")}
    folders = [Path(entry) for entry in sys.path if Path(entry).is_absolute()]
    return [
        folder
        for folder in dict.fromkeys(folders)
        if str(folder) in standard
        or folder.name in ("lib-dynload", "site-packages", "dist-packages")
        or (folder != PACKAGE.parent and any(folder.glob("*.dist-info")))
    ]


def readable() -> list[Path]:
    """All that a submission can read."""
    prefixes = [Path(sys.prefix), Path(sys.base_prefix), Path(sys.base_prefix).resolve()]
    python = [prefix / part for prefix in prefixes for part in ("lib", "lib64", "pyvenv.cfg")]
    python += [Path(sys.executable).resolve()]
    paths = [*map(Path, _SYSTEM), *python, *library_folders(), PACKAGE]
    return [path for path in dict.fromkeys(paths) if path.exists()]


def clean_environment() -> dict[str, str]:
    kept = {k: v for k, v in os.environ.items() if k in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")}
    return kept | {"PATH": "/usr/bin:/bin", "LANG": "C.UTF-8"}


def wrapper() -> list[str]:
    """The words that go before the server's command."""
    if sys.platform != "linux":
        return []
    if not (bubblewrap := shutil.which("bwrap")):
        raise refusal("bubblewrap is not installed")
    words = [bubblewrap, "--unshare-all", "--unshare-user", "--die-with-parent", "--new-session"]
    # The server needs this one capability, within the sandbox, to wall off each submission.
    words += ["--cap-drop", "ALL", "--cap-add", "CAP_SYS_ADMIN"]
    words += ["--proc", "/proc", "--dev", "/dev", "--tmpfs", "/home/server", "--dir", "/tmp"]
    words += ["--dir", "/scratch"]
    paths = readable()
    for path in paths:
        if not any(parent in paths for parent in path.parents):
            words += ["--ro-bind", str(path), str(path)]
    if not any(Path(sys.executable).is_relative_to(path) for path in paths):
        words += ["--symlink", str(Path(sys.executable).resolve()), sys.executable]
    return [*words, "--remount-ro", "/dev", "--remount-ro", "/", "--chdir", "/"]


def refusal(cause: str) -> BookError:
    return BookError(
        f"Nothing was graded, because submissions cannot be confined here: {cause}.\n{_cure()}\n"
        "--no-sandbox grades without confinement, and lets each notebook do whatever you can."
    )


def _cure() -> str:
    if sys.platform != "linux":
        return "Grade on Linux, or in a Linux virtual machine."
    found = (command for tool, command in _INSTALLERS.items() if Path("/usr/bin", tool).exists())
    install = next(found, "conda install -c conda-forge bubblewrap")
    if os.geteuid() == 0:
        install = install.removeprefix("sudo ")
    if not shutil.which("bwrap"):
        return f"To mend it, run:  {install}"
    for name, forbids, allows in _SETTINGS:
        setting = Path("/proc/sys", *name.split("."))
        if setting.exists() and setting.read_text().strip() == forbids:
            return f"To mend it, run:  sudo sysctl -w {name}={allows}"
    if Path("/.dockerenv").exists() or Path("/run/.containerenv").exists():
        return "To mend it, start this container with:  docker run --privileged ..."
    return f"To mend it, replace {shutil.which('bwrap')} with your system's own:  {install}"
