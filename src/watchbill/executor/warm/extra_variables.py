"""Reads a job's variables as Ansible reads a file of them."""

import json
from contextlib import suppress
from typing import Any

from ansible import template

_MARK = "__ansible_unsafe"


class _NotAllUnsafe(Exception):
    pass


def load(text: str, loader: Any) -> Any:
    if not (trust := getattr(template, "trust_as_template", None)):  # From ansible-core 2.19.
        return loader.load(text, json_only=True)
    # There, unsafe text is an ordinary string. Ansible's own way to it takes 20 ms for a SpinnakerService's spec.
    given, unsafe = json.loads(text), {}
    for name, value in given.items():
        with suppress(_NotAllUnsafe):
            unsafe[name] = _without_marks(value)
    others = {name: value for name, value in given.items() if name not in unsafe}
    return unsafe | loader.load(trust(json.dumps(others)), json_only=True)


def _without_marks(value: Any) -> Any:
    if isinstance(value, dict):
        if len(value) == 1 and isinstance(value.get(_MARK), str):
            return value[_MARK]
        if any(key.startswith("__ansible_") for key in value):
            raise _NotAllUnsafe
        return {key: _without_marks(item) for key, item in value.items()}
    if isinstance(value, str):
        raise _NotAllUnsafe
    return list(map(_without_marks, value)) if isinstance(value, list) else value
