import signal
import sys

import click
from rich.console import Console
from rich.text import Text

from ansible_collections.watchbill.operator.plugins.module_utils.kube.errors import ReconcileError
from tools.demo import clusters, operator, tours
from tools.demo.guide import Guide
from watchbill.errors import UserError

_IN_A_SANDBOX = """\
  source .venv/bin/activate
  eval "$(watchbill sandbox up)"
  watchbill run &
  kubectl apply -f examples/template-secret-from-sources.yaml
  kubectl get watchbill
  kill %1; watchbill sandbox down"""
_IN_A_CONTEXT = """\
  source .venv/bin/activate
  watchbill install --crds-only --context {context}
  watchbill run --context {context} &
  kubectl --context {context} apply -f examples/template-secret-from-sources.yaml
  kubectl --context {context} get watchbill"""

console = Console(highlight=False, markup=False, emoji=False, width=None if sys.stdout.isatty() else 120)


@click.command()
@click.option("--context", help="Use this context's cluster in place of a sandbox.")
@click.option("--only", multiple=True, help="Give only the tour of this kind.")
def main(context: str | None, only: tuple[str, ...]) -> None:
    """Shows each controller at work, then cleans up."""
    for number in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.default_int_handler)
    chosen = [tour for tour in tours.find() if not only or set(only) & set(tour.kinds)]
    _heading("Watchbill")
    try:
        with clusters.borrowed(context, console.print) if context else clusters.sandbox(console.print) as demo:
            _run_tours(chosen, demo)
    except (UserError, ReconcileError) as error:
        console.print(Text.assemble("\n", ("The demo failed: ", "bold red"), str(error)))
        sys.exit(1)
    console.print("The demo has cleaned up after itself.")
    _heading("Keep playing")
    console.print(_IN_A_CONTEXT.format(context=context) if context else _IN_A_SANDBOX, style="cyan")


def _run_tours(chosen: list[tours.Tour], demo: clusters.DemoCluster) -> None:
    if all(_reason_to_skip(tour, demo) for tour in chosen):
        raise UserError("; ".join(["no tour can be given", *(_reason_to_skip(tour, demo) for tour in chosen)]))
    console.print("Starting the operator: watchbill run")
    with operator.running(demo) as check_operator:
        try:
            for tour in chosen:
                _heading(tour.title)
                if reason := _reason_to_skip(tour, demo):
                    console.print(f"Left out, since {reason}.")
                else:
                    tour.walk(Guide(demo, console, check_operator))
        finally:
            _heading("Cleaning up")
            demo.clear()


def _reason_to_skip(tour: tours.Tour, demo: clusters.DemoCluster) -> str:
    reasons = [demo.left_alone.get(kind, "") for kind in tour.kinds]
    return next(filter(None, [*reasons, "" if demo.sandboxed else tour.needs_sandbox]), "")


def _heading(title: str) -> None:
    console.print()
    console.rule(Text(title, "bold"), align="left", style="blue")


main()
