"""`watchbill import`: commands that print resources for things that already exist."""

import click

from watchbill.cli.import_checks import checks
from watchbill.cli.import_halyard import halyard


@click.group("import")
def import_() -> None:
    """Print resources for an existing Halyard install or Pingdom account."""


import_.add_command(checks)
import_.add_command(halyard)
