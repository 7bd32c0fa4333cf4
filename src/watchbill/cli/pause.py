"""`watchbill pause`: silences Pingdom checks for a while, by an annotation, which needs no change to a spec."""

import math
import time
from typing import TYPE_CHECKING, Any

import click

from watchbill.cli import output as out
from watchbill.cli.controls import report
from watchbill.cli.options import DURATION, finder_for, location_options, targets_argument
from watchbill.errors import UserError

if TYPE_CHECKING:
    from ansible_collections.watchbill.operator.plugins.module_utils.kube.client.cluster import Cluster
    from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Obj

_SHORTEST, _LONGEST = 10, 30 * 86400
_LOOK_SECONDS = 0.25


@click.command()
@targets_argument("checks/NAME...")
@location_options
@click.option("--for", "duration", type=DURATION, help="How long, as in 30m. It replaces an earlier pause.")
@click.option("--end", is_flag=True, help="End the pause now.")
@click.option("--wait/--no-wait", default=True, help="Whether to wait until Pingdom has the change.")
@click.option("--timeout", type=DURATION, default="5m", help="How long to wait.")
def pause(
    words: tuple[str, ...], duration: float | None, end: bool, wait: bool, timeout: float, **location: Any
) -> None:
    """Silence Pingdom checks for a while, as for a release.

    It sets the annotation watchbill.dev/paused-until, from which the operator makes a maintenance window. Pingdom
    ends that by itself, even if the operator is down by then. Exits with 1 unless Pingdom has the change.
    """
    from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Ref, format_time, uid_of
    from ansible_collections.watchbill.operator.plugins.module_utils.pingdom.spec import PAUSED_UNTIL
    from watchbill.inspection import controls
    from watchbill.inspection.live import targets

    if (duration is None) != end:
        raise click.UsageError("Give either --for DURATION or --end.")
    if duration is not None and not _SHORTEST <= duration <= _LONGEST:
        raise click.UsageError("--for must be from 10s to 720h.")
    if not targets(words):
        raise click.UsageError("Name each check, as checks/NAME.")
    finder = finder_for(**location)
    resources = finder.select(words)
    for resource in resources:
        _require_pausable(resource)
    until = None if duration is None else format_time(math.ceil(time.time() + duration))
    requests = []
    for resource in resources:
        patch = {"metadata": {"uid": uid_of(resource), "annotations": {PAUSED_UNTIL: until}}}
        requests.append(controls.request(finder.cluster.patch(Ref.of(resource), patch), finder.cluster))
    if not wait:
        for request in requests:
            report(request, "Pending", f"a pause until {until} has been asked for" if until else "the pause is ending")
        return
    deadline = time.time() + timeout
    with out.progress("Waiting for the operator"):
        results = [_confirm(request, until, finder.cluster, deadline) for request in requests]
    raise SystemExit(int(not all(results)))


def _require_pausable(resource: "Obj") -> None:
    from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Ref, dig
    from watchbill.inspection import controls

    if resource["kind"] != "Checks":
        raise UserError(f"{Ref.of(resource)} is no Pingdom check: to stop changes to it, use `watchbill suspend`")
    controls.require_active(resource)
    if dig(resource, "status", "outcome") == "observing":
        raise UserError(f"{Ref.of(resource)} is in observe-only mode, in which nothing is sent to Pingdom")


def _confirm(request: "Obj", until: str | None, cluster: "Cluster", deadline: float) -> bool:
    """Waits for the pause itself, and not for Ready: a resource whose spec has a fault can still be paused."""
    from ansible_collections.watchbill.operator.plugins.module_utils.kube.conditions import find
    from ansible_collections.watchbill.operator.plugins.module_utils.kube.names import ACKNOWLEDGEMENTS, RECONCILE_AT
    from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Ref, annotation, dig
    from ansible_collections.watchbill.operator.plugins.module_utils.pingdom.spec import PAUSE
    from watchbill.inspection.live import state_of

    while resource := cluster.get(Ref.of(request)):
        status = dig(resource, "status", default={})
        answered = status.get(ACKNOWLEDGEMENTS[RECONCILE_AT]) == annotation(resource, RECONCILE_AT)
        ends = next((entry.get("to", "") for entry in status.get("maintenance", []) if entry["name"] == PAUSE), None)
        if answered and ends == until:
            report(request, "Paused" if until else "OK", f"no alerts until {until}" if until else "it is not paused")
            return True
        may_pass = status.get("outcome") == "retry" and dig(find(resource, "Ready"), "reason") != "PingdomForbidden"
        if (answered and not may_pass) or time.time() > deadline:
            cause = state_of(resource)[1] if answered else "no operator has answered: see `watchbill check`"
            report(request, "Failed", f"Pingdom does not have the change yet: {cause}")
            return False
        time.sleep(_LOOK_SECONDS)
    report(request, "Missing", "it has been deleted")
    return False
