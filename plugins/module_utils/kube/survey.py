"""Finds the live objects of the ledger's entries, where the plan has no manifest that leads to them."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress

from .cache import read_set
from .errors import Problem, ReconcileError
from .formats.selectors import Selector
from .ledger import origin
from .ledger.model import Entry, key_of
from .names import MOVED_GROUPS
from .objects import Obj, Ref, Scope, annotation, short, uid_of
from .plan import GroupState
from .reader import Source, read_in_bulk
from .report.diffs import LAST_APPLIED
from .run import Run
from .snapshot import Versions
from .stage import Stage

# Reading objects one by one is cheaper than listing their kind, up to this many or up to this share of them.
_FEW, _SMALL_SHARE = 2, 0.2
_FEW_TO_FIND = 20
# For whether the object has changed, or may be deleted.
_SPEC_MATTERS = ("CustomResourceDefinition", "Service", "StatefulSet")
_BULK = ("data", "binaryData", "stringData")


def list_labelled(stage: Stage) -> Iterator[Obj]:
    """Lists the objects that have the plan's labels, for their versions. Yields the resource's own that have no group.

    A kind that cannot be listed is left out, so that it stops no group that does not use it.
    """
    run = stage.run
    for scope in _kinds_of(run, [*run.ledger.unnamed, *(ref.scope for ref in run.ledger.names.values())]):
        with suppress(ReconcileError):
            if served := _in_reach(scope, stage):
                for obj in _list(stage, served, run.plan.labels):
                    run.snapshot.labelled[key_of(Ref.of(obj))] = Versions.of(obj)
                    if (entry := enrol(obj, run)) and not entry.group:
                        yield obj
                run.snapshot.labelled_kinds.append(served)


def preload(stage: Stage, refs: Collection[Ref]) -> None:
    """Reads many outputs by one list for each kind, where there would be a request for each namespace or object."""
    run = stage.run
    unread = {ref for ref in refs if not run.snapshot.has(ref)}
    of_one_kind = len(run.snapshot.labelled) / max(1, len(run.snapshot.labelled_kinds))
    for scope in _kinds_of(run, (ref.scope for ref in unread)) if run.plan.labels else ():
        if sum(ref[:2] == scope[:2] for ref in unread) > max(_FEW, of_one_kind * _SMALL_SHARE):
            with suppress(ReconcileError):
                listed = _list(stage, scope, run.plan.labels, whole=True)
                stage.reader.preload((ref, obj) for obj in listed if (ref := Ref.of(obj)) in unread)


def unwanted_keys(run: Run) -> list[str]:
    """The entries that no group wants. A group that was not rendered still wants what it wanted last."""
    plan = run.plan
    refs = [*(output.ref for output in plan.outputs), *(ref for g in plan.groups.values() for ref in g.expected or ())]
    wanted = {key_of(ref) for ref in refs if ref}
    unknown = {g.id for g in plan.groups.values() if g.state != GroupState.RENDERED and g.expected is None}
    entries = run.ledger.entries.items()
    return [key for key, entry in entries if key not in wanted and (entry.fate or entry.group not in unknown)]


def leftovers(stage: Stage, problems: list[Problem]) -> list[Obj]:
    """The objects that the resource made and no longer wants, terminating ones included. Call it after `sync`."""
    run = stage.run
    search(stage, problems)
    # Matching by UID keeps an object that the manifest now names under another API group.
    live = {uid_of(run.live(output) or {}) for output in run.outputs}
    found = find(stage, unwanted_keys(run), problems)
    return [obj for obj in found if origin.is_made(obj, run.resource, run.ledger) and uid_of(obj) not in live]


def search(stage: Stage, problems: list[Problem]) -> None:
    """Gives an entry to each object that the resource controls in `ledger.searches`."""
    run = stage.run
    for scope in list(run.ledger.searches):
        try:
            for obj in _list(stage, served, {}) if (served := _in_reach(scope, stage)) else ():
                enrol(obj, run)
            run.ledger.searches.remove(scope)
        except ReconcileError as error:
            problems.append(error.problem)


def find(stage: Stage, keys: Collection[str], problems: list[Problem]) -> list[Obj]:
    """What now has the names of these entries, whoever made it. An entry that may exist stays out of `surveyed`."""
    run, known = stage.run, stage.run.snapshot.surveyed
    missing = {key for key in keys if key not in known}
    for key in missing & run.ledger.names.keys():
        if run.snapshot.has(ref := run.ledger.names[key]):
            known[key] = abridged(run.snapshot.current(ref))
    failures = len(problems)
    for look in (_find_by_labels, _find_by_names, _find_by_listing):
        if missing := missing - known.keys():
            known |= {key: abridged(obj) for key, obj in look(stage, missing, problems) if key in missing}
    if len(problems) == failures:
        known |= dict.fromkeys(missing - known.keys())
    found = sorted(filter(None, map(known.get, keys)), key=Ref.of)
    for obj in found:
        enrol(obj, run)
    return found


def _find_by_labels(stage: Stage, keys: set[str], _: list[Problem]) -> Iterator[tuple[str, Obj | None]]:
    """Only a short cut: what it misses is looked for in the other ways."""
    ledger = stage.run.ledger
    if ledger.labels and (len(keys) > _FEW_TO_FIND or keys - ledger.names.keys()):
        scopes = [*ledger.unnamed, *(ledger.names[key].scope for key in keys & ledger.names.keys())]
        yield from _listed_by_key(stage, _kinds_of(stage.run, scopes), ledger.labels, [])


def _find_by_names(stage: Stage, keys: set[str], problems: list[Problem]) -> Iterator[tuple[str, Obj | None]]:
    names, by_scope = stage.run.ledger.names, dict[Scope, dict[str, str]]()
    for key in sorted(keys & names.keys()):
        by_scope.setdefault(names[key].scope, {})[names[key].name] = key
    for scope, by_name in by_scope.items():
        try:
            served = _in_reach(scope, stage)
            refs = [served.named(name) for name in by_name] if served else []
            found = dict(read_in_bulk(_source(stage), refs))
            found |= {ref: _source(stage).get(ref) for ref in refs if ref not in found}
            yield from ((key, served and found[served.named(name)]) for name, key in by_name.items())
        except ReconcileError as error:
            problems.append(error.problem)


def _find_by_listing(stage: Stage, keys: set[str], problems: list[Problem]) -> Iterator[tuple[str, Obj | None]]:
    if keys - stage.run.ledger.names.keys():
        yield from _listed_by_key(stage, stage.run.ledger.unnamed, {}, problems)


def _listed_by_key(
    stage: Stage, scopes: Iterable[Scope], labels: dict[str, str], problems: list[Problem]
) -> Iterator[tuple[str, Obj]]:
    for scope in scopes:
        try:
            if served := _in_reach(scope, stage):
                yield from ((key_of(Ref.of(obj)), obj) for obj in _list(stage, served, labels))
        except ReconcileError as error:
            problems.append(error.problem)


def enrol(obj: Obj, run: Run) -> Entry | None:
    """The object's entry, if the resource made it. The ledger then has its name and its UID from now on."""
    if not origin.is_made(obj, run.resource, run.ledger):
        return None
    entry = run.ledger.enter(Ref.of(obj))
    entry.uid = entry.uid or short(uid_of(obj))
    return entry


