"""The commands that host the operator."""

import os
from pathlib import Path
from typing import Any

import click

from watchbill.cli import host_options
from watchbill.cli.options import DURATION

# A worker can take 100 MiB, and a pod sees all of its node's processors.
_DEFAULT_WORKERS = min(4, os.cpu_count() or 1)
_WAKERS = 2

_executor = click.option(
    "--executor",
    type=click.Choice(["warm", "engine", "runner"]),
    default="warm",
    envvar="WATCHBILL_EXECUTOR",
    help="warm compiles each role that it can, and keeps Ansible's engine running for the others. "
    "engine compiles none. runner starts a new ansible-playbook for each run.",
)


@click.command()
@host_options.host_options(metrics_port=8443, health_port=6789)
@_executor
@click.option(
    "--max-concurrent-reconciles",
    type=click.IntRange(min=1),
    default=_DEFAULT_WORKERS,
    help="The most runs at once, over all kinds. One spare worker is added for a namespace that has no run.",
)
@click.option(
    "--worker-memory",
    type=click.IntRange(min=1),
    default=512,
    metavar="MIB",
    help="A warm worker that has grown past this is replaced after its run. At twice this, the run is stopped.",
)
@click.option(
    "--reconcile-period",
    type=DURATION,
    default="10h",
    help="How often to check a resource whose entry sets no period. Only a changed one is reconciled. 0s for never.",
)
@click.option("--run-timeout", type=DURATION, default="5m", help="A run that takes longer is stopped and retried.")
def run(
    executor: str,
    max_concurrent_reconciles: int,
    worker_memory: int,
    reconcile_period: float,
    run_timeout: float,
    **shared: Any,
) -> None:
    """Run the operator.

    WATCH_NAMESPACE confines it to some namespaces, separated by commas. An address with no host means loopback,
    except in a pod.
    """
    from watchbill.runtime.operator import Operator, Settings

    settings = Settings(executor, max_concurrent_reconciles, worker_memory * 2**20, reconcile_period, run_timeout)
    Operator(host_options.set_up("run", shared), settings).run()


@click.command()
@host_options.host_options(metrics_port=8444, health_port=6790)
def watch(**shared: Any) -> None:
    """Wake resources for ansible-operator, as its sidecar.

    It watches what each resource last read, and keeps its timers. It runs no role.
    """
    from watchbill.runtime import fingerprint
    from watchbill.runtime.cache.waker import Waker
    from watchbill.runtime.host import Host

    setup = host_options.set_up("watch", shared)
    host = Host(
        setup,
        workers=_WAKERS,
        period=0,
        fingerprint=lambda watch: fingerprint.of_shard(watch.selector),
        notices_moves=True,
    )
    waker = Waker(setup.cluster, host.tracker, host.queue)
    host.serve(waker.reconcile, stuck_after=600)


@click.command(context_settings={"ignore_unknown_options": True})
@host_options.watches_file
@host_options.label_selector
@_executor
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
def stock(watches_file: Path | None, watch_label_selector: str, executor: str, arguments: tuple[str, ...]) -> None:
    """Start operator-sdk's ansible-operator on the kinds that are turned on and served.

    It would exit if a kind had no CRD, so one that is installed later needs a restart. ARGUMENTS go to
    `ansible-operator run`. Its log is JSON lines, unless they include --ansible-log-events.
    """
    from watchbill.runtime import logs
    from watchbill.runtime.stock import become_ansible_operator

    logs.configure("info", None)
    become_ansible_operator(watches_file, watch_label_selector, executor, arguments)
