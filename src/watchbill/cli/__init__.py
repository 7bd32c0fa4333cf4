"""The command line. Commands import what they need when they run, so that `--help` answers at once."""

import sys

import click

from watchbill.cli.install import install
from watchbill.cli.run import run, stock, watch
from watchbill.cli.sandbox import sandbox
from watchbill.cli.uninstall import uninstall
from watchbill.errors import UserError


@click.group(context_settings={"help_option_names": ["-h", "--help"], "show_default": True, "max_content_width": 110})
@click.version_option(package_name="watchbill")
def watchbill() -> None:
    """A Kubernetes operator for ObjectTemplates, Bundles, Pingdom checks and Spinnaker installs."""


for command in (install, run, sandbox, stock, uninstall, watch):
    watchbill.add_command(command)


def main() -> None:
    try:
        watchbill()
    except Exception as error:
        from ansible_collections.watchbill.operator.plugins.module_utils.kube.errors import ReconcileError

        if not isinstance(error, UserError | ReconcileError):
            raise
        click.echo(f"Error: {error}", err=True)
        sys.exit(2)
