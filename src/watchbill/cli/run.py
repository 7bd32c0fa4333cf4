import os
from pathlib import Path

import click

from watchbill.cli.options import DURATION, cluster_options

# Each worker takes about 100 MiB, and a pod sees all of its node's processors.
_DEFAULT_WORKERS = min(4, os.cpu_count() or 1)


@click.command()
@cluster_options
@click.option(
    "--watches-file", type=click.Path(path_type=Path), help="Maps kinds to roles. By default the packaged one."
)
@click.option(
    "--executor",
    type=click.Choice(["warm", "runner"]),
    default="warm",
    help="Long-lived Ansible workers, or a new ansible-playbook for each run.",
)
@click.option(
    "--max-concurrent-reconciles",
    type=click.IntRange(min=1),
    default=_DEFAULT_WORKERS,
    help="The most runs at once, over all kinds.",
)
@click.option(
    "--worker-memory",
    type=click.IntRange(min=1),
    default=512,
    metavar="MIB",
    help="A warm worker that has grown past this is replaced after its run.",
)
@click.option(
    "--reconcile-period",
    type=DURATION,
    default="10h",
    help="How often to look at a resource whose entry sets no period. A settled one is not run. 0s for never.",
)
@click.option("--run-timeout", type=DURATION, default="5m", help="A run that takes longer is stopped and retried.")
@click.option("--graceful-shutdown-timeout", type=DURATION, default="30s", help="How long runs may take to finish.")
@click.option("--metrics-bind-address", default=":8443", help="Serves /metrics over HTTP. 0 turns it off.")
@click.option("--health-probe-bind-address", default=":6789", help="Serves /healthz and /readyz. 0 turns it off.")
@click.option("--log-level", type=click.Choice(["debug", "info", "warning", "error"]), default="info")
@click.option("--log-format", type=click.Choice(["text", "json"]), help="By default text on a terminal, else JSON.")
def run(
    kubeconfig: str | None,
    context: str | None,
    watches_file: Path | None,
    executor: str,
    max_concurrent_reconciles: int,
    worker_memory: int,
    reconcile_period: float,
    run_timeout: float,
    graceful_shutdown_timeout: float,
    metrics_bind_address: str,
    health_probe_bind_address: str,
    log_level: str,
    log_format: str | None,
) -> None:
    """Run the operator.

    WATCH_NAMESPACE confines it to some namespaces, separated by commas. An address with no host means loopback,
    except in a pod.
    """
    from ansible_collections.watchbill.operator.plugins.module_utils.kube.connection import in_pod
    from watchbill import collection
    from watchbill.runtime import logs, watches
    from watchbill.runtime.listeners import parse_address
    from watchbill.runtime.operator import Operator, Settings
    from watchbill.target import find_cluster

    logs.configure(log_level, log_format)
    settings = Settings(
        executor=executor,
        workers=max_concurrent_reconciles,
        worker_memory=worker_memory * 2**20,
        period=reconcile_period,
        run_timeout=run_timeout,
        shutdown_timeout=graceful_shutdown_timeout,
        metrics_address=parse_address(metrics_bind_address, in_pod=in_pod()),
        health_address=parse_address(health_probe_bind_address, in_pod=in_pod()),
    )
    watched = watches.load(watches_file or collection.watches_file())
    Operator(find_cluster(kubeconfig, context), watched, settings).run()
