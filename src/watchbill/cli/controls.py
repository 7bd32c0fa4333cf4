"""The commands reconcile, suspend, resume, observe and label."""

import time
from functools import partial
from typing import TYPE_CHECKING, Any

import click

from watchbill.cli import output as out
from watchbill.cli.options import DURATION, Command, finder_for, selection_options, targets_argument, watches_option
from watchbill.errors import UserError

if TYPE_CHECKING:
    from ansible_collections.watchbill.operator.plugins.module_utils.kube.client.cluster import Cluster
    from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Obj


def _targets(command: Command, metavar: str = "[KIND/NAME]...") -> Command:
    every = click.option("--all", "every", is_flag=True, help="Every resource in the namespace, or every one of KIND.")
    return targets_argument(metavar, required=False)(every(selection_options(watches_option(command))))


def _waiting(command: Command) -> Command:
    wait = click.option("--wait/--no-wait", default=True, help="Whether to wait for the result.")
    return wait(click.option("--timeout", type=DURATION, default="5m", help="How long to wait.")(command))


@click.command()
@_targets
@_waiting
def reconcile(**options: Any) -> None:
    """Reconcile resources now, and show their progress.

    Exits with 1 unless all become ready.
    """
    _ask_for_runs(resuming=False, **options)


@click.command()
@_targets
def suspend(**selection: Any) -> None:
    """Stop changing what resources have made, until they are resumed.

    It sets the annotation watchbill.dev/suspend, which a GitOps tool does not revert.
    """
    from ansible_collections.watchbill.operator.plugins.module_utils.kube.names import SUSPEND

    _mark("annotations", {SUSPEND: "true"}, "Suspended", selection)


@click.command()
@_targets
@click.option("--off", is_flag=True, help="End observe-only mode, unless the whole operator is in it.")
def observe(off: bool, **selection: Any) -> None:
    """Only report what would change, and hold deletions. This is the emergency stop.

    It sets the annotation watchbill.dev/observe-only, which a GitOps tool does not revert.
    """
    from ansible_collections.watchbill.operator.plugins.module_utils.kube.names import OBSERVE_ONLY

    _mark("annotations", {OBSERVE_ONLY: None if off else "true"}, "Not observing" if off else "Observing", selection)


@click.command()
@partial(_targets, metavar="[KIND/NAME]... KEY=VALUE... KEY-...")
def label(words: tuple[str, ...], **selection: Any) -> None:
    """Set or remove labels, such as a shard's or the operator's selector's.

    KEY=VALUE sets one, and KEY- removes one. Unlike those of `kubectl label`, a GitOps tool does not revert them.
    """
    names = tuple(word for word in words if "=" not in word and not word.endswith("-"))
    parts = (word.partition("=") for word in words if word not in names)
    labels = {key if equals else key[:-1]: value if equals else None for key, equals, value in parts}
    if not labels:
        raise click.UsageError("Give a label as KEY=VALUE, or as KEY- to remove it.")
    _mark("labels", labels, "Labelled", selection | {"words": names})


@click.command()
@_targets
@_waiting
def resume(**options: Any) -> None:
    """End a suspension, and show the run that follows.

    Exits with 1 unless all become ready.
    """
    _ask_for_runs(resuming=True, **options)


def _mark(section: str, marks: dict[str, str | None], state: str, selection: dict[str, Any]) -> None:
    """A resource that cannot be written does not keep the others from being stopped."""
    from ansible_collections.watchbill.operator.plugins.module_utils.kube.errors import ApiError
    from watchbill.inspection import controls

    cluster, resources, _ = _select(**selection)
    failures = 0
    for resource in resources:
        try:
            controls.mark(resource, section, marks, cluster)
        except ApiError as error:
            click.echo(f"Error: {error}", err=True)
            failures += 1
            continue
        report(resource, state, "")
        for warning in controls.overruled(resource, section, marks):
            click.echo(f"Warning: {warning}", err=True)
    if failures:
        raise SystemExit(2)


def _select(words: tuple[str, ...], every: bool, selector: str, **location: Any) -> tuple["Cluster", list["Obj"], bool]:
    """The cluster, the resources, and whether the user named them one by one."""
    from watchbill.inspection.live import targets

    are_named = bool(targets(words))
    if are_named == bool(every or selector):
        raise click.UsageError("Name resources as KIND/NAME, or else choose them with --all or --selector.")
    finder = finder_for(**location)
    if not (resources := finder.select(words, selector)):
        raise UserError("no resource matches" + ("" if finder.all_namespaces else f" in {finder.namespace}"))
    return finder.cluster, resources, are_named


def _ask_for_runs(resuming: bool, wait: bool, timeout: float, **selection: Any) -> None:
    """A named resource that cannot run stops the command before any write. A selected one is skipped."""
    from watchbill.inspection import controls

    cluster, resources, are_named = _select(**selection)
    eligible = []
    for resource in resources:
        try:
            controls.require_active(resource, resuming=resuming)
            eligible.append(resource)
        except UserError as error:
            if are_named:
                raise
            click.echo(f"Skipped: {error}", err=True)
    requests = [controls.request(each, cluster, resuming=resuming) for each in eligible]
    if not wait:
        for request in requests:
            report(request, "Pending", "a run has been asked for")
        return
    deadline = time.time() + timeout
    results = []
    with out.progress("Waiting for the operator") as describe:
        for position, request in enumerate(requests, 1):
            describe(f"Waiting for {request['kind']} {request['metadata']['name']} ({position} of {len(requests)})")
            results.append(controls.follow(request, cluster, deadline, partial(report, request)))
    raise SystemExit(int(not all(results)))


def report(resource: "Obj", state: str, message: str) -> None:
    from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Ref

    click.echo(": ".join(filter(None, [str(Ref.of(resource)), out.state(state), out.one_line(message)])))
