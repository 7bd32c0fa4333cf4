"""`watchbill import`: commands that print resources for things that already exist."""

import click

from watchbill.cli.import_checks import checks
from watchbill.cli.import_halyard import halyard
from watchbill.cli.import_manifests import manifests


@click.group("import")
def import_() -> None:
    """Print resources for any manifests, a Halyard install or a Pingdom account."""


import_.add_command(checks)
import_.add_command(halyard)
import_.add_command(manifests)