def _source(stage: Stage) -> Source:
    return stage.reader.unwatched("the outputs and the leftovers that remain join the read set as they are used")


def _list(stage: Stage, scope: Scope, labels: dict[str, str], *, whole: bool = False) -> Iterator[Obj]:
    selector = str(Selector({"matchLabels": labels}))
    metadata_only = not (whole or scope.kind in _SPEC_MATTERS or read_set.needs_whole_objects(scope))
    for page, _ in _source(stage).pages(scope, selector=selector, metadata_only=metadata_only):
        yield from page


def _kinds_of(run: Run, scopes: Iterable[Scope]) -> list[Scope]:
    """Each kind once, in all the namespaces that the resource can reach."""
    return sorted({(scope.group, scope.kind): scope._replace(namespace=run.namespace) for scope in scopes}.values())


def _in_reach(scope: Scope, stage: Stage) -> Scope | None:
    """The scope under an apiVersion that is served today. None when the kind, and so its objects, have gone.

    Status can be edited, so the ledger gets no further than the spec could: the resource's own namespace.
    """
    source, home = _source(stage), stage.run.namespace
    if home and scope.namespace != home:
        return None
    if not source.resource(scope.api_version, scope.kind, fresh="." in scope.group):
        served = source.served_version(MOVED_GROUPS.get((scope.group, scope.kind), scope.group), scope.kind)
        scope = scope._replace(api_version=served or "")
    resource = source.resource(scope.api_version, scope.kind)
    return scope if resource and (resource.namespaced or not home) else None


def abridged(obj: Obj | None) -> Obj | None:
    """The object without the data that no decision about it needs."""
    if obj is None:
        return None
    # The annotation that `kubectl apply` leaves can hold a whole Secret.
    metadata = obj["metadata"]
    if annotation(obj, LAST_APPLIED):
        metadata = metadata | {"annotations": metadata["annotations"] | {LAST_APPLIED: ""}}
    return {key: value for key, value in obj.items() if key not in _BULK} | {"metadata": metadata}
