"""The objects in a user's files, each with its namespace filled in and validated against its schema."""

import json
import os
import pathlib
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase

from ansible_collections.watchbill.operator.plugins.module_utils.converge import files
from ansible_collections.watchbill.operator.plugins.module_utils.kube.client.built_in_kinds import is_cluster_scoped
from ansible_collections.watchbill.operator.plugins.module_utils.kube.client.file_cluster import Discovery
from ansible_collections.watchbill.operator.plugins.module_utils.kube.errors import ReconcileError
from ansible_collections.watchbill.operator.plugins.module_utils.kube.names import TEMPLATE_GROUPS
from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Obj, Ref, dig, group_of, is_secret
from ansible_collections.watchbill.operator.plugins.module_utils.kube.rules import preflight
from watchbill import garbage
from watchbill.kinds import ARMORY_ADVICE, ARMORY_GROUP, CRD_FOLDER, Kind, Kinds, suggestion, usual
from watchbill.validation import schemas
from watchbill.validation.fields import Lines, Path, spelling

_WRITTEN = ("name", "namespace", "labels", "annotations")
# package-operator has other kinds in this group.
_SHARED_GROUP = TEMPLATE_GROUPS[0]
# etcd's default limit on one object.
_MAX_BYTES = 1536 * 1024
_NO_CRD = (
    "no valid CRD was found for this kind, so its fields are not checked and get no defaults: "
    f"add the CRD to the files, or keep it in {CRD_FOLDER} beside the watches file"
)


@dataclass(frozen=True)
class Finding:
    source: str
    line: int
    message: str
    subject: str = ""
    field: str = ""
    is_error: bool = True
    # For what is no error: something is not in the files, so what is rendered is incomplete, or holds a stand-in.
    needs_cluster: bool = False

    @property
    def severity(self) -> str:
        return "error" if self.is_error else "note" if self.needs_cluster else "warning"

    def __str__(self) -> str:
        place = f"{self.source}:{self.line}" if self.line else self.source
        return ": ".join(filter(None, [place, self.severity, self.subject, self.message]))

    def fields(self) -> Obj:
        place = {"file": self.source, "line": self.line or None, "field": self.field or None}
        return place | {"severity": self.severity, "resource": self.subject or None, "message": self.message}


@dataclass
class FileObject:
    """An object as it would be stored, and where it came from."""

    manifest: Obj
    document: files.Document
    lines: Lines

    @property
    def ref(self) -> Ref:
        return Ref.of(self.manifest)

    def finding(
        self, path: Path, message: str, *, within: int = 0, is_error: bool = True, needs_cluster: bool = False
    ) -> Finding:
        written = self.document.manifest
        line = self.lines.of(self.document.line, written, path, within)
        subject = f"{written['kind']} {dig(written, 'metadata', 'name', default='')}".strip()
        return Finding(self.document.source, line, message, subject, spelling(path), is_error, needs_cluster)


@dataclass
class Input:
    kinds: Kinds
    objects: dict[Ref, FileObject] = field(default_factory=dict)
    findings: list[Finding] = field(default_factory=list)

    @property
    def resources(self) -> list[FileObject]:
        return [written for written in self.objects.values() if self.kinds.of(written.manifest)]


def read(
    paths: Sequence[str], namespace: str, *, only: bool = False, kinds: Kinds | None = None, exclude: Sequence[str] = ()
) -> Input:
    """`namespace` is for objects that name none. With `only`, a resource in another one is an error."""
    kinds = kinds or Kinds()
    given = Input(kinds)
    with garbage.collection_paused():
        parsed = list(_parse_all(paths, exclude, given.findings))
    kinds.use_crds(written.manifest for written in parsed)
    discovery = Discovery([written.manifest for written in parsed])
    owners = {_named(each.manifest, "metadata") for each in parsed if kinds.of(each.manifest)}
    for written in parsed:
        # What SOPS has encrypted is no more known than if it were not in the files.
        is_encrypted = "sops" in written.manifest and not kinds.of(written.manifest)
        if is_encrypted or _is_output(written.manifest, owners) or not _check(written, kinds, given.findings):
            continue
        kind, metadata = kinds.of(written.manifest), written.manifest["metadata"]
        own = metadata.pop("namespace", None) or namespace
        is_global = discovery.is_namespaced(*written.ref[:2]) is False or is_cluster_scoped(*written.ref[:2])
        if kind.namespaced if kind else not is_global:
            metadata["namespace"] = own
            if only and kind and own != namespace:
                message = f"it is in the namespace {own}, and --namespace says {namespace}"
                given.findings.append(written.finding(("metadata", "namespace"), message))
        first = given.objects.setdefault(written.ref, written)
        if first is not written and (kind or first.manifest != written.manifest):
            message = f"it is also defined at {first.document.place}: keep one"
            given.findings.append(written.finding((), message, is_error=kind is not None))
    return given


