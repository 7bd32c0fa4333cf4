"""`forEach.statusTemplate`: renders fields for a member's status from its live outputs."""

from __future__ import annotations

from functools import lru_cache, partial

from ...kube.commit.member_status import RESERVED
from ...kube.errors import ReconcileError, Terminal
from ...kube.objects import Obj
from ...kube.plan import Output
from ...kube.run import Run
from .. import renderer, status_fields
from ..errors import TEMPLATE_ERROR

_FIELD = "spec.forEach.statusTemplate"


def check(run: Run) -> None:
    """Raises Terminal for a syntax error in `statusTemplate`, which all members would share."""
    if "statusTemplate" in run.spec["forEach"]:
        if not run.spec["forEach"].get("reportStatus"):
            raise Terminal(
                TEMPLATE_ERROR, f"{_FIELD} is written only with reportStatus: true: set that too", field=_FIELD
            )
        _render(run.spec.get("engine", "go"), None, run.spec["forEach"]["statusTemplate"])


def rendered_fields(member: Obj, outputs: list[Output], variables: Obj, run: Run) -> tuple[Obj | None, list[Terminal]]:
    """What `statusTemplate` makes of the member's live outputs, and the errors of the fields that are left out."""
    if "statusTemplate" not in run.spec["forEach"]:
        return {}, []
    engine = run.spec.get("engine", "go")
    seen = variables | {"item": status_fields.as_item(member), "outputs": status_fields.live_outputs(outputs, run)}
    fields, errors = status_fields.render(
        run.spec["forEach"]["statusTemplate"], partial(_render, engine, seen), partial(_compiles, engine)
    )
    if reserved := [key for key in RESERVED if key in (fields or ())]:
        raise Terminal(TEMPLATE_ERROR, f"{_FIELD} may not set {reserved[0]}, which the operator writes", field=_FIELD)
    return fields, errors


@lru_cache(maxsize=128)
def _compiles(engine: str, text: str) -> bool:
    try:
        return not _render(engine, None, text)
    except Terminal:
        return False


def _render(engine: str, variables: Obj | None, text: str) -> list[Obj]:
    try:
        return renderer.render(text, engine, variables, may_be_empty=True, field=_FIELD)
    except ReconcileError as error:
        if not error.problem.field:
            error.problem.message, error.problem.field = f"{_FIELD}: {error.problem.message}", _FIELD
        raise
