"""Turns what previewed runs found into errors, warnings and notes, each with its file and line."""

import os
from collections.abc import Iterator
from dataclasses import dataclass

from ansible_collections.watchbill.operator.plugins.module_utils.bundle import generate_secret
from ansible_collections.watchbill.operator.plugins.module_utils.kube.access import is_offline
from ansible_collections.watchbill.operator.plugins.module_utils.kube.client import built_in_kinds
from ansible_collections.watchbill.operator.plugins.module_utils.kube.errors import Outcome, Problem, ReconcileError
from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Obj, Ref, dig
from ansible_collections.watchbill.operator.plugins.module_utils.kube.report.masking import scrubber_for
from ansible_collections.watchbill.operator.plugins.module_utils.kube.rules.preflight import rbac_advice
from ansible_collections.watchbill.operator.plugins.module_utils.spinnaker.spec.findings import WarnedFields
from ansible_collections.watchbill.operator.plugins.module_utils.template import renderer
from ansible_collections.watchbill.operator.plugins.module_utils.template.errors import TEMPLATE_ERROR
from ansible_collections.watchbill.operator.plugins.module_utils.template.own_role import places
from watchbill import kinds
from watchbill.inspection import graph
from watchbill.preview import gitops
from watchbill.preview.chain import Preview
from watchbill.preview.stand_ins import templates
from watchbill.preview.stand_ins.values import absence, holds_stand_in, is_set_in_cluster
from watchbill.validation import expressions, fields, placeholders, schemas
from watchbill.validation.documents import FileObject, Finding, Input
from watchbill.validation.fields import Path
from watchbill.validation.outputs import OutputSchemas
from watchbill.validation.releases import Release


@dataclass
class _Note:
    """A finding about a previewed resource, before it is placed in a file."""

    path: Path
    text: str
    is_error: bool = False
    # Whether what is rendered is incomplete, or holds a stand-in, because of it.
    needs_cluster: bool = False
    # The Bundle entry that it is about.
    label: str = ""
    # What a role reported, if that is where it comes from.
    problem: Problem | None = None


def collect(given: Input, previews: list[Preview], release: Release) -> list[Finding]:
    written = [each.manifest for each in given.objects.values()]
    outputs = OutputSchemas([*written, *(output.manifest for each in previews for output in each.run.outputs)], release)
    found = list(given.findings)
    for each in given.objects.values():
        if not given.kinds.of(each.manifest):
            found += _of_plain_object(each, outputs)
    for preview in previews:
        notes = [*_problems(preview), *_warnings(preview, outputs), *_output_faults(preview, outputs, given.kinds)]
        found += _placed(notes, preview, _origin(preview, given), given.findings)
    found += (*_made_twice(previews, given), *_pruned_before_adoption(previews, given))
    order = list(dict.fromkeys(finding.source for finding in found))
    return sorted(dict.fromkeys(found), key=lambda finding: (order.index(finding.source), finding.line))


def _of_plain_object(written: FileObject, outputs: OutputSchemas) -> Iterator[Finding]:
    manifest = written.manifest
    for path, text in outputs.violations(manifest):
        value = fields.value_at(path, manifest)
        # Flux fills in `${name}` before the server sees it.
        if not (isinstance(value, str) and "${" in value) or schemas.UNKNOWN in text:
            # It may be a patch to an object that exists, or only an example of a source's values.
            yield written.finding(path, text, is_error=value is not None)
    yield from (written.finding(*doubt, is_error=False) for doubt in outputs.doubts(manifest))


def unchecked_kinds(given: Input, previews: list[Preview]) -> Iterator[Finding]:
    """A note at the first object of each custom kind that nothing describes."""
    made = (output.manifest for each in previews for output in each.run.outputs)
    crds = [obj for obj in (*made, *(each.manifest for each in given.objects.values())) if dig(obj, "spec", "names")]
    for (api_version, kind), written in {each.ref[:2]: each for each in reversed(given.objects.values())}.items():
        is_known = written.ref.group in built_in_kinds.GROUPS or given.kinds.of(written.manifest)
        if not (is_known or any(kinds.schema_in(crd, api_version, kind) for crd in crds)):
            text = f"no {kind} is checked: add its CRD to the files, or for a controller of yours, give --watches-file"
            yield written.finding(("kind",), text, is_error=False, needs_cluster=True)


def _pruned_before_adoption(previews: list[Preview], given: Input) -> Iterator[Finding]:
    for run in (preview.run for preview in previews if preview.run.spec.get("adopt") is True):
        for written in filter(None, (given.objects.get(output.ref) for output in run.outputs if output.ref)):
            for text in gitops.pruning_warnings(written.manifest, is_from_files=True):
                yield written.finding(("metadata",), text, is_error=False)


