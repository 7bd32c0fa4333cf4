"""Strings that hold any bytes, as Go's do. A byte that is not UTF-8 is kept as a lone surrogate."""

from __future__ import annotations

import re

STRAY_BYTE = re.compile("[\udc80-\udcff]")


class ByteString(str):
    """Gives its bytes back to library code that encodes it."""

    def encode(self, encoding: str = "utf-8", errors: str = "surrogateescape") -> bytes:
        return super().encode(encoding, errors)


def to_bytes(text: str) -> bytes:
    return text.encode(errors="surrogateescape")


def from_bytes(data: bytes) -> str:
    try:
        return data.decode()
    except UnicodeDecodeError:
        return ByteString(data.decode(errors="surrogateescape"))


def mended(text: str) -> str:
    """For a string that was put together from others: bytes that have met may now form a character."""
    return text if text.isascii() or not STRAY_BYTE.search(text) else from_bytes(to_bytes(text))
