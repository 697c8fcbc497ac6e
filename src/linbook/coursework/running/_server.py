"""Start the fork server, and ask it for processes."""

import atexit
import json
import os
import socket
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from select import select
from typing import Any

from linbook._commands import BookError
from linbook.coursework.running import _sandbox

_START = """\
import json, socket, sys
sys.path[:], descriptor, readable = json.loads(sys.argv.pop())
from linbook.coursework.running._forks import serve
serve(socket.socket(fileno=descriptor), readable)
"""
_THREADS = ("OMP", "OPENBLAS", "MKL", "NUMBA", "BLIS")
_SECONDS_TO_END = 30


class Server:
    def __init__(self, *, is_confined: bool, wrapper: tuple[str, ...]) -> None:
        self.is_confined = is_confined
        self._lock = threading.Lock()
        self._compiled: set[str] = set()
        self._log = tempfile.TemporaryFile()  # noqa: SIM115 (it lasts as long as the server)
        self._home = tempfile.TemporaryDirectory()
        self._control, theirs = socket.socketpair()
        environment, path, readable = dict(os.environ), sys.path, None
        if is_confined:
            home = "/home/server" if wrapper else self._home.name
            environment = _sandbox.clean_environment() | {"HOME": home, "TMPDIR": home}
            path = [*map(str, _sandbox.library_folders()), str(_sandbox.PACKAGE.parent)]
            readable = list(map(str, _sandbox.readable()))
        environment |= {f"{library}_NUM_THREADS": "1" for library in _THREADS}
        environment |= {"MPLBACKEND": "Agg", "PYTHONHASHSEED": "0"}
        settings = json.dumps([path, theirs.fileno(), readable])
        with theirs:
            self._process = subprocess.Popen(
                [*wrapper, sys.executable, "-P", "-c", _START, settings],
                env=environment,
                pass_fds=[theirs.fileno()],
                stdin=subprocess.DEVNULL,
                stdout=self._log,
                stderr=self._log,
                start_new_session=True,
            )
        atexit.register(self._close)

    def compile(self, models: list[str]) -> None:
        if new := sorted(set(models) - self._compiled):
            self._request({"role": "compile", "models": new}, [])
            self._compiled.update(new)

    @contextmanager
    def worker(
        self, role: str, *sockets: socket.socket, **limits: int
    ) -> Iterator[Callable[[], bool]]:
        """A process that takes over the sockets. On leaving, it and all that it began are gone.

        Yields a function that tells whether it was ended for starting too much.
        """
        lifeline, theirs = socket.socketpair()
        with lifeline:
            self._request({"role": role, **limits}, [theirs, *sockets])
            try:
                yield lambda: bool(select([lifeline], [], [], 0)[0]) and lifeline.recv(1) == b"!"
            finally:
                lifeline.settimeout(_SECONDS_TO_END)
                with suppress(OSError):
                    lifeline.shutdown(socket.SHUT_WR)
                    while lifeline.recv(1):
                        pass

    def failure(self) -> BookError:
        """Why a process did not start."""
        self._log.seek(0)
        *_, cause = ["it ended", *self._log.read().decode(errors="replace").strip().splitlines()]
        shared_server.cache_clear()
        if self.is_confined:
            return _sandbox.refusal(cause)
        return BookError(f"Cannot start a process for grading: {cause}")

    def _request(self, request: dict[str, Any], sockets: list[socket.socket]) -> None:
        with self._lock, suppress(ConnectionError):
            try:
                descriptors = [one.fileno() for one in sockets]
                socket.send_fds(self._control, [json.dumps(request).encode()], descriptors)
                if self._control.recv(1):
                    return
            finally:
                for one in sockets:
                    one.close()
        raise self.failure()

    def _close(self) -> None:
        self._control.close()
        self._process.kill()
        self._process.wait()
        self._log.close()
        self._home.cleanup()


shared_server = cache(Server)


def start_server(*, is_confined: bool) -> Server:
    """Returns at once, while the server imports. One server does for all of a process's runs."""
    if os.name != "posix":
        raise BookError("Running submissions needs Linux or macOS. On Windows, use WSL.")
    wrapper = tuple(_sandbox.wrapper()) if is_confined else ()
    return shared_server(is_confined=is_confined, wrapper=wrapper)
