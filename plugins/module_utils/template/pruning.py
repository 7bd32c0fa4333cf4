"""How a template's outputs go."""

from __future__ import annotations

from ..kube.errors import Terminal
from ..kube.formats.durations import parse_duration
from ..kube.objects import Scope
from ..kube.run import Mode, Run


def set_rules(run: Run) -> None:
    if for_each := run.spec.get("forEach"):
        run.plan.member_kind = Scope(for_each["apiVersion"], for_each["kind"])
    try:
        run.plan.pruning.delay = parse_duration(run.spec.get("pruneDelay", "0")) if run.mode == Mode.RECONCILE else 0
    except ValueError as error:
        raise Terminal("InvalidDelay", f"spec.pruneDelay: {error}", field="spec.pruneDelay") from None
