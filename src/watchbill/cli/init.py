from pathlib import Path

import click


@click.command()
@click.argument("api_version", metavar="GROUP/VERSION")
@click.argument("kind")
@click.option("--plural", help="The kind's plural, where adding s, es or ies does not give it.")
@click.option("--sample", help="The name of the sample resource. By default the kind, with -sample.")
def init(api_version: str, kind: str, plural: str | None, sample: str | None) -> None:
    """Write an operator of your own into this folder, or add a kind to it.

    For example: watchbill init example.com/v1 WebApp. No file is overwritten.
    """
    from watchbill.scaffold import writing

    added = writing.contents(Path(), writing.names_for(api_version, kind, plural, sample))
    writing.write(Path(), added)
    click.echo("\n".join(map(str, sorted(added))))
    click.echo("See what it makes with: watchbill render --watches-file watches.yaml config/samples", err=True)
