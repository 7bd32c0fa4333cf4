"""Turns what previewed runs found into errors and warnings, each with its file and line."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from ansible_collections.watchbill.operator.plugins.module_utils.kube.client import built_in_kinds
from ansible_collections.watchbill.operator.plugins.module_utils.kube.errors import Outcome, Problem, ReconcileError
from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Obj, Ref, dig
from ansible_collections.watchbill.operator.plugins.module_utils.kube.report.masking import scrubber_for
from ansible_collections.watchbill.operator.plugins.module_utils.template import renderer
from ansible_collections.watchbill.operator.plugins.module_utils.template.errors import TEMPLATE_ERROR
from watchbill import kinds
from watchbill.inspection import graph
from watchbill.preview.chain import Preview
from watchbill.preview.stand_ins import templates
from watchbill.preview.stand_ins.values import holds_stand_in
from watchbill.validation import expressions, fields, placeholders, schemas
from watchbill.validation.documents import FileObject, Finding, Input
from watchbill.validation.fields import Path
from watchbill.validation.outputs import OutputSchemas

# One problem can hold several messages, each of which starts with its subject.
_BETWEEN_MESSAGES = re.compile(r'; (?=spec\b|for source |SpinnakerAccount |"|\d+ entries )')
_ABSENT = re.compile(r"does not exist(: create it.*| yet)$|no object matches the selector.*")
# A field that the API server or a controller fills in.
_FILLED_LATER = re.compile(r'(?:has no |\.key "\{?\.?)(?:status|spec|metadata\.(?!name\b|namespace\b))')
_NEEDS_NAMESPACE = re.compile(r"(\w+) is namespaced, so it needs a namespace")


@dataclass
class _Note:
    """An error or a warning about a previewed resource, before it is placed in a file."""

    path: Path
    text: str
    is_error: bool = False
    # Whether what is rendered is incomplete, or holds a stand-in, because of it.
    needs_cluster: bool = False
    # The Bundle entry that it is about.
    label: str = ""
    is_crash: bool = False


def collect(given: Input, previews: list[Preview]) -> list[Finding]:
    written = [each.manifest for each in given.objects.values()]
    outputs = OutputSchemas([*written, *(output.manifest for each in previews for output in each.run.outputs)])
    found = list(given.findings)
    for each in given.objects.values():
        if not given.kinds.of(each.manifest):
            found += (each.finding(*violation, is_error=False) for violation in outputs.against_crd(each.manifest))
    for preview in previews:
        notes = [*_problems(preview), *_warnings(preview, outputs), *_output_warnings(preview, outputs, given.kinds)]
        found += _placed(notes, preview, _origin(preview, given), given.findings)
    found += _made_twice(previews, given)
    order = list(dict.fromkeys(finding.source for finding in found))
    return sorted(dict.fromkeys(found), key=lambda finding: (order.index(finding.source), finding.line))


def field_of(text: str, label: str, resource: Obj) -> Path:
    """The field of a resource that a role's message is about."""
    if graph.is_bundle(resource):
        entries = dig(resource, "spec", "resources")
        names = [dig(entry, "name") for entry in entries] if isinstance(entries, list) else []
        mentioned = re.search(r'"([^"]+)"|cycle, (\S+)', text)
        name = label or (mentioned and (mentioned[1] or mentioned[2]))
        if name in names:
            within = fields.leading(text, entries[names.index(name)]) if label else ()
            return ("spec", "resources", names.index(name), *within)
    # The message may be about the spec of an output, whose fields the resource does not have.
    if (start := re.search(r"\bspec\.", text)) and len(path := fields.leading(text[start.start() :], resource)) > 1:
        return path
    if source := re.match(r"for source (\w+) (?:\S+/)?(\S+):", text):
        sources = dig(resource, "spec", "sources", default=[])
        named = [(dig(each, "kind"), dig(each, "name", default="*")) for each in sources]
        wanted = (source[1], source[2])
        return ("spec", "sources", named.index(wanted)) if wanted in named else ("spec", "sources")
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
        line = re.match(r"(?:member \S+: )?spec\.template, line (\d+)", message)
        within = int(line[1]) if line else 0
        finding = origin.finding(path, message, within=within, is_error=note.is_error, needs_cluster=note.needs_cluster)
        # In a cluster no role sees what breaks the schema. What it says about such a field repeats the schema's error.
        repeats = any(f"{field}." in f"{finding.field}." or field in message for field in invalid if field)
        if not (invalid and (repeats or note.is_crash or not note.is_error)):
            yield finding


