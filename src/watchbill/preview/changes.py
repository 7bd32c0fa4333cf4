"""What a previewed run would change, with its secrets masked."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from ansible_collections.watchbill.operator.plugins.module_utils.kube.client.cluster import Cluster
from ansible_collections.watchbill.operator.plugins.module_utils.kube.commit import pruning
from ansible_collections.watchbill.operator.plugins.module_utils.kube.errors import Outcome, ReconcileError
from ansible_collections.watchbill.operator.plugins.module_utils.kube.ledger import storage
from ansible_collections.watchbill.operator.plugins.module_utils.kube.ledger.model import key_of
from ansible_collections.watchbill.operator.plugins.module_utils.kube.names import is_suspended
from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import (
    Obj,
    Ref,
    compact,
    dig,
    is_controlled_by,
    is_secret,
    secret_values,
)
from ansible_collections.watchbill.operator.plugins.module_utils.kube.plan import Action, Fate
from ansible_collections.watchbill.operator.plugins.module_utils.kube.report.masking import (
    Scrubber,
    likely_credentials,
    scrubbed_pair,
)
from ansible_collections.watchbill.operator.plugins.module_utils.kube.report.observe_only import action_of
from ansible_collections.watchbill.operator.plugins.module_utils.kube.rules.keeping import orphans_outputs
from ansible_collections.watchbill.operator.plugins.module_utils.kube.run import Mode, Run
from ansible_collections.watchbill.operator.plugins.module_utils.kube.stage import Stage
from ansible_collections.watchbill.operator.plugins.module_utils.template.pruning import set_rules
from watchbill.inspection import members, tree
from watchbill.kinds import Kinds
from watchbill.preview import config_files, gitops
from watchbill.preview.chain import Preview

_WORKLOADS = ("DaemonSet", "Deployment", "StatefulSet")


@dataclass
class Change:
    subject: str
    # One of create, update, recreate and delete; "keep" for an object that is released in place of being pruned;
    # "hold" for one that stays until a person decides;
    # and "take over" when only the ownership of fields moves.
    action: str
    before: Obj
    after: Obj
    restarts_pods: bool = False
    files: list[Obj] = field(default_factory=list)

    def fields(self) -> Obj:
        sides = {"before": self.before or None, "after": self.after or None, "files": self.files or None}
        return compact({"object": self.subject, "action": self.action, "restartsPods": self.restarts_pods} | sides)


@dataclass
class Effect:
    resource: Ref
    changes: list[Change]
    errors: list[str]
    notes: list[str]

    def fields(self) -> Obj:
        changes = [each.fields() for each in self.changes]
        return self.resource.fields() | {"changes": changes, "errors": self.errors, "notes": self.notes}


def effect_of(preview: Preview, cluster: Cluster, kinds: Kinds) -> Effect:
    run = preview.run
    scrubber = preview.scrubber()
    effect = Effect(preview.ref, [], [], [])
    # A member's problem names the member already.
    is_fleet = members.is_fleet(preview.resource)
    for problem in run.all_problems:
        label = "" if is_fleet else problem.subject
        message = ": ".join(filter(None, [label, scrubber.text(problem.message)]))
        (effect.notes if problem.outcome == Outcome.WAITING else effect.errors).append(message)
    if run.mode == Mode.RECONCILE and _stays_suspended(preview, cluster):
        effect.notes.append("it is suspended, so nothing changes until it is resumed: this is what resuming would do")
    if run.mode == Mode.FINALIZE:
        effect.notes.append("it is being deleted")
    elif run.is_waiting and not effect.errors:
        effect.notes.append("part of it waits for something that is not ready, so more may change then")
    effect.notes += (scrubber.text(f"{output.ref}: {text}") for output in run.outputs for text in output.warnings)
    for live in (run.snapshot.objects.get(output.ref.key) for output in run.outputs if output.ref):
        effect.notes += gitops.pruning_warnings(live) if live and not is_controlled_by(live, run.resource) else []
    actions = {str(output.ref): "recreate" for output in run.outputs if output.action == Action.RECREATE}
    actions |= {str(each.ref): "keep" for each in run.leftovers or () if each.fate == Fate.RELEASE}
    for diff in run.diffs:
        before, after = ({k: v for k, v in diff[side].items() if k != "status"} for side in ("before", "after"))
        subject = diff["after_header"]
        action = actions.get(subject) or action_of(diff)
        change = Change(
            scrubber.text(subject) if "kind" not in before | after and action != "keep" else subject, action, {}, {}
        )
        if action not in ("delete", "keep"):
            change.before, change.after = scrubbed_pair(before, after, scrubber)
        if before and after.get("kind") in _WORKLOADS:
            change.restarts_pods = action == "recreate" or _restarts_pods(before, after)
        if change.restarts_pods and preview.ref.kind == "SpinnakerService":
            try:
                change.files = _config_changes(before, after, run, cluster)
            except ReconcileError as error:
                effect.notes.append(f"the config files of {subject} are not compared: {error}")
        effect.changes.append(change)
        if action == "delete" and "apiVersion" in before and kinds.of(before):
            effect.changes += (Change(each, "delete", {}, {}) for each in _deleted_with(Ref.of(before), cluster, kinds))
    for each in run.leftovers or ():
        if each.fate == Fate.HOLD and each.is_news:
            effect.changes.append(Change(str(each.ref), "hold", {}, {}))
        if each.fate in (Fate.HOLD, Fate.DELAY):
            effect.notes.append(each.cause if each.fate == Fate.DELAY else f"{each.ref} is held: {each.cause}")
    return effect


def _stays_suspended(preview: Preview, cluster: Cluster) -> bool:
    """Applying a file leaves the annotation of `watchbill suspend` where it is."""
    live = {} if preview.is_stored else cluster.get(preview.ref) or {}
    return is_suspended(preview.resource) or is_suspended({"metadata": live.get("metadata")})


def _deleted_with(pruned: Ref, cluster: Cluster, kinds: Kinds) -> Iterator[str]:
    """What goes with a pruned resource, at any depth: a dry run of the pruning that its deletion starts."""
    resource = cluster.get(pruned)
    if resource is None or orphans_outputs(resource):
        return
    if check_id := dig(resource, "status", "ID"):
        yield f"Pingdom check {check_id}"
    run = Run(resource, cluster.options, Mode.FINALIZE, ledger=storage.load(resource))
    if members.is_fleet(resource):
        set_rules(run)
    pruning.prune(Stage({}, run, play_checks=True))
    fates = {each.ref: each.fate for each in run.leftovers or ()}
    for ref in tree.outputs_of(resource, cluster):
        # The user may be allowed to see the resource and not its outputs.
        if fates.get(ref) in (Fate.DELETE, Fate.COLLECT, Fate.ORDER) or key_of(ref) not in run.snapshot.surveyed:
            yield str(ref)
            if ref in fates and kinds.of(ref.scope.fields()):
                yield from _deleted_with(ref, cluster, kinds)


def _restarts_pods(before: Obj, after: Obj) -> bool:
    waits = dig(after, "spec", "updateStrategy", "type") == "OnDelete" or dig(before, "spec", "replicas") == 0
    return not waits and bool(dig(before, "spec", "template") != dig(after, "spec", "template"))


def _config_changes(before: Obj, after: Obj, run: Run, cluster: Cluster) -> list[Obj]:
    wanted = {output.ref.name: output.manifest for output in run.outputs if output.ref and is_secret(output.manifest)}
    # The run treats every line of the generated files as secret. Here only real credentials are masked.
    users = [obj for obj in run.snapshot.all_current() if obj["metadata"]["name"] not in wanted]
    users = [obj for obj in users if "-files-" not in obj["metadata"]["name"]]
    scrubber = Scrubber([*(value for obj in users for value in secret_values(obj)), *likely_credentials(run.spec)])
    running = config_files.mounted(before, lambda name: cluster.get(Ref("v1", "Secret", run.namespace, name)))
    return config_files.compare(running, config_files.mounted(after, wanted.get), scrubber)
