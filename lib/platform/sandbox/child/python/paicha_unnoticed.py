"""Keeps the exceptions that Python only prints or drops, so that failed work cannot pass for an empty result."""

from __future__ import annotations

import functools
import threading

# By the thread, future or coroutine that it came from, oldest first.
_errors: dict[object, BaseException] = {}


def first() -> BaseException | None:
    return next(iter(_errors.values()), None)


def watch(code: str, file_name: str) -> None:
    """Modules that the code does not name are left alone, since importing them takes time."""
    threading.excepthook = _thread_ended
    if "concurrent" in code:
        _watch_futures()
    if "multiprocessing" in code:
        _watch_pools()
    if "asyncio" in code:
        _watch_tasks()
    if "async" in code:
        _watch_coroutines(file_name)


def _thread_ended(ending: threading.ExceptHookArgs) -> None:
    error = ending.exc_value
    if error is not None and not (isinstance(error, SystemExit) and error.code in (None, 0)):
        _errors[object()] = error


def _counts_as_seen(owner: type, *names: str) -> None:
    def watched(method):
        @functools.wraps(method)
        def call(self, *args, **options):
            try:
                return method(self, *args, **options)
            finally:
                _errors.pop(self, None)

        return call

    for name in names:
        setattr(owner, name, watched(getattr(owner, name)))


def _watch_futures() -> None:
    from concurrent.futures import Future

    set_exception, cancel = Future.set_exception, Future.cancel

    def failed(self: Future, error: BaseException) -> None:
        if not hasattr(self, "_given_up"):
            _errors[self] = error
        set_exception(self, error)

    def give_up(self: Future) -> bool:
        """As `Executor.map` does with the rest, once it has raised the first exception."""
        self._given_up = True
        return cancel(self)

    Future.set_exception, Future.cancel = failed, give_up
    _counts_as_seen(Future, "result", "exception", "cancel")


def _watch_pools() -> None:
    from multiprocessing.pool import ApplyResult, MapResult

    def watched(method):
        def call(self: ApplyResult, index: int, outcome: tuple[bool, object]) -> None:
            succeeded, value = outcome
            if not succeeded and not self._error_callback:
                _errors.setdefault(self, value)
            method(self, index, outcome)

        return call

    ApplyResult._set, MapResult._set = watched(ApplyResult._set), watched(MapResult._set)
    _counts_as_seen(ApplyResult, "get", "successful")


def _watch_tasks() -> None:
    from asyncio import BaseEventLoop

    report = BaseEventLoop.default_exception_handler

    def keep(self: BaseEventLoop, context: dict) -> None:
        if "exception" in context:
            _errors[object()] = context["exception"]
        else:
            report(self, context)

    BaseEventLoop.default_exception_handler = keep


def _watch_coroutines(file_name: str) -> None:
    import warnings

    warn = warnings._warn_unawaited_coroutine

    def keep(coroutine) -> None:
        if coroutine.cr_code.co_filename == file_name:
            _errors[object()] = RuntimeError(f"coroutine '{coroutine.__qualname__}' was never awaited")
        else:
            warn(coroutine)

    warnings._warn_unawaited_coroutine = keep
