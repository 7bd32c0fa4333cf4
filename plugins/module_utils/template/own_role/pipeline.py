"""The steps `render` and `status` of the reconcile role."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial
from typing import Any

from ansible.module_utils.common.arg_spec import ArgumentSpecValidator
from jinja2 import UndefinedError

from ...kube.errors import Missing, Outcome, Retry, Terminal
from ...kube.objects import Obj, is_controlled_by
from ...kube.plan import Output
from ...kube.report.derived_secrets import SecretExposure
from ...kube.report.status import SHARED_FIELDS
from ...kube.run import Run
from ...kube.stage import Stage
from ...kube.task import CURRENT
from .. import status_fields
from ..errors import SOURCE_ERROR, TEMPLATE_ERROR
from ..sources import naming
from . import places
from .files import Absent, TemplateFile
from .variables import hidden_failure

_REASON = "InvalidRole"
_NOUNS: dict[type, str] = {dict: "a map", list: "a list", str: "text"}
_TEXT = {"type": "str", "required": True}
_SOURCE = ArgumentSpecValidator(
    {
        "apiVersion": _TEXT,
        "kind": _TEXT,
        "name": {"type": "str"},
        "namespace": {"type": "str"},
        "selector": {"type": "dict"},
        "optional": {"type": "bool", "default": False},
    },
    mutually_exclusive=[["name", "selector"]],
    required_one_of=[["name", "selector"]],
)


def render_manifests(stage: Stage) -> None:
    run, names = stage.run, _variable("reconcile_templates", list)
    if not names:
        raise Terminal(_REASON, "reconcile_templates is missing or empty: list the role's .j2 files there")
    files = [TemplateFile(str(name)) for name in names]
    # A syntax error is told even while a source is absent, as it often is from the files of a preview.
    for file in (file for file in files if not file.compiles(file.text)):
        _rendered(file, {}, run)
    variables = {"reconcile_resource": run.resource, "sources": _sources(stage)}
    made = [(manifest, file) for file in files for manifest in _rendered(file, variables, run)]
    for manifest, file in made:
        run.state(places.Origins).add(manifest, file.name, file.text)
    run.start_batch([Output(manifest) for manifest, _ in made])


def render_status(stage: Stage) -> None:
    """While an output is refused, the fields keep their last values."""
    run, name = stage.run, _variable("reconcile_status_template", str)
    places.place_refusals(run)
    if not (name and run.complete):
        return
    sources = {key: status_fields.public(found) for key, found in _sources(stage).items()}
    outputs, file = status_fields.live_outputs(run.outputs, run), TemplateFile(name)
    variables = {"reconcile_resource": run.resource, "sources": sources, "outputs": outputs}
    fields, errors = status_fields.render(file.text, partial(_rendered, file, variables, run), file.compiles)
    if reserved := sorted(SHARED_FIELDS.intersection(fields or ())):
        raise Terminal(TEMPLATE_ERROR, f"{name} may not set {reserved[0]}, which the operator writes")
    if fields is not None:
        # Status keeps a field unless it is told to remove it.
        written = set(re.findall(r"(?m)^([-\w]+):", file.text)) - SHARED_FIELDS
        run.status |= dict.fromkeys(written) | fields
    # In a preview, outputs only count as ready. They have no status of their own.
    is_overdue = run.outcome == Outcome.OK and not stage.check_mode
    run.problems += [error.problem for error in errors if is_overdue or not _may_come_late(error, outputs)][:1]


def _rendered(file: TemplateFile, variables: Obj, run: Run, text: str | None = None) -> list[Obj]:
    exposure = run.state(SecretExposure)
    try:
        return file.render(variables, text)
    except Terminal as error:
        # A variable of the role's can hold a secret too, from a vault or the environment, and the error may quote it.
        if not _may_come_late(error, variables.get("outputs", {})):
            exposure.inherited = True
        raise
    finally:
        exposure.role_text = list(dict.fromkeys([*exposure.role_text, file.name, *file.all_text]))


def _may_come_late(error: Terminal, outputs: Obj) -> bool:
    cause = error.__cause__
    return isinstance(cause, Absent) and (cause.key is None or any(cause.holder is each for each in _within(outputs)))


def _within(value: Any) -> Iterator[Any]:
    yield value
    for item in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from _within(item)


def _variable(name: str, wanted: type) -> Any:
    try:
        value = CURRENT.get().get(name)
    except UndefinedError as error:
        raise Terminal(_REASON, f"the variable {name} cannot be evaluated: {error}") from None
    except Exception:
        raise Retry(_REASON, hidden_failure(name), slow=True) from None
    if not isinstance(value, wanted | None):
        raise Terminal(_REASON, f"{name} must be {_NOUNS[wanted]}")
    return value


def _sources(stage: Stage) -> Obj:
    found = {}
    for key, given in (_variable("reconcile_sources", dict) or {}).items():
        checked = _SOURCE.validate(given if isinstance(given, dict) else {})
        if checked.error_messages:
            raise Terminal(_REASON, f"reconcile_sources.{key}: {checked.error_messages[0]}")
        with naming(f"for the source {key}", "spec", stage.reader):
            found[key] = _read(checked.validated_parameters, stage)
    return found


def _read(source: Obj, stage: Stage) -> Obj | list[Obj] | None:
    reader, kind, name = stage.reader, source["kind"], source["name"]
    if source["selector"] is None and not name:
        return None
    scope = reader.locate(source["apiVersion"], kind, source["namespace"])
    # A resource that selected its own outputs would render something else on every run.
    found = (
        reader.get(scope.named(name))
        if name
        else [obj for obj in reader.select(scope, source["selector"]) if not is_controlled_by(obj, stage.run.resource)]
    )
    if not (found or source["optional"]):
        absence = f"{scope.named(name)} does not exist: create it" if name else f"no {kind} matches: label one"
        raise Terminal(SOURCE_ERROR, absence, missing=Missing(kind, name or ""))
    return found
