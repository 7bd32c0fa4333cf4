"""The child process that renders: one line of JSON in, and one out."""

from __future__ import annotations

import json
import resource
import signal
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from . import limits
from .errors import RenderError

ENGINES = ("go", "jinja2")
# A render that took this long may have left the process large, so it is replaced.
_HEAVY_SECONDS = 0.5
_FRAMES_PER_CALL = 25


def serve() -> None:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with suppress(ValueError):  # macOS refuses it, and a lower limit may be in force.
        resource.setrlimit(resource.RLIMIT_AS, (limits.MEMORY_BYTES, limits.MEMORY_BYTES))
    sys.setrecursionlimit(limits.NESTED_CALLS * _FRAMES_PER_CALL)
    # The parent decides when to stop, and may want to finish its run first.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGPROF, signal.SIG_DFL)
    while line := sys.stdin.buffer.readline():
        sys.stdout.buffer.write(json.dumps(_answer(line)).encode() + b"\n")
        sys.stdout.buffer.flush()


def _answer(line: bytes) -> dict[str, Any]:
    started = time.process_time()
    try:
        request = json.loads(line)
        render = _engine(request["engine"])
        started = time.process_time()
        # The signal ends the process, even within one call to C.
        signal.setitimer(signal.ITIMER_PROF, limits.CPU_SECONDS)
        text = render(request["template"], request["context"])
        reply: dict[str, Any] = {
            "documents": [] if request["context"] is None else parse(text, request["may_be_empty"])
        }
    except RenderError as error:
        reply = {"error": str(error)}
    except RecursionError:
        reply = {"error": "the template, or a value that it builds, is nested too deep"}
    except MemoryError:
        return {"error": f"rendering needs more than {limits.MEMORY_BYTES // limits.MIB} MiB of memory", "spent": True}
    except ImportError as error:
        return {"fault": f"install the Python package {error.name} where the module runs", "spent": True}
    except Exception as error:
        return {"fault": f"this is a fault in Watchbill: {type(error).__name__}: {error}", "spent": True}
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
    return reply | {"spent": time.process_time() - started > _HEAVY_SECONDS}


def _engine(name: str) -> Callable[[str, dict[str, Any] | None], str]:
    """Imports only the engine that is wanted, and only in the child."""
    if name == "jinja2":
        from . import jinja_engine

        return jinja_engine.render
    from . import go_engine

    return go_engine.render


def parse(text: str, may_be_empty: bool = False) -> list[dict[str, Any]]:
    from ..kube.formats import yaml_dialect

    try:
        documents = [(line, value) for line, value in yaml_dialect.documents(text) if value is not None]
    except yaml_dialect.YamlError as error:
        raise RenderError(f"the rendered text is not valid YAML: {error}") from None
    if not documents and not may_be_empty:
        raise RenderError("the template rendered nothing: to have no outputs, render {kind: List, items: []}")
    for line, value in documents:
        if not isinstance(value, dict):
            raise RenderError(f"the document at line {line} of the rendered text is not a map, as a manifest must be")
    return [value for _, value in documents]
