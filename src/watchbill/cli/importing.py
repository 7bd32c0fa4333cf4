"""`watchbill import`: commands that print resources for things that already exist."""

import click


@click.group("import")
def import_() -> None:
    """Print resources for an existing Halyard install or Pingdom account."""
