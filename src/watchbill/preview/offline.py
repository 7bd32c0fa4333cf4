"""Runs the resources in a user's files with no cluster, and turns their problems into findings with a line."""

import re
from collections.abc import Iterator

from ansible_collections.watchbill.operator.plugins.module_utils.kube.client import built_in_kinds
from ansible_collections.watchbill.operator.plugins.module_utils.kube.errors import Outcome, Problem, ReconcileError
from ansible_collections.watchbill.operator.plugins.module_utils.kube.names import OBSERVE_ONLY, SUSPEND
from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Obj, Ref, dig
from ansible_collections.watchbill.operator.plugins.module_utils.kube.report.masking import scrubber_for
from ansible_collections.watchbill.operator.plugins.module_utils.template import renderer
from ansible_collections.watchbill.operator.plugins.module_utils.template.errors import TEMPLATE_ERROR
from watchbill import kinds
from watchbill.inspection import graph
from watchbill.preview import roles
from watchbill.preview.chain import Chain, Preview
from watchbill.validation import fields, schemas
from watchbill.validation.documents import FileObject, Finding, Input
from watchbill.validation.fields import Path

NOT_RENDERED = "so it cannot be rendered without a cluster"
# One problem can hold several complaints, each of which starts with its subject.
_BETWEEN_COMPLAINTS = re.compile(r'; (?=spec\b|for source |SpinnakerAccount |"|\d+ entries )')
_ABSENT = re.compile(r"does not exist(: create it.*| yet)$|no object matches the selector.*")
# A field that a server or a controller fills in.
_FILLED_LATER = re.compile(r'(?:has no |\.key "\{?\.?)(?:status|spec|metadata\.(?!name\b|namespace\b))')
_NEEDS_NAMESPACE = re.compile(r"(\w+) is namespaced, so it needs a namespace")


def preview(given: Input) -> tuple[list[Preview], list[Finding]]:
    """Every finding, those of reading the files included, in the order of the files."""
    objects = {
        ref: _active(written.manifest) if given.kinds.of(written.manifest) else written.manifest
        for ref, written in given.objects.items()
    }
    resources = [objects[written.ref] for written in given.resources]
    previews: list[Preview] = []
    crds = [kind.crd for kind in given.kinds.added if kind.schema]
    if resources:
        with roles.against_files([*crds, *objects.values()]) as runner:
            previews = Chain(runner, given.kinds).preview(resources)
    findings = list(given.findings)
    for each in previews:
        written = given.objects[each.parents[0] if each.parents else each.ref]
        findings += _new(_findings(each, written), written, given.findings)
    findings += _made_twice(previews, given)
    order = list(dict.fromkeys(finding.source for finding in findings))
    return previews, sorted(dict.fromkeys(findings), key=lambda finding: (order.index(finding.source), finding.line))


def _active(obj: Obj) -> Obj:
    """A resource that is suspended must still be right."""
    marks = dig(obj, "metadata", "annotations", default={})
    kept = {key: value for key, value in marks.items() if key not in (SUSPEND, OBSERVE_ONLY)}
    spec = obj.get("spec")
    active = {"spec": {key: value for key, value in spec.items() if key != "suspend"}} if isinstance(spec, dict) else {}
    return obj | active | {"metadata": obj["metadata"] | {"annotations": kept}}


def _new(findings: Iterator[tuple[str, Finding]], written: FileObject, known: list[Finding]) -> Iterator[Finding]:
    """A role never sees what breaks the schema, so what it says about such a field is only an echo."""
    about = written.finding((), "")
    broken = [each.field for each in known if (each.source, each.subject) == (about.source, about.subject)]
    for reason, finding in findings:
        echoes = any(f"{field}." in f"{finding.field}." or field in finding.message for field in broken if field)
        if not (broken and (echoes or reason == "InternalError" or not finding.is_error)):
            yield finding


def _findings(preview: Preview, written: FileObject) -> Iterator[tuple[str, Finding]]:
    scrubber = scrubber_for(preview.run)
    for reason, text, label, is_error in _complaints(preview):
        path, message = _field(text, label, preview.resource), scrubber.text(text)
        if preview.parents:
            path = _place_of_child((*preview.parents, preview.ref)[1], written.manifest)
            message = f"in the {preview.ref.kind} {preview.ref.name} that it makes: {message}"
        elif label:
            message = f"{fields.spelling(path[:3])} ({label}): {message}"
        line = re.match(r"spec\.template, line (\d+)", message)
        yield reason, written.finding(path, message, within=int(line[1]) if line else 0, is_error=is_error)