def _problems(preview: Preview) -> Iterator[_Note]:
    run, resource = preview.run, preview.resource
    # A resource in the files has been validated already.
    violations = schemas.resource_violations(resource, preview.kind) if preview.parents else []
    violations = [(path, text) for path, text in violations if not _is_stand_in_at(path, resource)]
    yield from (_Note(path, text, True) for path, text in violations)
    problems = [(problem, "") for problem in [*run.problems, *_syntax_errors(preview)]]
    problems += [(output.problem, output.label) for output in run.outputs if output.problem]
    for problem, label in problems:
        for text in _BETWEEN_MESSAGES.split(re.sub(r"^\w+ validation failed: ", "", problem.message)):
            path = field_of(text, label, resource)
            if violations and (path in dict(violations) or problem.reason == "InternalError"):
                continue
            if _needs_cluster(text, problem):
                cause = _ABSENT.sub(_reworded, text.partition(": correct the path")[0])
                yield _Note(path, f"{cause}, so it cannot be rendered without a cluster", False, True, label)
            elif _is_due_to_stand_in(text, path, problem, preview):
                yield _Note(path, f"{text} (a stand-in may be the cause, so this is not an error)", False, True, label)
            else:
                yield _Note(path, text, True, False, label, is_crash=problem.reason == "InternalError")
    if run.partial and not problems:
        text = "an entry waits for a field that comes later, so it cannot be rendered without a cluster"
        yield _Note(("spec",), text, needs_cluster=True)


def _warnings(preview: Preview, outputs: OutputSchemas) -> Iterator[_Note]:
    resource = preview.resource
    for path, text in preview.stand_ins.unknowns if preview.stand_ins else ():
        label = _entry_name(path, resource)
        yield _Note(path, f"{text}, so a stand-in is used", needs_cluster=True, label=label)
    if graph.is_bundle(resource):
        yield from (_Note(*each, label=_entry_name(each[0], resource)) for each in placeholders.left_literal(resource))
        yield from (
            _Note(*each, label=_entry_name(each[0], resource)) for each in expressions.pitfalls(resource, outputs)
        )
    yield from (_Note(field_of(text, "", resource), text) for text in preview.run.status.get("warnings") or [])


def _output_warnings(preview: Preview, outputs: OutputSchemas, known_kinds: kinds.Kinds) -> Iterator[_Note]:
    for output in preview.run.outputs:
        if output.ref is None:
            continue
        maker = field_of("", output.label, preview.resource)
        # An output that is a resource is validated in a preview of its own.
        violations = [] if known_kinds.of(output.manifest) else outputs.violations(output.manifest)
        for path, text in (*violations, *(((), warning) for warning in output.warnings)):
            if not _is_stand_in_at(path, output.manifest):
                field = (*maker, "spec", "object", *path) if graph.is_bundle(preview.resource) else maker
                yield _Note(field, f"{output.ref.kind} {output.ref.name}: {text}", label=output.label)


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


def _is_due_to_stand_in(text: str, path: Path, problem: Problem, preview: Preview) -> bool:
    """Whether the error may go away once the real values are there."""
    resource, stand_ins = preview.resource, preview.stand_ins
    if holds_stand_in(text) or (path != ("spec", "template") and _is_stand_in_at(path, resource)):
        return True
    if problem.reason == TEMPLATE_ERROR:
        has_unknown_input = any(holds_stand_in(str(obj)) for obj in preview.run.objects.values())
        if has_unknown_input or (stand_ins and stand_ins.unknowns):
            return not (templates.is_own_mistake(text, resource) or _compile_errors(resource))
    if stand_ins is None:
        return False
    if graph.is_bundle(resource) and fields.value_at((*path[:3], "spec", "plugin"), resource):
        return stand_ins.feeds_entry(path[:3])
    return stand_ins.is_named_by(fields.value_at(path, resource))


def _reworded(absence: re.Match[str]) -> str:
    return "no object in the files matches the selector" if "selector" in absence[0] else "is not in the files"


def _needs_cluster(text: str, problem: Problem) -> bool:
    if unplaced := _NEEDS_NAMESPACE.search(text):
        # Without its CRD, whether a custom kind has a namespace was only a guess.
        return unplaced[1] not in {kind for _, kind in built_in_kinds.KINDS} | {kind.name for kind in kinds.usual()}
    waits = problem.outcome == Outcome.WAITING and "has no key" not in text
    return waits or bool(_ABSENT.search(text) or _FILLED_LATER.search(text))


def _syntax_errors(preview: Preview) -> list[Problem]:
    """A template that was not rendered, because of a source, is at least compiled."""
    reasons = {problem.reason for problem in preview.run.problems}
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
    return field_of("", next((entry.name for entry in entries if entry.ref == child), ""), parent)


def _made_twice(previews: list[Preview], given: Input) -> Iterator[Finding]:
    owners: dict[Ref, Ref] = {}
    for preview in previews:
        # Two stand-ins may be equal where the real names differ.
        for ref in (output.ref for output in preview.run.outputs if output.ref and not holds_stand_in(output.ref.key)):
            if (first := owners.setdefault(ref, preview.ref)) != preview.ref:
                yield _origin(preview, given).finding(("spec",), f"{ref} is also made by {first}: give it another name")
