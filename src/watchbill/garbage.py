"""Keeps Python's garbage collector from slowing the start of a command."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collection_paused() -> Iterator[None]:
    """For importing and parsing, which make many objects that stay. Searching them for cycles can double the time."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
