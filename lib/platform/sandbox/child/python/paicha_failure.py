"""Describes an exception to the server. Imported only when there is one."""

from __future__ import annotations

import errno
import glob
import linecache
import os
import sys
import traceback

from paicha_api import ToolError

OUR_FOLDER = os.path.dirname(__file__) + os.sep
STARTS_A_PROCESS = {"fork", "forkpty", "fork_exec", "_fork_exec", "posix_spawn", "posix_spawnp"}


def describe(error: BaseException, code: str, file_name: str, most_tasks: int) -> dict[str, object]:
    linecache.cache[file_name] = (len(code), None, [f"{line}\n" for line in code.split("\n")], file_name)
    frames = list(traceback.walk_tb(error.__traceback__))
    lines = [line for frame, line in frames if frame.f_code.co_filename == file_name]
    report = traceback.TracebackException.from_exception(error)
    _drop_our_frames(report)
    failure = {
        "type": "failed",
        "fault": _fault(error, set(frames[-1][0].f_code.co_names if frames else ()), most_tasks),
        "message": f"{type(error).__name__}: {report}" if str(report) else type(error).__name__,
        "line": lines[-1] if lines else None,
        "callId": error.call_id if isinstance(error, ToolError) else None,
        "traceback": "".join(report.format()).replace("paicha_api.", "").replace("paicha_values.", ""),
    }
    if isinstance(error, SyntaxError) and not lines:
        failure.update(fault="syntax", line=error.lineno or None, message=f"{type(error).__name__}: {error.msg}")
    if failure["fault"] == "recursion":
        failure["message"] = str(sys.getrecursionlimit())
    return failure


def _drop_our_frames(report: traceback.TracebackException) -> None:
    pending = [report]
    while pending:
        each = pending.pop()
        each.stack[:] = [frame for frame in each.stack if not frame.filename.startswith(OUR_FOLDER)]
        linked = [each.__cause__, each.__context__, *(getattr(each, "exceptions", None) or [])]
        pending += [other for other in linked if other is not None]


def _fault(error: BaseException, names: set[str], most_tasks: int) -> str:
    number = error.errno if isinstance(error, OSError) else None
    if isinstance(error, MemoryError) or number == errno.ENOMEM:
        return "memory"
    if isinstance(error, RecursionError):
        return "recursion"
    if number == errno.EFBIG:
        return "folder"
    # A lock that is taken gives the same number.
    if number == errno.EAGAIN and names & STARTS_A_PROCESS:
        return "processes"
    if isinstance(error, RuntimeError) and error.args == ("can't start new thread",):
        # A thread's stack counts as memory, and the error is the same.
        return "processes" if len(glob.glob("/proc/[0-9]*/task/*")) > most_tasks // 2 else "memory"
    return "error"