def field_of(resource: Obj, field: str = "", subject: str = "") -> Path:
    """As much of a problem's field as the resource has."""
    for path, entry in fields.items_at(resource, "spec", "resources") if subject and graph.is_bundle(resource) else ():
        if dig(entry, "name") == subject:
            return (*path, *fields.leading(field, entry))
    if len(path := fields.leading(field, resource)) > 1:
        return path
    return ("spec", "template") if dig(resource, "spec", "template") else ("spec",)


def _origin(preview: Preview, given: Input) -> FileObject:
    return given.objects[preview.parents[0] if preview.parents else preview.ref]


def _placed(notes: list[_Note], preview: Preview, origin: FileObject, known: list[Finding]) -> Iterator[Finding]:
    scrubber, about = scrubber_for(preview.run), origin.finding((), "")
    own = (each for each in known if (each.source, each.subject) == (about.source, about.subject))
    invalid = [each.field for each in own if each.is_error]
    for note in notes:
        path, message = note.path, scrubber.text(note.text)
        if preview.parents:
            path = _entry_that_makes((*preview.parents, preview.ref)[1], origin.manifest)
            if len(preview.parents) == 1 and fields.value_at((*path, "spec", "object"), origin.manifest):
                path = (*path, "spec", "object", *note.path)
            message = f"in the {preview.ref.kind} {preview.ref.name} that it makes: {message}"
        elif note.label and path[:2] == ("spec", "resources"):
            message = f"{fields.spelling(path[:3])} ({note.label}): {message}"
        problem = note.problem
        within = problem.line if problem and not preview.parents else 0
        finding = origin.finding(path, message, within=within, is_error=note.is_error, needs_cluster=note.needs_cluster)
        # In a cluster no role sees what breaks the schema. What it says about such a field repeats the schema's error.
        named = (finding.field, problem.field if problem else "")
        repeats = any(f"{each}.".startswith((f"{field}.", f"{field}[")) for field in invalid for each in named)
        if not (invalid and (repeats or not note.is_error or (problem and problem.reason == "InternalError"))):
            yield finding


def _problems(preview: Preview) -> Iterator[_Note]:
    run, resource = preview.run, preview.resource
    # A resource in the files has been validated already.
    violations = schemas.resource_violations(resource, preview.kind) if preview.parents else []
    violations = [(path, text) for path, text in violations if not _is_stand_in_at(path, resource)]
    yield from (_Note(path, text, True) for path, text in violations)
    problems = [fault for problem in (*run.all_problems, *_syntax_errors(preview)) for fault in problem.faults]
    for problem in problems:
        path, text, label = field_of(resource, problem.field, problem.subject), problem.message, problem.subject
        if violations and (path in dict(violations) or problem.reason == "InternalError"):
            continue
        if _needs_cluster(problem):
            cause = absence(problem.missing) if problem.missing else text
            yield _Note(path, f"{cause}, so it cannot be rendered without a cluster", False, True, label)
        elif _is_due_to_stand_in(path, problem, preview):
            yield _Note(path, f"{text} (a stand-in may be the cause, so this is not an error)", False, True, label)
        else:
            yield _Note(path, text, True, False, label, problem)
    if run.is_waiting and not problems:
        text = "an entry waits for a field that comes later, so it cannot be rendered without a cluster"
        yield _Note(("spec",), text, needs_cluster=True)


def _warnings(preview: Preview, outputs: OutputSchemas) -> Iterator[_Note]:
    resource = preview.resource
    for path, text in preview.stand_ins.unknowns if preview.stand_ins else ():
        label = _entry_name(path, resource)
        yield _Note(path, f"{text}, so a stand-in is used", needs_cluster=True, label=label)
    if graph.is_bundle(resource):
        for path, text in placeholders.left_literal(resource):
            yield _Note(path, text, label=_entry_name(path, resource))
        for path, text, is_error in expressions.pitfalls(resource, outputs):
            yield _Note(path, text, is_error, label=_entry_name(path, resource))
    run = preview.run
    has_rbac = any(
        each.ref and each.ref.group == "rbac.authorization.k8s.io" and not each.account for each in run.outputs
    )
    if has_rbac and not run.account and is_offline(run) and "WATCHBILL_ALLOW_RBAC" not in os.environ:
        yield _Note(("spec",), rbac_advice(run))
    paths = preview.run.state(WarnedFields).paths
    for text in preview.run.status.get("warnings") or []:
        yield _Note(field_of(resource, paths.get(text, "")), text)


