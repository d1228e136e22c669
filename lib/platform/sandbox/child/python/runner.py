"""Runs one node's code, reports to the server and waits to be ended."""

from __future__ import annotations

import atexit
import contextlib
import gc
import os
import resource
import sys
import threading
import time
import types

sys.path.insert(0, os.path.dirname(__file__))

import paicha_unnoticed
from paicha_api import names_for
from paicha_channel import Channel
from paicha_values import UnfitValue, check, encode

FILE_NAME = "<code>"
THREAD_STACK_BYTES = 2 * 1024 * 1024
RESERVE_BYTES = 16 * 1024 * 1024
OUT_OF_MEMORY = encode({"type": "failed", "fault": "memory"})


def restrict(limits: dict[str, int]) -> None:
    for name, most in limits.items():
        kind = getattr(resource, f"RLIMIT_{name}")
        hard = resource.getrlimit(kind)[1]
        most = most if hard == resource.RLIM_INFINITY else min(most, hard)
        try:
            resource.setrlimit(kind, (most, most))
        except (OSError, ValueError):
            # macOS, where code can only run unconfined, refuses some.
            if sys.platform == "linux":
                raise
    threading.stack_size(THREAD_STACK_BYTES)
    os.nice(10)
    # If the machine runs out of memory, this goes before the server does.
    with contextlib.suppress(OSError), open("/proc/self/oom_score_adj", "w") as score:
        score.write("1000")


def end_with(server: int) -> None:
    """In the sandbox, bubblewrap sees to this."""
    while os.getppid() == server:
        time.sleep(0.5)
    os.killpg(0, 9)


def execute(code: str, names: dict[str, object], owner: int) -> None:
    paicha_unnoticed.watch(code, FILE_NAME)
    try:
        exec(compile(code, FILE_NAME, "exec", dont_inherit=True), names)
    except SystemExit as request:
        # A check that gave up must not go on as one that found nothing.
        if request.code not in (None, 0):
            raise
    if os.getpid() == owner:
        # As at the end of any script: waits for threads and executors.
        threading._shutdown()
        atexit._run_exitfuncs()


def result_of(outputs: object, levels: int) -> dict[str, object]:
    outputs = {} if outputs is None else outputs
    if not isinstance(outputs, dict):
        return {"type": "failed", "fault": "not-object", "message": type(outputs).__name__}
    try:
        check(outputs, ["outputs"], levels)
    except UnfitValue as unfit:
        return {"type": "failed", "fault": unfit.fault, "path": unfit.path, "message": unfit.what}
    return {"type": "done", "outputs": outputs}


def failure_of(error: BaseException, names: dict[str, object], job: dict) -> bytes:
    try:
        if isinstance(error, MemoryError):
            names.clear()
        from paicha_failure import describe

        return encode(describe(error, job["code"], FILE_NAME, job["tasks"]))
    except MemoryError:
        return OUT_OF_MEMORY


def main() -> None:
    # One stream keeps prints and warnings in order.
    os.dup2(1, 2)
    sys.stdout.reconfigure(errors="backslashreplace")
    channel = Channel()
    channel.send(encode({"type": "ready"}))
    job = channel.receive()
    restrict(job["limits"])
    if job["server"]:
        threading.Thread(target=end_with, args=(job["server"],), daemon=True).start()

    # A real module, so that pickle and dataclasses can find what the code defines.
    script = sys.modules["__main__"] = types.ModuleType("__main__")
    names = vars(script)
    names.update(names_for(channel, job.pop("inputs"), job["levels"]))
    # Keeps the collection below to what the code made.
    gc.freeze()
    # Given back on failure, so that there is memory left to report a lack of it.
    reserve = bytes(RESERVE_BYTES)
    raised = False
    try:
        execute(job["code"], names, channel.owner)
        ending = encode(result_of(names.get("outputs"), job["levels"]))
    except BaseException as error:
        del reserve
        raised = True
        if os.getpid() != channel.owner:
            os._exit(1)
        ending = failure_of(error, names, job)

    # Flushes the files that the code left open, and makes its dropped tasks and coroutines report.
    names.clear()
    gc.collect()
    unnoticed = paicha_unnoticed.first()
    if unnoticed is not None and not raised:
        ending = failure_of(unnoticed, names, job)
    with contextlib.suppress(Exception):
        sys.stdout.flush()
    if os.getpid() != channel.owner:
        os._exit(0)
    channel.send(ending)
    while True:
        channel.receive()


main()
