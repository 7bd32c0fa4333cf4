"""The options that `run` and `watch` share."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from watchbill.cli.options import DURATION, Command, cluster_options, together
from watchbill.errors import UserError

if TYPE_CHECKING:
    from ansible_collections.watchbill.operator.plugins.module_utils.kube.client.cluster import Cluster
    from watchbill.runtime.host import Setup
    from watchbill.runtime.lease import Lease

watches_file = click.option(
    "--watches-file", type=click.Path(path_type=Path), help="Maps kinds to roles. By default the packaged one."
)
label_selector = click.option(
    "--watch-label-selector",
    envvar="WATCHBILL_LABEL_SELECTOR",
    default="",
    show_envvar=True,
    help="Serve only the resources with these labels. Each selector is a shard with a lease of its own.",
)


def host_options(metrics_port: int, health_port: int) -> Callable[[Command], Command]:
    return together(
        cluster_options,
        watches_file,
        label_selector,
        click.option(
            "--metrics-bind-address", default=f":{metrics_port}", help="Serves /metrics over HTTP. 0 turns it off."
        ),
        click.option(
            "--health-probe-bind-address",
            default=f":{health_port}",
            help="Serves /healthz and /readyz. 0 turns it off.",
        ),
        click.option(
            "--leader-elect", is_flag=True, help="Use leader election, so that only one replica acts at a time."
        ),
        click.option("--leader-election-id", help="The Lease's name. By default watchbill-run or watchbill-watch."),
        click.option("--leader-election-namespace", help="The Lease's namespace. By default the pod's."),
        click.option(
            "--leader-elect-lease-duration",
            type=DURATION,
            default="15s",
            help="How long a follower waits before it takes over from a silent leader.",
        ),
        click.option(
            "--leader-elect-renew-deadline",
            type=DURATION,
            default="10s",
            help="How long a leader tries to renew the Lease before it stops.",
        ),
        click.option(
            "--graceful-shutdown-timeout", type=DURATION, default="30s", help="How long runs may take to finish."
        ),
        click.option("--log-level", type=click.Choice(["debug", "info", "warning", "error"]), default="info"),
        click.option(
            "--log-format", type=click.Choice(["text", "json"]), help="By default text on a terminal, else JSON."
        ),
    )


def set_up(command: str, given: dict[str, Any]) -> "Setup":
    from ansible_collections.watchbill.operator.plugins.module_utils.kube.client.connection import in_pod
    from watchbill import collection
    from watchbill.runtime import logs, watches
    from watchbill.runtime.host import Setup
    from watchbill.runtime.listeners import parse_address
    from watchbill.target import find_cluster

    logs.configure(given["log_level"], given["log_format"])
    metrics, health = (
        parse_address(given[f"{name}_bind_address"], in_pod=in_pod()) for name in ("metrics", "health_probe")
    )
    watched = watches.load(given["watches_file"] or collection.watches_file(), given["watch_label_selector"])
    cluster = find_cluster(given["kubeconfig"], given["context"])
    lease = _lease(command, cluster, given) if given["leader_elect"] else None
    return Setup(cluster, watched, lease, metrics, health, given["graceful_shutdown_timeout"])


def _lease(command: str, cluster: "Cluster", given: dict[str, Any]) -> "Lease":
    from ansible_collections.watchbill.operator.plugins.module_utils.kube.client.connection import pod_namespace
    from watchbill.runtime.lease import Lease

    namespace = given["leader_election_namespace"] or pod_namespace()
    duration, deadline = given["leader_elect_lease_duration"], given["leader_elect_renew_deadline"]
    if not namespace:
        raise UserError("outside a pod, --leader-elect needs --leader-election-namespace")
    if not 0 < deadline < duration:
        raise UserError("--leader-elect-renew-deadline must be above 0 and below --leader-elect-lease-duration")
    name = given["leader_election_id"] or f"watchbill-{command}"
    if selector := given["watch_label_selector"].strip():
        name += f"-{hashlib.sha256(selector.encode()).hexdigest()[:8]}"
    return Lease(cluster, namespace, name, duration=duration, renew_deadline=deadline)
