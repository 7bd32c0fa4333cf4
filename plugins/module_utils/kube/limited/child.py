"""The child's side: it reads one line of JSON for each request, and writes one line in reply."""

from __future__ import annotations

import faulthandler
import gc
import json
import resource
import signal
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypedDict

# A request that took this long may have left the process large, so the parent replaces it.
_HEAVY_SECONDS = 0.5

Work = Callable[[], Any]


class Reply(TypedDict, total=False):
    result: Any
    cpu_seconds: float
    out_of_memory: bool
    # A fault in Watchbill or in its installation.
    fault: str
    # The parent must not use this process again.
    replace: bool


def serve(prepare: Callable[[Any], Work], memory_bytes: int) -> None:
    """`prepare` takes a request, imports what it needs and returns the work. Only the work counts as CPU time."""
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with suppress(ValueError):  # macOS refuses it, and a lower limit may be in force.
        resource.setrlimit(resource.RLIMIT_AS, (memory_bytes, memory_bytes))
    # The parent decides when to stop, and may want to finish its run first.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGPROF, signal.SIG_DFL)
    # The caller need not be the parent, and then learns no exit status. So the signal first prints a traceback.
    faulthandler.register(signal.SIGPROF, sys.stdout, chain=True)
    while line := sys.stdin.buffer.readline():
        sys.stdout.buffer.write(json.dumps(_answer(line, prepare)).encode() + b"\n")
        sys.stdout.buffer.flush()


def _answer(line: bytes, prepare: Callable[[Any], Work]) -> Reply:
    try:
        cpu_seconds, request = json.loads(line)
        # What an import makes stays, so searching it for cycles would only slow the first answer.
        gc.disable()
        work = prepare(request)
        gc.enable()
        started = time.process_time()
        # The signal ends the process, even in the middle of a call to C.
        signal.setitimer(signal.ITIMER_PROF, cpu_seconds)
        result = work()
    except MemoryError:
        return Reply(out_of_memory=True, replace=True)
    except ImportError as error:
        return Reply(fault=f"install the Python package {error.name} where the module runs", replace=True)
    except Exception as error:
        return Reply(fault=f"this is a fault in Watchbill: {type(error).__name__}: {error}", replace=True)
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
    used = time.process_time() - started
    return Reply(result=result, cpu_seconds=used, replace=used > _HEAVY_SECONDS)