def _complaints(preview: Preview) -> Iterator[tuple[str, str, str, bool]]:
    """Each one's reason, text and Bundle entry, and whether it is a fault."""
    run = preview.run
    if preview.parents:
        yield from (
            ("Schema", text, "", True) for _, text in schemas.resource_violations(preview.resource, preview.kind)
        )
    problems = [(problem, "") for problem in [*run.problems, *_syntax(preview)]]
    problems += [(output.problem, output.label) for output in run.outputs if output.problem]
    for problem, label in problems:
        whole = re.sub(r"^\w+ validation failed: ", "", problem.message)
        for text in _BETWEEN_COMPLAINTS.split(whole):
            if _needs_cluster(text, problem):
                cause = _ABSENT.sub(_reworded, text.partition(": correct the path")[0])
                yield problem.reason, f"{cause}, {NOT_RENDERED}", label, False
            else:
                yield problem.reason, text, label, True
    if run.partial and not problems:
        yield "Waiting", f"an entry waits for a field that comes later, {NOT_RENDERED}", "", False
    yield from (("Warning", text, "", False) for text in run.status.get("warnings") or [])


def _reworded(absence: re.Match[str]) -> str:
    return "no object in the files matches the selector" if "selector" in absence[0] else "is not in the files"


def _needs_cluster(text: str, problem: Problem) -> bool:
    if unplaced := _NEEDS_NAMESPACE.search(text):
        # Whether someone else's kind has a namespace was only a guess.
        return unplaced[1] not in {kind for _, kind in built_in_kinds.KINDS} | {kind.name for kind in kinds.usual()}
    waits = problem.outcome == Outcome.WAITING and "has no key" not in text
    return waits or bool(_ABSENT.search(text) or _FILLED_LATER.search(text))


def _syntax(preview: Preview) -> list[Problem]:
    """A template that was not reached, for want of a source, is at least compiled."""
    template, engine = (dig(preview.resource, "spec", key) for key in ("template", "engine"))
    reasons = {problem.reason for problem in preview.run.problems}
    if isinstance(template, str) and reasons and TEMPLATE_ERROR not in reasons:
        try:
            renderer.render(template, str(engine), None)
        except ReconcileError as error:
            return [error.problem]
    return []


def _field(text: str, label: str, resource: Obj) -> Path:
    if graph.is_bundle(resource):
        entries = dig(resource, "spec", "resources")
        names = [dig(entry, "name") for entry in entries] if isinstance(entries, list) else []
        mentioned = re.search(r'"([^"]+)"|cycle, (\S+)', text)
        name = label or (mentioned and (mentioned[1] or mentioned[2]))
        if name in names:
            within = fields.leading(text, entries[names.index(name)]) if label else ()
            return ("spec", "resources", names.index(name), *within)
    if start := re.search(r"\bspec\.", text):
        return fields.leading(text[start.start() :], resource)
    if source := re.match(r"for source (\w+) (?:\S+/)?(\S+):", text):
        sources = dig(resource, "spec", "sources", default=[])
        named = [(dig(each, "kind"), dig(each, "name", default="*")) for each in sources]
        wanted = (source[1], source[2])
        return ("spec", "sources", named.index(wanted)) if wanted in named else ("spec", "sources")
    return ("spec", "template") if dig(resource, "spec", "template") else ("spec",)


def _place_of_child(child: Ref, parent: Obj) -> Path:
    entries = graph.vertices(parent) if graph.is_bundle(parent) else []
    return _field("", next((entry.name for entry in entries if entry.ref == child), ""), parent)


def _made_twice(previews: list[Preview], given: Input) -> Iterator[Finding]:
    parents: dict[Ref, Ref] = {}
    for preview in previews:
        for ref in (output.ref for output in preview.run.outputs if output.ref):
            if (first := parents.setdefault(ref, preview.ref)) != preview.ref:
                written = given.objects[preview.parents[0] if preview.parents else preview.ref]
                yield written.finding(("spec",), f"{ref} is also made by {first}: give it another name")
