"""All that rendering needs of whatever runs the role."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Task:
    # The names of the task's variables.
    names: Container[str]
    # One of them, evaluated, in JSON's types. Raises jinja2.UndefinedError if it uses something undefined.
    evaluate: Callable[[str], Any]
    # The folders of the task's role, and of the roles that import it.
    search_path: Sequence[str]
    # The function of one of Ansible's filters or tests, given "filter" or "test" and its name. None if there is none.
    find_plugin: Callable[[str, str], Callable[..., Any] | None]

    def get(self, name: str) -> Any:
        """None if there is no such variable. One that cannot be evaluated raises."""
        return self.evaluate(name) if name in self.names else None

    @contextmanager
    def as_current(self) -> Iterator[None]:
        token = CURRENT.set(self)
        try:
            yield
        finally:
            CURRENT.reset(token)


CURRENT: ContextVar[Task] = ContextVar("task")
