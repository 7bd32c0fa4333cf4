"""What a rule returns, and the questions about status that many rules ask."""

from __future__ import annotations

from ..conditions import find, find_or_empty
from ..errors import Retry
from ..objects import Obj, dig
from ..plan import Progress, Readiness

READY = Readiness(Progress.READY)
BEHIND = Readiness(Progress.IN_PROGRESS, "its controller has not seen the latest change yet")


def in_progress(message: str) -> Readiness:
    return Readiness(Progress.IN_PROGRESS, message)


def failed(message: str) -> Readiness:
    return Readiness(Progress.FAILED, message)


class RetriableFailure(Retry):
    """The object has failed, and its controller keeps trying."""

    def __init__(self, obj: Obj, condition_type: str) -> None:
        super().__init__("OutputFailed", explain(obj, condition_type), slow=True)


def is_behind(obj: Obj) -> bool:
    """Whether status describes an earlier generation."""
    return _is_earlier(dig(obj, "status", "observedGeneration"), obj)


def is_stale(obj: Obj, condition_type: str) -> bool:
    """Whether the condition describes an earlier generation."""
    return _is_earlier(dig(find(obj, condition_type), "observedGeneration"), obj)


def _is_earlier(observed: object, obj: Obj) -> bool:
    return isinstance(observed, int) and bool(observed < dig(obj, "metadata", "generation", default=observed))


def is_true(obj: Obj, condition_type: str) -> bool:
    return find_or_empty(obj, condition_type).get("status") == "True"


def is_false(obj: Obj, condition_type: str) -> bool:
    return find_or_empty(obj, condition_type).get("status") == "False"


def explain(obj: Obj, condition_type: str) -> str:
    condition = find_or_empty(obj, condition_type)
    told = ": ".join(str(text) for text in (condition.get("reason"), condition.get("message")) if text)
    return told or f"its {condition_type} condition is {condition.get('status', 'missing')}"
