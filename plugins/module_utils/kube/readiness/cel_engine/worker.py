"""What the child process that evaluates CEL does with a request."""

from __future__ import annotations

from typing import Any, TypedDict

from ...limited import child

MEMORY_MIB = 384


class Request(TypedDict):
    expression: str
    # With None, the expression is only checked.
    obj: dict[str, Any] | None


class Result(TypedDict, total=False):
    value: bool
    # Why there is no value yet.
    undecided: str
    # Why there will be none.
    error: str


def serve() -> None:
    child.serve(_prepare, MEMORY_MIB * 2**20)


def _prepare(request: Request) -> child.Work:
    from . import evaluation  # It loads the library, which only the child needs.

    def work() -> Result:
        try:
            if request["obj"] is None:
                evaluation.compiled(request["expression"])
                return Result()
            return Result(value=evaluation.evaluate(request["expression"], request["obj"]))
        except evaluation.NotYet as reason:
            return Result(undecided=str(reason))
        except evaluation.Invalid as error:
            return Result(error=str(error))

    return work
