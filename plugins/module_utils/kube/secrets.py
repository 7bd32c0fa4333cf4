"""Keeps the secret values that a run has seen out of everything that it says."""

from __future__ import annotations

import base64
import binascii
import json
import re
from collections.abc import Iterable
from typing import Any

from .objects import Obj, dig, is_secret

MASK = "***"
# Shorter values are masked only where a message quotes them, or every "1" and "a" would go.
_SHORT = 4
# The lines of a key file leak one by one.
_SHORTEST_LINE = 8
# A line of a YAML file that only opens a section gives nothing away, and its word is common in messages.
_BARE_KEY = re.compile(r"[A-Za-z][-A-Za-z0-9.]*:")


def values_of(obj: Obj) -> list[str]:
    """A Secret's values, both as stored and decoded. Any other object has none."""
    if not is_secret(obj):
        return []
    found = []
    for section in ("data", "stringData"):
        content = dig(obj, section, default={})
        for value in content.values() if isinstance(content, dict) else [content]:
            if value is not None:
                found += [str(value), _decoded(str(value))] if section == "data" else [str(value)]
    return [value for value in found if value]


def _decoded(value: str) -> str:
    try:
        return base64.b64decode(value, validate=True).decode(errors="replace")
    except (binascii.Error, ValueError):
        return ""


class Scrubber:
    """`public` strings are left whole: masking part of a known name would give the secret away."""

    def __init__(self, secrets: Iterable[str], public: Iterable[str] = ()) -> None:
        self._forms = {form for secret in secrets for form in _forms_of(secret)}
        self._public = set(public) if self._forms else set()

    def text(self, message: str) -> str:
        hidden = [form for form in self._forms if form in message]
        if not hidden:
            return message
        kept = {name for name in self._public if name in message}
        longest_first = sorted([*kept, *hidden], key=len, reverse=True)
        pattern = "|".join(
            re.escape(form) if len(form) >= _SHORT else rf"(?<=[\"'`]){re.escape(form)}(?=[\"'`])"
            for form in longest_first
        )
        return re.sub(pattern, lambda match: match[0] if match[0] in kept else MASK, message)

    def data(self, value: Any) -> Any:
        """Masks every string in a JSON value."""
        if isinstance(value, dict):
            return {self.text(key): self.data(item) for key, item in value.items()}
        if isinstance(value, list):
            return [self.data(item) for item in value]
        if isinstance(value, str):
            return MASK if value in self._forms else self.text(value)
        return value


def _forms_of(secret: str) -> set[str]:
    """The spellings in which a value turns up in errors and manifests."""
    lines = (line.strip() for line in secret.splitlines() if not _BARE_KEY.fullmatch(line.strip()))
    plain = {secret, secret.strip(), *(line for line in lines if len(line) >= _SHORTEST_LINE)} - {""}
    escaped = {spelling[1:-1] for text in plain for spelling in (json.dumps(text), repr(text))}
    return plain | escaped | {base64.b64encode(secret.encode(errors="replace")).decode()} - {""}
