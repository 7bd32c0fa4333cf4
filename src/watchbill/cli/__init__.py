"""The command line. Commands import what they need when they run, so that `--help` answers at once."""

import io
import sys
import traceback
from typing import Any

import click

from watchbill.cli.completion import completion
from watchbill.cli.controls import label, observe, reconcile, resume, suspend
from watchbill.cli.diff import diff
from watchbill.cli.files import render, schemas, validate
from watchbill.cli.importing import import_
from watchbill.cli.init import init
from watchbill.cli.inspection import check, events, get, graph, trace, tree
from watchbill.cli.install import install
from watchbill.cli.pause import pause
from watchbill.cli.run import run, stock, watch
from watchbill.cli.sandbox import sandbox
from watchbill.cli.uninstall import uninstall
from watchbill.errors import UserError

_SECTIONS = {
    "Before you apply": (validate, render, diff, import_, init),
    "Inspect resources": (get, tree, graph, trace, events, check),
    "Reconcile and suspend": (reconcile, suspend, resume, observe, label, pause),
    "Install and run the operator": (install, uninstall, run, stock, watch),
    "Other": (sandbox, schemas, completion),
}
_LEADING_OPTIONS = ("-n", "--namespace", "--context", "--kubeconfig")


class _Commands(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """As with kubectl, the namespace and cluster options may come before the command."""
        taken = 0
        while taken < len(args) and args[taken].partition("=")[0] in _LEADING_OPTIONS:
            taken += 1 if "=" in args[taken] else 2
        return super().parse_args(ctx, [*args[taken : taken + 1], *args[:taken], *args[taken + 1 :]])

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:
            # Click would exit with 1, which from `diff` means "changes".
            raise SystemExit(130) from None
        except (click.ClickException, click.Abort, click.exceptions.Exit, BrokenPipeError):
            raise
        except Exception as error:
            raise SystemExit(_report(error)) from None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for heading, commands in _SECTIONS.items():
            with formatter.section(heading):
                formatter.write_dl([(f"{each.name:10}", each.get_short_help_str(95)) for each in commands])


def _report(error: Exception) -> int:
    """Prints the error and returns the exit status. Only a bug in Watchbill gets a traceback."""
    from ansible_collections.watchbill.operator.plugins.module_utils.kube.errors import ReconcileError

    if isinstance(error, UserError | ReconcileError):
        click.echo(f"Error: {error}", err=True)
        return 2
    traceback.print_exception(error)
    return 3


@click.group(
    cls=_Commands,
    commands=[command for section in _SECTIONS.values() for command in section],
    context_settings={"help_option_names": ["-h", "--help"], "show_default": True, "max_content_width": 110},
)
@click.version_option(package_name="watchbill")
def watchbill() -> None:
    """A Kubernetes operator for ObjectTemplates, Bundles, Pingdom checks and Spinnaker installs."""


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # The locale's encoding may be unable to represent a path or a value.
        sys.stdout.reconfigure(errors="backslashreplace")
    watchbill()