def _sources(given: str, exclude: Sequence[str]) -> Iterator[pathlib.Path]:
    """A pattern matches a file or a folder at any depth, but no folder above both the given path and this one."""
    start = os.path.relpath(pathlib.Path(given).expanduser() if given else ".")
    top = f"{start}/.." if start.startswith("..") else "."
    patterns = [os.path.normpath(each.replace("**/", "*")) for each in exclude]
    for path in files.sources(given):
        below = os.path.relpath(path, top)
        names = (f"/{below}/", f"/{path}/")
        if not any(fnmatchcase(names[0], f"*/{each}/*") or fnmatchcase(names[1], f"/{each}/*") for each in patterns):
            yield path


def _parse_all(paths: Sequence[str], exclude: Sequence[str], findings: list[Finding]) -> Iterator[FileObject]:
    seen = set()
    for given in dict.fromkeys(paths):
        try:
            found = (
                [None] if given == "-" else [each for each in _sources(given, exclude) if each.resolve() not in seen]
            )
        except files.BadFiles as error:
            findings += (Finding(each.source, each.line, each.text) for each in error.faults)
            continue
        seen |= {path.resolve() for path in found if path}
        for path in found:
            try:
                content, source = files.load(path) if path else (sys.stdin.buffer.read(), "<stdin>")
                documents, lines = files.parse(content, source), Lines(files.decode(content, source))
            except files.BadFiles as error:
                findings += (Finding(each.source, each.line, each.text) for each in error.faults)
                continue
            yield from (FileObject(_as_text(each.manifest), each, lines) for each in documents)


def _as_text(manifest: Obj) -> Obj:
    return manifest | {key: str(manifest[key]) for key in ("apiVersion", "kind")}


def _named(fields: Obj, *holder: str) -> str:
    return f"{dig(fields, 'kind')}/{dig(fields, *holder, 'name')}"


def _is_output(manifest: Obj, resources: set[str]) -> bool:
    """`kubectl get` prints what a resource has made along with it. That is rendered again, and is no input."""
    owners = dig(manifest, "metadata", "ownerReferences")
    return isinstance(owners, list) and any(dig(each, "controller") and _named(each) in resources for each in owners)


def _check(written: FileObject, kinds: Kinds, findings: list[Finding]) -> bool:
    """Brings the manifest to its stored form. False if it cannot be used."""
    manifest = written.manifest
    if kind := kinds.of(manifest):
        manifest = {key: value for key, value in manifest.items() if key != "status"}
        if too_large := _past_limits(manifest, kind):
            findings += [written.finding(path, text) for path, text in too_large]
            return False
        if not (kind.is_packaged or schemas.from_crd(kind.schema)):
            findings.append(written.finding((), _NO_CRD, is_error=False))
        manifest = schemas.defaulted(manifest, schemas.json_schema(kind))
        findings += [written.finding(path, text) for path, text in schemas.resource_violations(manifest, kind)]
        manifest["apiVersion"] = kind.api_version
    elif mistake := _mistaken_kind(manifest):
        findings.append(written.finding(*mistake))
        return False
    metadata = manifest.get("metadata")
    if not isinstance(metadata, dict):
        return False
    metadata = {key: metadata[key] for key in _WRITTEN if metadata.get(key) is not None}
    written.manifest = manifest | {"metadata": metadata}
    if kind or "name" not in metadata:
        shapes = zip(_WRITTEN, (str, str, dict, dict), strict=True)
        return "name" in metadata and all(isinstance(metadata.get(key, shape()), shape) for key, shape in shapes)
    try:
        preflight.check_shape(written.manifest)
        if is_secret(manifest):
            preflight.fold_secret(written.manifest)
    except ReconcileError as error:
        findings.append(written.finding((), str(error)))
        return False
    return True


def _past_limits(resource: Obj, kind: Kind) -> list[schemas.Violation]:
    """Checked first and alone, because every other check takes longer the larger the resource is."""
    if too_long := list(schemas.oversized(resource, schemas.json_schema(kind))):
        return too_long
    stored = {key: value for key, value in resource.items() if key != "metadata"}
    size = len(json.dumps(stored, ensure_ascii=False, separators=(",", ":")).encode(errors="replace"))
    return [(("spec",), "it is larger than 1.5 MiB, the most that etcd stores: split it")] if size > _MAX_BYTES else []


def _mistaken_kind(manifest: Obj) -> schemas.Violation | None:
    """A misspelt group or kind would otherwise pass as someone else's kind."""
    group, name = group_of(manifest["apiVersion"]), manifest["kind"]
    for kind in usual():
        if name == kind.name and group == ARMORY_GROUP:
            return ("apiVersion",), f"apiVersion must be {kind.api_version}: {ARMORY_ADVICE}"
        if name == kind.name and (suggestion(group, [kind.group]) or not group):
            return ("apiVersion",), f"apiVersion must be {kind.api_version}"
    siblings = [kind.name for kind in usual() if kind.group == group]
    hint = suggestion(name, siblings)
    if siblings and (group != _SHARED_GROUP or (hint and "empl" in name.lower())):
        return ("kind",), f"kind is not one of {group}: {hint or 'use ' + ' or '.join(siblings)}"
    return None
