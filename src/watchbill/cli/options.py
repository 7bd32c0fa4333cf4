"""Options that several commands share."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

Command = TypeVar("Command", bound=Callable[..., Any])


def cluster_options(command: Command) -> Command:
    kubeconfig = click.option(
        "--kubeconfig",
        type=click.Path(exists=True, dir_okay=False),
        help="By default WATCHBILL_KUBECONFIG, KUBECONFIG, ~/.kube/config, or the pod's service account.",
    )
    context = click.option("--context", help="The kubeconfig's context to use.")
    return kubeconfig(context(command))


class _Duration(click.ParamType[float]):
    name = "duration"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> float:
        from ansible_collections.watchbill.operator.plugins.module_utils.kube.durations import parse_duration

        try:
            return value if isinstance(value, float) else parse_duration(value)
        except ValueError as error:
            self.fail(str(error), param, ctx)


DURATION = _Duration()
