"""Messages over a socket: JSON, with any bytes in it sent beside the text."""

import json
import socket
import struct
from typing import Any, NoReturn

_SIZES = struct.Struct("!QQ")


class Closed(BaseException):
    """The other process has ended, or sent nonsense. No `except Exception` in a test hides it."""


class Channel:
    def __init__(self, connection: socket.socket) -> None:
        self.connection = connection
        self.is_closed = False

    def send(self, message: Any) -> None:
        attached = bytearray()

        def attach(data: bytes) -> dict[str, int]:
            attached.extend(data)
            return {"/from": len(attached) - len(data), "/to": len(attached)}

        text = json.dumps(message, default=attach).encode()
        try:
            self.connection.sendall(_SIZES.pack(len(text), len(attached)) + text + attached)
        except ConnectionError:
            self.close()

    def receive(self) -> Any:
        """A message too large for the process's memory limit raises MemoryError."""
        text, attached = map(self._read, _SIZES.unpack(self._read(_SIZES.size)))

        def detach(found: dict[str, Any]) -> Any:
            return attached[found["/from"] : found["/to"]] if "/to" in found else found

        try:
            return json.loads(text, object_hook=detach)
        except (ValueError, TypeError, KeyError, RecursionError):
            self.close()

    def close(self) -> NoReturn:
        self.is_closed = True
        raise Closed from None

    def _read(self, size: int) -> bytes:
        parts = []
        while size:
            try:
                parts.append(self.connection.recv(min(size, 2**18)))
            except ConnectionError:
                self.close()
            if not parts[-1]:
                self.close()
            size -= len(parts[-1])
        return b"".join(parts)
