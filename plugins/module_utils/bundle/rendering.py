"""Renders the entries of one level of a Bundle into manifests. One entry's failure does not stop the others."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from typing import Any

from ..kube.errors import Missing, NotServed, Outcome, Problem, ReconcileError, Terminal, Waiting
from ..kube.objects import Obj, dig, is_secret
from ..kube.plan import Group, GroupState, Progress
from ..kube.readiness import cel, expressions
from ..kube.rules import ownership
from ..kube.rules.preflight import with_cure
from ..kube.run import Output
from ..kube.stage import Stage
from . import catalog, chart_secrets, hooks, manifests, placeholders, plugins, references, workloads
from .checksums import Read
from .entries import Entry, Target
from .lookups import Lookups
from .names import BINDING, INSTANCE
from .shapes import kind_of, put, quoted, text_at
from .state import Entries


def plan_groups(stage: Stage) -> None:
    """Makes each entry a group that waits for its turn, and lists each kind once in place of a request for each."""
    plan, entries, lookups = stage.run.plan, Entries(stage.run), Lookups(stage)
    places = []
    for entry in entries.all:
        group = plan.add(Group(entry.name, entry.name, GroupState.BLOCKED))
        if target := entries.state.targets.get(entry.name):
            group.expected = [target.within(stage.run.namespace)]
            # An entry whose object has no place meets the same error when it is rendered, and reports it.
            with suppress(ReconcileError):
                places.append(lookups.place(target))
    stage.reader.prefetch(filter(None, places))
    # What is known to be absent enters the ledger in one write of status, which is slow for a spec with CRDs.
    source = stage.reader.unwatched("each joins the read set when its entry is rendered")
    for ref in filter(None, places if not (stage.run.namespace or stage.run.ledger.entries) else ()):
        with suppress(ReconcileError):
            stage.reader.preload([] if stage.run.snapshot.has(ref) else [(ref, source.get(ref))])


class Renderer:
    def __init__(self, stage: Stage) -> None:
        self._run = stage.run
        self._reader = stage.reader
        self._is_preview = stage.check_mode
        self._entries = Entries(stage.run)
        self._lookups = Lookups(stage)

    def start_level(self, index: int) -> None:
        """Starts a batch of the level's manifests, and notes a result on each entry that has none to apply."""
        outputs = []
        for entry in self._entries.level(index):
            group = self._run.plan.groups[entry.name]
            try:
                manifest, group.state = self._render(entry), GroupState.RENDERED
            except Waiting as wait:
                group.block(wait.problem)
            except ReconcileError as error:
                group.fail(error.problem)
            else:
                if manifest:
                    ready_when, failed_when = entry.expressions
                    output = Output(
                        manifest, entry.name, entry.recreate, is_generated=bool(entry.plugin), group=entry.name
                    )
                    outputs.append(replace(output, ready_when=ready_when, failed_when=failed_when))
        self._run.start_batch(outputs)

    def _render(self, entry: Entry) -> Obj | None:
        """Raises Waiting when the entry is blocked."""
        target = self._target_of(entry)
        self._validate_early(entry, target)
        if unready := [each.resource for each in entry.references if not self._entries.meets(each)]:
            raise Waiting("DependenciesNotReady", f"Not ready: {quoted(dict.fromkeys(unready))}")
        read = self._lookups.reader_beside(target)
        dependencies = {name: self._entries.live(name) for name in entry.dependencies}
        values = references.resolve(entry.references, dependencies, read)
        if entry.form == "reference":
            self._observe(entry, target)
            return None

        found = self._lookups.own(target)
        controlled = found if found and ownership.is_own(found, self._run) else None
        # An object that is about to be adopted counts too, so that its pods and its replica count are not disturbed.
        live = found if self._run.spec.get("adopt") is True else controlled
        if plugin := self._entries.state.plugins.get(entry.plugin or ""):
            spec = self._plugin_spec(entry, values)
            plugin.check(spec)
            given = {name: _for_plugin(obj, read) for name, obj in dependencies.items()}
            namespace = self._run.namespace or target.namespace
            request = {"spec": spec, "namespace": namespace, "actual": controlled, "dependencies": given}
            request |= {"existing": live, "preview": self._is_preview}
            manifest = plugins.produce(plugin, request, target.name)
            if "namespace" in entry.body:
                put(manifest, entry.body["namespace"], "metadata", "namespace")
        else:
            manifest = self._manifest(entry, target, values)
            if live and is_secret(manifest):
                chart_secrets.keep_values(manifest, live, is_adoption=not controlled)
        live = live and workloads.without_count_by_hand(manifest, live, self._lookups.autoscalers_of)
        manifests.complete(manifest, live, read, recreate=entry.recreate)
        managed = (obj for name, obj in dependencies.items() if self._entries.by_name[name].form != "reference")
        manifests.set_owners(manifest, self._run.resource, managed)
        return manifest

    def _target_of(self, entry: Entry) -> Target:
        if target := self._entries.state.targets.get(entry.name):
            return target
        if entry.plugin is None:
            raise Terminal("InvalidEntry", "spec must have exactly one of object, plugin and reference", field="spec")
        cure = "correct the name, or have the administrator add it to WATCHBILL_BUNDLE_PLUGINS"
        raise Terminal("NoSuchPlugin", f'there is no plugin "{entry.plugin}": {cure}')

    def _validate_early(self, entry: Entry, target: Target) -> None:
        """Runs the checks that need no values from dependencies, so that mistakes show while an entry is blocked."""
        if occasion := hooks.other_occasion(entry.body):
            message = f"remove this entry: it is a {occasion} hook, and a Bundle would create it at once"
            raise Terminal("InvalidManifest", message, field="spec.object.metadata.annotations")
        for field, expression in zip(("readyWhen", "failedWhen"), entry.expressions, strict=True):
            if expression:
                cel.check(field, expression, self._run.state(cel.CelUsage))
        examples = references.examples(entry.references)
        if examples is None:
            return
        if plugin := self._entries.state.plugins.get(entry.plugin or ""):
            plugin.check(self._plugin_spec(entry, examples))
        elif entry.form == "object" and target.identity[:2] == INSTANCE and self._lookups.place(target):
            catalog.check_parameters(self._manifest(entry, target, examples), self._lookups.offers)

    def _substituted(self, value: Any, values: Obj, field: str) -> Any:
        return placeholders.substitute(
            value, values, interpolate=self._run.spec.get("interpolate") is True, field=field
        )

    def _plugin_spec(self, entry: Entry, values: Obj) -> Any:
        return self._substituted(dig(entry.body, "spec", default={}), values, "spec.plugin.spec")

    def _manifest(self, entry: Entry, target: Target, values: Obj) -> Obj:
        manifest: Obj = self._substituted(entry.body, values, "spec.object")
        # Pruning and the check for duplicates rely on knowing each entry's object before any reference is read.
        if Target.of(manifest)[:3] != target[:3]:
            raise Terminal("InvalidManifest", "apiVersion, kind and metadata.name cannot hold placeholders")
        if target.namespace not in ("", Target.of(manifest).namespace):
            raise Terminal("InvalidManifest", "in a ClusterBundle, metadata.namespace cannot hold placeholders")
        return manifest

    def _observe(self, entry: Entry, target: Target) -> None:
        """Judges an object that the Bundle only reads."""
        try:
            obj = self._reader.get(self._lookups.locate(target._replace(namespace=text_at(entry.body, "namespace"))))
        except NotServed as error:
            raise Terminal(error.problem.reason, with_cure(error, self._reader)) from None
        if obj is None:
            raise _unready(Outcome.WAITING, f"{target} does not exist yet", Missing(target.kind, target.name))
        judged = expressions.judge(obj, *entry.expressions, self._lookups, self._run.state(cel.CelUsage))
        if judged.progress != Progress.READY:
            outcome = Outcome.TERMINAL if judged.progress == Progress.FAILED else Outcome.WAITING
            raise _unready(outcome, judged.message)


def _for_plugin(obj: Obj, read: Read) -> Obj:
    if kind_of(obj) != BINDING:
        return {"actual": obj, "outputs": [], "auxiliary": []}
    return {"actual": obj, "outputs": [catalog.secret_of(obj, read)], "auxiliary": [catalog.instance_of(obj, read)]}


def _unready(outcome: Outcome, message: str, missing: Missing | None = None) -> ReconcileError:
    """Not the class Waiting, since that would show the entry as blocked by a dependency."""
    return ReconcileError(Problem(outcome, "Progressing", message, missing=missing))
