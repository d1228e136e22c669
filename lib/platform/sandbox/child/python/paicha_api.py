"""The names that a node's code is given."""

from __future__ import annotations

import json
import os

from paicha_channel import Channel
from paicha_values import check

_FOLDER = os.environ["HOME"]
_FILE_INPUTS = {"_workflow_dir": _FOLDER, "_workflow_path": f"{_FOLDER}/workflow.json"}


class ToolError(RuntimeError):
    """A tool or a model failed. `code` says how."""

    code = ""
    call_id: int | None = None


class Inputs(dict):
    """Answers for the two paths that Flocks adds, without putting them into the payload."""

    def __missing__(self, key: str) -> str:
        return _FILE_INPUTS[key]

    def get(self, key: str, default: object = None) -> object:
        return super().get(key, _FILE_INPUTS.get(key, default))


class _Caller:
    def __init__(self, channel: Channel, levels: int) -> None:
        self._channel = channel
        self._levels = levels

    def _call(self, method: str, name: str, args: dict[str, object]) -> object:
        if not isinstance(name, str):
            raise TypeError("a tool's name must be a str")
        check(args, ["arguments"], self._levels)
        reply = self._channel.call(method, name.strip(), args)
        if "error" not in reply:
            return reply["value"]
        error = ToolError(reply["error"]["message"])
        error.code, error.call_id = reply["error"]["code"], reply["id"]
        raise error


class Tool(_Caller):
    def run(self, name: str, /, **args: object) -> object:
        return self._call("tool", name, args)

    def run_safe(self, name: str, /, **args: object) -> dict[str, object]:
        try:
            value = self.run(name, **args)
        except (ToolError, TypeError) as error:
            return {"success": False, "text": "", "obj": None, "error": str(error)}
        if isinstance(value, str):
            text = value
        else:
            text = "" if value is None else json.dumps(value, ensure_ascii=False)
        return {"success": True, "text": text, "obj": value, "error": None}


class Llm(_Caller):
    def ask(
        self,
        prompt: str,
        temperature: float = 0.2,
        *,
        model: str | None = None,
        provider_id: str | None = None,
        timeout_s: float | None = None,
        max_retries: int = 0,
        retry_delay_s: float = 1.0,
    ) -> object:
        question = {
            "prompt": prompt,
            "temperature": temperature,
            "model": model,
            "provider_id": provider_id,
            "timeout_s": timeout_s,
            "max_retries": max_retries,
            "retry_delay_s": retry_delay_s,
        }
        return self._call("llm", "", question)


def names_for(channel: Channel, given: dict[str, object], levels: int) -> dict[str, object]:
    inputs = Inputs(given)

    def get_path(path: str, data: object = inputs) -> object:
        path = path.strip()
        rest = "" if path == "$" else path[2:] if path.startswith("$.") else path
        for part in rest.split(".") if rest else []:
            if isinstance(data, dict):
                data = data.get(part)
            elif isinstance(data, (list, tuple)) and part.isdecimal() and int(part) < len(data):
                data = data[int(part)]
            else:
                return None
        return data

    def cancelled() -> bool:
        """Cancelling ends the process, so code that can still ask has not been cancelled."""
        return False

    return {
        "inputs": inputs,
        "outputs": {},
        "get_path": get_path,
        "tool": Tool(channel, levels),
        "llm": Llm(channel, levels),
        "cancelled": cancelled,
        "is_cancelled": cancelled,
    }
