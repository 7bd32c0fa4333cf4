"""The commands reconcile, suspend and resume."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from watchbill.cli import output as out
from watchbill.cli.options import DURATION, Command, finder_for, selection_options, targets_argument, watches_option
from watchbill.errors import UserError

if TYPE_CHECKING:
    from ansible_collections.watchbill.operator.plugins.module_utils.kube.client.cluster import Cluster
    from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Obj


def _targets(command: Command) -> Command:
    every = click.option("--all", "every", is_flag=True, help="Every resource in the namespace, or every one of KIND.")
    return targets_argument("[KIND/NAME]...", required=False)(every(selection_options(watches_option(command))))


def _waiting(command: Command) -> Command:
    wait = click.option("--wait/--no-wait", default=True, help="Whether to wait for the result.")
    return wait(click.option("--timeout", type=DURATION, default="5m", help="How long to wait.")(command))


@click.command()
@_targets
@_waiting
def reconcile(wait: bool, timeout: float, **selection: Any) -> None:
    """Reconcile resources now, and show their progress.

    Exits with 1 unless all become ready.
    """
    from watchbill.inspection import controls

    cluster, resources, are_named = _select(**selection)
    requests = [controls.request(each, cluster) for each in _eligible(resources, controls.require_active, are_named)]
    _follow(requests, cluster, timeout if wait else None)


@click.command()
@_targets
def suspend(**selection: Any) -> None:
    """Stop changing what resources have made, until they are resumed.

    It sets the annotation watchbill.dev/suspend, which a GitOps tool does not revert.
    """
    from watchbill.inspection import controls

    cluster, resources, _ = _select(**selection)
    for resource in resources:
        controls.suspend(resource, cluster)
        _report(resource, "Suspended", "")


@click.command()
@_targets
@_waiting
def resume(wait: bool, timeout: float, **selection: Any) -> None:
    """End a suspension, and show the run that follows.

    Exits with 1 unless all become ready.
    """
    from watchbill.inspection import controls

    cluster, resources, are_named = _select(**selection)
    resumable = _eligible(resources, controls.require_resumable, are_named)
    _follow([controls.request(each, cluster, resuming=True) for each in resumable], cluster, timeout if wait else None)


def _select(
    words: tuple[str, ...],
    every: bool,
    kubeconfig: str | None,
    context: str | None,
    namespace: str | None,
    all_namespaces: bool,
    selector: str,
    watches_file: Path | None,
) -> tuple["Cluster", list["Obj"], bool]:
    """The cluster, the resources, and whether the user named them one by one."""
    from watchbill.inspection.live import targets

    are_named = bool(targets(words))
    if are_named == bool(every or selector):
        raise click.UsageError("Name resources as KIND/NAME, or else choose them with --all or --selector.")
    finder = finder_for(kubeconfig, context, namespace, all_namespaces, watches_file)
    if not (resources := finder.select(words, selector)):
        raise UserError("no resource matches" + ("" if all_namespaces else f" in {finder.namespace}"))
    return finder.cluster, resources, are_named


def _eligible(resources: list["Obj"], require: "Callable[[Obj], None]", are_named: bool) -> list["Obj"]:
    """A named resource that `require` refuses stops the command before any write. A selected one is skipped."""
    eligible = []
    for resource in resources:
        try:
            require(resource)
            eligible.append(resource)
        except UserError as error:
            if are_named:
                raise
            click.echo(f"Skipped: {error}", err=True)
    return eligible


def _follow(requests: list["Obj"], cluster: "Cluster", timeout: float | None) -> None:
    from watchbill.inspection import controls

    if timeout is None:
        for request in requests:
            _report(request, "Pending", "a run has been asked for")
        return
    deadline = time.time() + timeout
    results = []
    with out.progress("Waiting for the operator") as describe:
        for position, request in enumerate(requests, 1):
            describe(f"Waiting for {request['kind']} {request['metadata']['name']} ({position} of {len(requests)})")
            results.append(controls.follow(request, cluster, deadline, partial(_report, request)))
    raise SystemExit(int(not all(results)))


def _report(resource: "Obj", state: str, message: str) -> None:
    from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Ref

    click.echo(": ".join(filter(None, [str(Ref.of(resource)), out.state(state), out.one_line(message)])))
