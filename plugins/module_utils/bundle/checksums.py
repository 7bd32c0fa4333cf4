"""Smith's checksum of the ConfigMaps and Secrets that an object uses. One byte of difference restarts pods."""

from __future__ import annotations

import base64
import hashlib
from collections.abc import Callable, Iterable
from typing import NamedTuple, TypeAlias

from ..kube.errors import Missing, Terminal
from ..kube.objects import Obj, dig
from .entries import Target

# Reads an input from the Bundle's namespace.
Read: TypeAlias = Callable[[Target], Obj | None]


class Source(NamedTuple):
    kind: str
    name: str
    # None means every key.
    keys: tuple[str, ...] | None = None
    optional: bool = False

    @property
    def label(self) -> str:
        return "/".join((self.kind, self.name, *(self.keys or ())))


def content_of(obj: Obj) -> dict[str, bytes]:
    """The values of a ConfigMap or a Secret, decoded."""
    encoded, plain = ("data", "stringData") if obj["kind"] == "Secret" else ("binaryData", "data")
    return {key: base64.b64decode(value or "") for key, value in dig(obj, encoded, default={}).items()} | {
        key: (value or "").encode() for key, value in dig(obj, plain, default={}).items()
    }


def checksum(sources: Iterable[Source], read: Read) -> str:
    total = hashlib.sha256()
    for source in sources:
        obj = read(Target("v1", source.kind, source.name))
        if obj is None and not source.optional:
            message = f"create {source.kind} {source.name}, which does not exist and which it needs"
            raise Terminal("SourceMissing", message, missing=Missing(source.kind, source.name))
        content = content_of(obj) if obj else {}
        for key in sorted(content if source.keys is None else source.keys):
            if key in content:
                total.update(b"\0".join([key.encode(), content[key], b""]))
            elif not source.optional:
                raise Terminal("SourceMissing", f'add the key "{key}", which it needs, to {source.kind} {source.name}')
    return total.hexdigest()
