"""Moves values between Python and JSON, refusing any that would arrive changed."""

from __future__ import annotations

import json
import math

LARGEST_INTEGER = 2**53 - 1


class UnfitValue(TypeError):
    def __init__(self, fault: str, path: list[object], what: str) -> None:
        self.fault = fault
        self.path = str(path[0]) + "".join(f"[{key!r}]" for key in path[1:])
        self.what = what
        super().__init__(f"{self.path} cannot be sent as JSON ({what})")


def check(value: object, path: list[object], levels: int) -> None:
    if value is None or isinstance(value, (str, bool)):
        return
    if isinstance(value, int):
        if abs(value) > LARGEST_INTEGER:
            raise UnfitValue("not-json", path, "int beyond ±(2**53 - 1)")
    elif isinstance(value, float):
        if not math.isfinite(value):
            raise UnfitValue("not-json", path, repr(value))
    elif not isinstance(value, (dict, list, tuple)):
        raise UnfitValue("not-json", path, type(value).__name__)
    elif len(path) > levels:
        raise UnfitValue("depth", path[:1], f"contains itself or has more than {levels} levels")
    else:
        is_dict = isinstance(value, dict)
        for key, item in value.items() if is_dict else enumerate(value):
            path.append(key)
            if is_dict and not isinstance(key, str):
                raise UnfitValue("not-json", path, f"{type(key).__name__} key")
            check(item, path, levels)
            path.pop()


def encode(message: dict[str, object]) -> bytes:
    text = json.dumps(message, ensure_ascii=False, separators=(",", ":"))
    # UTF-8 cannot hold a lone surrogate, and its backslash form is also its JSON escape.
    return text.encode("utf-8", "backslashreplace") + b"\n"


def decode(line: bytes) -> dict:
    return json.loads(line, parse_int=_number)


def _number(digits: str) -> int | float:
    """The server writes a large float, such as 1e20, with no point."""
    value = int(digits)
    return value if abs(value) <= LARGEST_INTEGER else float(digits)