def _output_faults(preview: Preview, outputs: OutputSchemas, known_kinds: kinds.Kinds) -> Iterator[_Note]:
    for output in preview.run.outputs:
        if output.ref is None:
            continue
        maker = field_of(preview.resource, subject=output.label)
        if keys := generate_secret.ungenerated_keys(output.manifest):
            text = f"Secret {output.ref.name} gets its {', '.join(keys)} when it is applied, so a stand-in is used"
            yield _Note(maker, text, needs_cluster=True, label=output.label)
        # An output that is a resource is validated in a preview of its own.
        manifest = output.manifest
        errors = [] if known_kinds.of(manifest) else outputs.violations(manifest)
        for path, text in (*errors, *outputs.doubts(manifest), *(((), warning) for warning in output.warnings)):
            # The name of a field is wrong whatever its value. `int` makes 0 of a stand-in.
            if holds_stand_in(str(path)) or (
                schemas.UNKNOWN not in text
                and (_is_stand_in_at(path, manifest) or (preview.stand_ins and fields.value_at(path, manifest) == 0))
            ):
                continue
            field = (*maker, "spec", "object", *path) if graph.is_bundle(preview.resource) else maker
            message = f"{places.place_of(manifest, path, preview.run)}{output.ref.kind} {output.ref.name}: {text}"
            yield _Note(field, message, (path, text) in errors, label=output.label)


def _entry_name(path: Path, resource: Obj) -> str:
    is_entry = path[:2] == ("spec", "resources") and len(path) > 2
    return str(fields.value_at((*path[:3], "name"), resource) or "") if is_entry else ""


def _is_stand_in_at(path: Path, obj: Obj) -> bool:
    """Whether the field is a stand-in, or is directly inside a map or list that stands in for an unknown one."""
    value = fields.value_at(path, obj)
    first = next(iter(value), None) if isinstance(value, dict | list) and len(value) == 1 else value
    holder = fields.value_at(path[:-1], obj)
    keys = list(holder) if isinstance(holder, dict) and len(holder) == 1 else []
    return any(isinstance(each, str) and holds_stand_in(each) for each in (first, *keys))


def _is_due_to_stand_in(path: Path, problem: Problem, preview: Preview) -> bool:
    """Whether the error may go away once the real values are there."""
    resource, stand_ins = preview.resource, preview.stand_ins
    if holds_stand_in(problem.message) or (path != ("spec", "template") and _is_stand_in_at(path, resource)):
        return True
    if problem.reason == TEMPLATE_ERROR:
        has_unknown_input = any(holds_stand_in(str(obj)) for obj in preview.run.snapshot.all_current())
        if has_unknown_input or (stand_ins and stand_ins.unknowns):
            is_own_mistake = problem.missing and templates.is_never_filled(problem.missing.field, resource)
            return not (is_own_mistake or _compile_errors(resource))
    if stand_ins is None:
        return False
    if graph.is_bundle(resource) and fields.value_at((*path[:3], "spec", "plugin"), resource):
        return stand_ins.feeds_entry(path[:3])
    return stand_ins.is_named_by(fields.value_at(path, resource))


def _needs_cluster(problem: Problem) -> bool:
    if unplaced := problem.unplaced_kind:
        # Without its CRD, whether a custom kind has a namespace was only a guess.
        return unplaced not in {kind for _, kind in built_in_kinds.KINDS} | {kind.name for kind in kinds.usual()}
    if missing := problem.missing:
        return bool(missing.kind) and (not missing.field or is_set_in_cluster(missing.field))
    return problem.outcome == Outcome.WAITING


def _syntax_errors(preview: Preview) -> list[Problem]:
    """A template that was not rendered, because of a source, is at least compiled."""
    reasons = {problem.reason for problem in preview.run.all_problems if not problem.subject}
    is_template = preview.kind.is_packaged and preview.kind.name.endswith("ObjectTemplate")
    return _compile_errors(preview.resource) if is_template and reasons and TEMPLATE_ERROR not in reasons else []


def _compile_errors(template: Obj) -> list[Problem]:
    text, engine = (dig(template, "spec", key) for key in ("template", "engine"))
    try:
        if isinstance(text, str):
            renderer.render(text, str(engine), None)
    except ReconcileError as error:
        return [error.problem]
    return []


def _entry_that_makes(child: Ref, parent: Obj) -> Path:
    entries = graph.vertices(parent) if graph.is_bundle(parent) else []
    return field_of(parent, subject=next((entry.name for entry in entries if entry.ref == child), ""))


def _made_twice(previews: list[Preview], given: Input) -> Iterator[Finding]:
    owners: dict[Ref, Ref] = {}
    for preview in previews:
        # Two stand-ins may be equal where the real names differ.
        for ref in (output.ref for output in preview.run.outputs if output.ref and not holds_stand_in(output.ref.key)):
            if (first := owners.setdefault(ref, preview.ref)) != preview.ref:
                yield _origin(preview, given).finding(("spec",), f"{ref} is also made by {first}: give it another name")
