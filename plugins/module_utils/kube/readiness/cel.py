"""CEL expressions about an object, which they call `self`. They run in a child process, within limits."""

from __future__ import annotations

import signal
from dataclasses import dataclass

from ..errors import Retry, Terminal
from ..limited.parent import Crashed, LimitedProcess, OutOfCpuTime, OutOfMemory
from ..objects import Obj
from .cel_engine import worker

MAX_LENGTH = 2048
# For all the expressions of one run together. A limit for each would let a large Bundle hold a worker for an hour.
CPU_SECONDS = 4
WALL_SECONDS = 12
# An ordinary expression takes less than this, and is not counted. So 1,000 entries can each have two.
_FREE_SECONDS = 0.003
_REASON = "InvalidExpression"

_process = LimitedProcess(worker)
# Expressions that this process has found valid. Every run checks each of its expressions.
_valid: set[str] = set()
_MOST_REMEMBERED = 4096


@dataclass
class CelUsage:
    """The processor time that a run's expressions have used so far."""

    seconds: float = 0.0


class Undecided(Exception):
    """The object does not have what the expression reads, at least not yet."""


def check(field: str, expression: str, usage: CelUsage | None = None) -> None:
    """Raises Terminal for a fault that shows without an object."""
    if expression not in _valid:
        _ask(field, expression, None, usage or CelUsage())
        if len(_valid) >= _MOST_REMEMBERED:
            _valid.clear()
        _valid.add(expression)


def holds(field: str, expression: str, obj: Obj, usage: CelUsage | None = None) -> bool:
    """Raises Undecided, or Terminal for an expression that cannot be evaluated."""
    metadata = {key: value for key, value in obj["metadata"].items() if key != "managedFields"}
    result = _ask(field, expression, obj | {"metadata": metadata}, usage or CelUsage())
    if "undecided" in result:
        raise Undecided(result["undecided"])
    return result["value"]


def _ask(field: str, expression: str, obj: Obj | None, usage: CelUsage) -> worker.Result:
    def invalid(message: str) -> Terminal:
        return Terminal(_REASON, f"{field}: {message}", field=field)

    if len(expression) > MAX_LENGTH:
        raise invalid(f"it is longer than {MAX_LENGTH} characters")
    if usage.seconds >= CPU_SECONDS:
        raise invalid(f"it was not evaluated, because other expressions have used the {CPU_SECONDS} s of CPU time")
    try:
        answer = _process.ask(worker.Request(expression=expression, obj=obj), CPU_SECONDS - usage.seconds, WALL_SECONDS)
    except (OutOfCpuTime, OutOfMemory, Crashed, TimeoutError) as error:
        # What the process had used is unknown now. Counting all keeps the next expression from doing the same again.
        usage.seconds = CPU_SECONDS
        if isinstance(error, OutOfCpuTime):
            raise invalid(f"the Bundle's expressions use more than {CPU_SECONDS} s of CPU time: simplify it") from None
        # The library aborts when it gets no more memory.
        if isinstance(error, OutOfMemory) or (isinstance(error, Crashed) and error.status == -signal.SIGABRT):
            raise invalid(f"it needs more than {worker.MEMORY_MIB} MiB of memory: simplify it") from None
        ended = f"ended with status {error.status}" if isinstance(error, Crashed) else f"took over {WALL_SECONDS} s"
        message = f"{field}: the process that evaluates it {ended}: simplify it, or give the operator more CPU"
        raise Retry(_REASON, message, slow=True) from None
    usage.seconds += max(0.0, answer.cpu_seconds - _FREE_SECONDS)
    result: worker.Result = answer.result
    if "error" in result:
        raise invalid(result["error"])
    return result
