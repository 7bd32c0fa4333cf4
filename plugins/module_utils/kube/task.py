"""All that a stage may need of whatever runs the role, beyond its arguments."""

from __future__ import annotations

import json
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

from .objects import Obj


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
    # The resource, if the host knows it to be current. It is no variable, since a key of a spec can set any of those.
    resource: Obj | None = None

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


# Not set where a module has a process of its own, as on a remote host.
CURRENT: ContextVar[Task] = ContextVar("task")


def plain(value: Any) -> Any:
    """Without Ansible's subclasses, or the renderer's."""
    return json.loads(
        json.dumps(value, default=lambda other: dict(other) if isinstance(other, Mapping) else str(other))
    )
