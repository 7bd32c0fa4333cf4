"""`forEach.statusTemplate`: renders fields for a member's status from its live outputs."""

from __future__ import annotations

from ...kube.commit.member_status import RESERVED
from ...kube.errors import ReconcileError, Terminal
from ...kube.objects import Obj, Ref, compact, is_secret
from ...kube.plan import Output
from ...kube.run import Run
from .. import renderer
from ..errors import TEMPLATE_ERROR

_FIELD = "spec.forEach.statusTemplate"


def as_item(obj: Obj) -> Obj:
    """An object as a template sees it: whole, but without managedFields."""
    return obj | {"metadata": {key: value for key, value in obj["metadata"].items() if key != "managedFields"}}


def check(run: Run) -> None:
    """Raises Terminal for a syntax error in `statusTemplate`, which all members would share."""
    if "statusTemplate" in run.spec["forEach"]:
        if not run.spec["forEach"].get("reportStatus"):
            raise Terminal(
                TEMPLATE_ERROR, f"{_FIELD} is written only with reportStatus: true: set that too", field=_FIELD
            )
        _render(run, None)


def rendered_fields(member: Obj, outputs: list[Output], variables: Obj, run: Run) -> Obj:
    """What `statusTemplate` makes of the member's live outputs. Raises ReconcileError."""
    if "statusTemplate" not in run.spec["forEach"]:
        return {}
    live: dict[str, Obj] = {}
    for obj in filter(None, map(run.live, outputs)):
        # More people can read a member's status than a Secret.
        shown = (
            {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": Ref.of(obj).name}} if is_secret(obj) else obj
        )
        live.setdefault(obj["kind"], {})[Ref.of(obj).name] = as_item(shown)
    documents = _render(run, variables | {"item": as_item(member), "outputs": live})
    fields = compact({key: value for document in documents for key, value in document.items()})
    if reserved := [key for key in RESERVED if key in fields]:
        raise Terminal(TEMPLATE_ERROR, f"{_FIELD} may not set {reserved[0]}, which the operator writes", field=_FIELD)
    return fields


def _render(run: Run, variables: Obj | None) -> list[Obj]:
    text, engine = run.spec["forEach"]["statusTemplate"], run.spec.get("engine", "go")
    try:
        return renderer.render(text, engine, variables, may_be_empty=True, field=_FIELD)
    except ReconcileError as error:
        if not error.problem.field:
            error.problem.message, error.problem.field = f"{_FIELD}: {error.problem.message}", _FIELD
        raise
