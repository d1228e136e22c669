"""Lines of JSON to and from the server, shared by all threads."""

from __future__ import annotations

import os
import threading

from paicha_values import decode, encode

DESCRIPTOR = 3


class Channel:
    def __init__(self) -> None:
        os.set_blocking(DESCRIPTOR, True)
        os.set_inheritable(DESCRIPTOR, False)
        self.owner = os.getpid()
        self._reader = open(DESCRIPTOR, "rb", closefd=False)
        self._writing = threading.Lock()
        self._turn = threading.Condition()
        self._someone_reads = False
        self._replies: dict[int, dict] = {}
        self._calls = 0

    def send(self, line: bytes) -> None:
        with self._writing:
            rest = memoryview(line)
            while rest:
                rest = rest[os.write(DESCRIPTOR, rest) :]

    def receive(self) -> dict:
        line = self._reader.readline()
        if not line:
            os._exit(1)
        return decode(line)

    def call(self, method: str, name: str, args: dict[str, object]) -> dict:
        if os.getpid() != self.owner:
            raise RuntimeError("tool and llm work in threads, but not in another process")
        with self._turn:
            self._calls += 1
            number = self._calls
        threaded = threading.current_thread() is not threading.main_thread()
        message = {"type": "call", "id": number, "method": method, "name": name, "args": args}
        self.send(encode({**message, "threaded": threaded}))
        return self._reply_to(number)

    def _reply_to(self, number: int) -> dict:
        """Waiting threads take turns to read. A reader thread would make os.fork() unsafe."""
        while True:
            with self._turn:
                self._turn.wait_for(lambda: number in self._replies or not self._someone_reads)
                if number in self._replies:
                    return self._replies.pop(number)
                self._someone_reads = True
            try:
                reply = self.receive()
                self._replies[reply["id"]] = reply
            finally:
                with self._turn:
                    self._someone_reads = False
                    self._turn.notify_all()
