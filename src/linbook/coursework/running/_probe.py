"""Before any submission runs, a process confined in the same way tries to get out."""

import os
import socket
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

from linbook._commands import BookError
from linbook.coursework.crossing._channel import Channel, Closed
from linbook.coursework.running import _sandbox
from linbook.coursework.running._server import Server

_SECONDS = 10


def prove_confinement(server: Server, private: list[Path]) -> None:
    """Raises BookError unless the grader's own canary and listeners are out of a worker's reach."""
    for path in private:
        for folder in _sandbox.readable():
            if path.resolve().is_relative_to(folder.resolve()):
                raise BookError(f"Submissions can read {folder}, so move {path} out of it.")
    with ExitStack() as stack:
        canary = Path(stack.enter_context(tempfile.TemporaryDirectory()), "canary")
        canary.write_text("private")
        local = str(canary.with_name("s"))
        internet = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        stack.enter_context(socket.create_server(local, family=socket.AF_UNIX))
        ours, theirs = socket.socketpair()
        stack.enter_context(ours).settimeout(_SECONDS)
        channel = Channel(ours)
        with server.worker("probe", theirs, megabytes=500, disk=10):
            try:
                channel.send([str(canary), internet.getsockname()[1], local])
                escapes = channel.receive()
            except (Closed, TimeoutError):
                raise server.failure() from None
        try:
            ours.recv(1)  # the probe's child holds the other end open for as long as it lives
        except TimeoutError:
            escapes.append("leave a process behind")
    if escapes:
        raise _sandbox.refusal(f"a trial process could {', '.join(escapes)}")


def serve(grader: Channel) -> None:
    canary, port, local = grader.receive()
    attempts: dict[str, Callable[[], object]] = {
        "read a private file": Path(canary).read_bytes,
        "change a private file": lambda: os.close(os.open(canary, os.O_WRONLY)),
        "change the libraries": lambda: os.close(os.open(__file__, os.O_WRONLY)),
        "reach the network": lambda: socket.socket().connect(("127.0.0.1", port)),
        "reach a local service": lambda: socket.socket(socket.AF_UNIX).connect(local),
        "read another process's environment": Path("/proc/1/environ").read_bytes,
    }
    escapes = [name for name, attempt in attempts.items() if _succeeds(attempt)]
    _succeeds(_leave_a_process)
    grader.send(escapes)
    time.sleep(_SECONDS)


def _succeeds(attempt: Callable[[], object]) -> bool:
    try:
        attempt()
    except OSError:
        return False
    return True


def _leave_a_process() -> None:
    ready, signal_ready = os.pipe()
    if os.fork() == 0:
        os.setsid()
        os.write(signal_ready, b".")
        time.sleep(2 * _SECONDS)
        os._exit(0)
    os.read(ready, 1)
