import shlex
from pathlib import Path
from typing import TYPE_CHECKING

import click

from watchbill.cli import output

if TYPE_CHECKING:
    from watchbill.sandbox.control import NodeKind, Sandbox

_directory = click.option(
    "--dir",
    "directory",
    type=click.Path(file_okay=False, path_type=Path),
    envvar="WATCHBILL_SANDBOX",
    help="Where it keeps its files. By default WATCHBILL_SANDBOX, else ~/.cache/watchbill/sandbox.",
)


@click.group()
def sandbox() -> None:
    """A real control plane on loopback, to try things on.

    It has etcd, kube-apiserver and kube-controller-manager, with Watchbill's CRDs. By default its node is simulated
    and runs no containers. Your own kubeconfig is neither read nor changed. Use it with: eval "$(watchbill sandbox up)"
    """


@sandbox.command()
@_directory
@click.option(
    "--node",
    type=click.Choice(["simulated", "real"]),
    help="simulated, the default, only reports pods as running. real runs containers, and needs root on Linux.",
)
def up(directory: Path | None, node: "NodeKind | None") -> None:
    """Start it in the background, and print the variables that point at it."""
    box = _at(directory)
    if not box.details():
        click.echo("Starting the sandbox", err=True)
    box.up(node=node, waiting=output.progress)
    _describe(box)


@sandbox.command()
@_directory
@click.argument(
    "archives",
    metavar="ARCHIVE...",
    nargs=-1,
    required=True,
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
)
def load(directory: Path | None, archives: tuple[Path, ...]) -> None:
    """Load images into the real node, from archives such as `docker save` writes.

    The node can pull no image. Use a tag other than latest, which the kubelet would try to pull.
    """
    box = _at(directory)
    for archive in archives:
        with output.progress(f"Loading {archive}"):
            names = box.load_image(archive)
        for name in names:
            click.echo(f"Loaded {name}")


@sandbox.command()
@_directory
def down(directory: Path | None) -> None:
    """Stop it, and delete all of its data."""
    with output.progress("Stopping the sandbox"):
        removed = _at(directory).down()
    click.echo("The sandbox has been removed" if removed else "There is no sandbox", err=True)


@sandbox.command()
@_directory
def status(directory: Path | None) -> None:
    """Say whether it is up. Exits with 1 if it is not."""
    box = _at(directory)
    if not box.details():
        click.echo("The sandbox is not running. Start it with: watchbill sandbox up", err=True)
        raise SystemExit(1)
    _describe(box)


def _at(directory: Path | None) -> "Sandbox":
    from watchbill.sandbox.control import Sandbox

    return Sandbox.at(directory)


def _describe(box: "Sandbox") -> None:
    server = (box.details() or {}).get("server")
    click.echo(
        f"The sandbox is up at {server}. Its node is {box.node}, and Pingdom is a stand-in.",
        err=True,
    )
    for name, value in box.environment().items():
        click.echo(f"export {name}={shlex.quote(value)}")
    click.echo(f'export PATH={shlex.quote(str(box.kubectl.parent))}:"$PATH"')
