"""`watchbill import halyard`."""

from pathlib import Path

import click

from watchbill.cli import output as out
from watchbill.cli.options import dns_label


@click.command()
@click.argument("directory", metavar="[DIR]", required=False, type=click.Path(file_okay=False, path_type=Path))
@click.option("--deployment", help="Which of Halyard's deployments to import. By default its current one.")
@click.option("--name", default="spinnaker", callback=dns_label, help="The name of the SpinnakerService.")
@click.option("-n", "--namespace", callback=dns_label, help="By default the one that Halyard deployed to.")
@click.option("--bom", type=click.Path(dir_okay=False, path_type=Path), help="The BOM of a 1.x release.")
@click.option("--adopt/--no-adopt", default=True, help="Whether the resource takes over the running install.")
def halyard(
    directory: Path | None, deployment: str | None, name: str, namespace: str | None, bom: Path | None, adopt: bool
) -> None:
    """Print a SpinnakerService for a Halyard directory, by default ~/.hal.

    Credentials, and the files that the configuration names, are printed as Secrets, so keep the output private. What
    could not be carried over is listed on standard error. It needs no cluster, and changes nothing.
    """
    from watchbill.importing.halyard import convert
    from watchbill.importing.halyard_directory import read_deployment

    chosen = read_deployment(directory or Path.home() / ".hal", deployment)
    imported = convert(chosen, name, namespace, adopt=adopt, bom=bom)
    for manifest in imported.manifests:
        click.echo("---")
        out.data(manifest, "yaml")
    for note in imported.notes:
        click.echo(out.paint(f"note: {note}", "yellow"), err=True)
    summary = f"Imported the deployment {chosen.name}, with {out.counted(len(imported.notes), 'note')}."
    click.echo(f"{summary} Next, run `watchbill validate` and `watchbill diff` on the output.", err=True)
