"""The inner wall, which each forked process raises around itself before it runs anything.

Inside bubblewrap's sandbox all submissions would share their files and processes. So each gets
namespaces of its own, and then gives up the right to change them.
"""

import ctypes
import errno
import json
import os
import platform
import socket
import struct
import sys
from pathlib import Path

SCRATCH = Path("/scratch")

_LIBC = ctypes.CDLL(None, use_errno=True)
_NEW_MOUNTS, _NEW_IPC, _NEW_PROCESSES, _NEW_NETWORK = 0x20000, 0x8000000, 0x20000000, 0x40000000
_READ_ONLY, _NO_SETUID, _NO_DEVICES, _BIND, _RECURSIVE, _PRIVATE = (
    1,
    2,
    4,
    1 << 12,
    1 << 14,
    1 << 18,
)
_DIE_WITH_PARENT, _SET_FILTER, _NO_NEW_PRIVILEGES = 1, 22, 38
_CAPABILITIES_VERSION = 0x20080522
# By machine: its audit number, the number of `socket`, and those of the calls that are refused.
# No namespace covers the kernel's key rings (add_key, request_key, keyctl), and io_uring_setup can
# open sockets. The others take memory that no limit counts (memfd_create, shmget, mount, fsopen).
_CALLS = {
    "x86_64": (0xC000003E, 41, (248, 249, 250, 425, 319, 29, 165, 430)),
    "aarch64": (0xC00000B7, 198, (217, 218, 219, 425, 279, 194, 40, 430)),
}
_MACOS_PROFILE = """\
(version 1)
(deny default)
(allow file-read-metadata (vnode-type DIRECTORY SYMLINK))
(allow file-read* (subpath "/System/Library") (literal "/dev/urandom") {readable})
(allow file-read* file-write* (subpath {scratch}) (literal "/dev/null"))
(allow sysctl-read (sysctl-name-prefix "hw.") (sysctl-name-prefix "kern.os"))
(allow signal (target self))
"""


def set_children_apart() -> None:
    """The next child is the first process of a new namespace: when it ends, so do all in there."""
    _call("unshare", _NEW_PROCESSES)


def confine_on_linux(megabytes: int, readable: list[str]) -> None:
    """Leaves the process with an empty, private SCRATCH of that size."""
    _call("prctl", _DIE_WITH_PARENT, 9, 0, 0, 0)
    _call("unshare", _NEW_MOUNTS | _NEW_IPC | _NEW_NETWORK)
    _mount("none", "/", _RECURSIVE | _PRIVATE)
    _mount("tmpfs", SCRATCH, _NO_SETUID | _NO_DEVICES, f"size={megabytes}m,nr_inodes=20000")
    for shared in "/tmp", "/dev/shm", "/home/server":
        own = SCRATCH / f".{Path(shared).name}"
        own.mkdir()
        for library in (Path(path) for path in readable if Path(path).is_relative_to(shared)):
            _keep_in_view(library, own / library.relative_to(shared))
        _mount(own, shared, _BIND | _RECURSIVE)
    _mount("tmpfs", "/proc", _READ_ONLY)
    _call("prctl", _NO_NEW_PRIVILEGES, 1, 0, 0, 0)
    _call("capset", struct.pack("Ii", _CAPABILITIES_VERSION, 0), bytes(24))
    _filter_system_calls()


def confine_on_macos(scratch: Path, readable: list[str]) -> None:
    paths = " ".join(f"(subpath {_quoted(path)})" for path in readable)
    profile = _MACOS_PROFILE.format(readable=paths, scratch=_quoted(scratch))
    _call("sandbox_init", profile.encode(), 0, ctypes.byref(ctypes.c_char_p()))


def _quoted(path: str | Path) -> str:
    return json.dumps(os.path.realpath(path), ensure_ascii=False)


def _keep_in_view(library: Path, place: Path) -> None:
    """Python itself may be installed under /tmp, which is about to be covered."""
    if not place.exists():
        place.parent.mkdir(parents=True, exist_ok=True)
        place.mkdir() if library.is_dir() else place.touch()
        _mount(library, place, _BIND | _RECURSIVE)


def _mount(source: str | Path, target: str | Path, flags: int, options: str = "") -> None:
    _call("mount", os.fsencode(source), os.fsencode(target), b"tmpfs", flags, options.encode())


def _filter_system_calls() -> None:
    """Only local sockets can be made: a virtual machine's link to its host has no namespace."""
    if platform.machine() not in _CALLS:
        raise OSError(f"the sandbox does not know the processor {platform.machine()}")
    machine, socket_call, refused = _CALLS[platform.machine()]
    load, if_equal, if_at_least, verdict = 0x20, 0x15, 0x35, 0x06
    refuse, allow = (verdict, 0, 0, 0x50000 | errno.EPERM), (verdict, 0, 0, 0x7FFF0000)
    steps = [(load, 0, 0, 4), (if_equal, 1, 0, machine), refuse]
    steps += [(load, 0, 0, 0), (if_at_least, 0, 1, 0x40000000), refuse]  # x86's second numbering
    steps += [step for call in refused for step in ((if_equal, 0, 1, call), refuse)]
    steps += [(if_equal, 0, 3, socket_call), (load, 0, 0, 16), (if_equal, 1, 0, socket.AF_UNIX)]
    code = ctypes.create_string_buffer(
        b"".join(struct.pack("HBBI", *step) for step in [*steps, refuse, allow])
    )
    _call("prctl", _SET_FILTER, 2, struct.pack("HP", len(steps) + 2, ctypes.addressof(code)), 0, 0)


def _call(name: str, *arguments: object) -> None:
    words = (ctypes.c_ulong(word) if isinstance(word, int) else word for word in arguments)
    if getattr(_LIBC, name)(*words):
        raise OSError(f"{name} failed on {sys.platform}: {os.strerror(ctypes.get_errno())}")
