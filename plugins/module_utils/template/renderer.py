"""Renders a template in a child process, within the limits on time and memory."""

from __future__ import annotations

from ..kube.errors import Missing, NothingRendered, Retry, Terminal
from ..kube.limited.parent import Crashed, LimitedProcess, OutOfCpuTime, OutOfMemory
from ..kube.objects import Obj
from . import limits, worker
from .errors import TEMPLATE_ERROR, TEMPLATE_FIELD

_process = LimitedProcess(worker)


def render(
    template: str, engine: str, context: Obj | None, *, may_be_empty: bool = False, field: str = TEMPLATE_FIELD
) -> list[Obj]:
    """The documents that the template yields. With no context, only its syntax is checked. Raises Terminal or Retry."""
    request = worker.Request(template=template, engine=engine, context=context, field=field)
    try:
        result: worker.Result = _process.ask(request, limits.CPU_SECONDS, limits.WALL_SECONDS).result
    except OutOfCpuTime:
        message = f"rendering used more than {limits.CPU_SECONDS} s of CPU time: look for a loop that does too much"
        raise Terminal(TEMPLATE_ERROR, message) from None
    except OutOfMemory:
        message = f"rendering needs more than {limits.MEMORY_BYTES // limits.MIB} MiB of memory"
        raise Terminal(TEMPLATE_ERROR, message) from None
    except TimeoutError:
        # An overloaded machine may be the cause, so this is retried.
        message = f"rendering did not end in {limits.WALL_SECONDS} s: look for a loop, or give the operator more CPU"
        raise Retry(TEMPLATE_ERROR, message, slow=True) from None
    except Crashed as crash:
        cause = "the template may nest too deep or use too much memory"
        message = f"the process that renders ended with status {crash.status}: {cause}"
        raise Retry(TEMPLATE_ERROR, message, slow=True) from None
    if "error" in result:
        missing = Missing(field=key) if (key := result.get("missing_key")) else None
        if context is not None and not missing:
            render(template, engine, None, field=field)  # Raises the same error if no value is to blame for it.
        field, line = result.get("field", ""), result.get("line", 0)
        raise Terminal(
            TEMPLATE_ERROR, result["error"], field=field, line=line, missing=missing, is_in_spec=context is None
        )
    if not (result["documents"] or may_be_empty or context is None):
        raise NothingRendered("the template rendered nothing", TEMPLATE_ERROR)
    return result["documents"]
