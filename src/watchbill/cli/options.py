"""Options that several commands share."""

import re
from collections.abc import Callable
from functools import reduce
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

if TYPE_CHECKING:
    from watchbill.inspection.live import ResourceFinder

Command = TypeVar("Command", bound=Callable[..., Any])


def together(*options: Callable[[Any], Any]) -> Callable[[Command], Command]:
    """One decorator for several, which keep their order in the help."""
    return lambda command: reduce(lambda inner, option: option(inner), reversed(options), command)


class _Duration(click.ParamType[float]):
    name = "duration"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> float:
        from ansible_collections.watchbill.operator.plugins.module_utils.kube.formats.durations import parse_duration

        try:
            return value if isinstance(value, float) else parse_duration(value)
        except ValueError as error:
            self.fail(str(error), param, ctx)


DURATION = _Duration()


def dns_label(_ctx: click.Context, _param: click.Parameter, value: str | None) -> str | None:
    if value is not None and not re.fullmatch(r"[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?", value):
        raise click.BadParameter("use at most 63 lower-case letters, digits and hyphens.")
    return value


cluster_options = together(
    click.option(
        "--kubeconfig",
        type=click.Path(exists=True, dir_okay=False),
        help="By default WATCHBILL_KUBECONFIG, KUBECONFIG, ~/.kube/config, or the pod's service account.",
    ),
    click.option("--context", help="The kubeconfig's context to use."),
)
location_options = together(cluster_options, click.option("-n", "--namespace", help="By default the context's."))
all_namespaces = click.option("-A", "--all-namespaces", is_flag=True, help="In every namespace, and those with none.")
selection_options = together(
    location_options,
    all_namespaces,
    click.option("-l", "--selector", default="", help="Only those with these labels, as in team=shop."),
)
watches_option = click.option(
    "--watches-file",
    type=click.Path(path_type=Path),
    help="The watches.yaml of your own controllers, without which their kinds cannot be previewed.",
)
INPUT_PATH = click.Path(allow_dash=True, readable=False)
paths_argument = together(
    click.argument("paths", metavar="[PATH]...", nargs=-1, type=INPUT_PATH),
    # For those who are used to kubectl's -f.
    click.option("-f", "--filename", "filenames", type=INPUT_PATH, multiple=True, help="The same as a PATH."),
)


def output_option(*formats: str) -> Callable[[Command], Command]:
    """The first format is the default."""
    return click.option("-o", "--output", type=click.Choice(formats), default=formats[0])


def targets_argument(metavar: str, *, required: bool = True) -> Callable[[Command], Command]:
    return click.argument("words", metavar=metavar, nargs=-1, required=required, shell_complete=complete_target)


def finder_for(
    kubeconfig: str | None,
    context: str | None,
    namespace: str | None,
    all_namespaces: bool = False,
    watches_file: Path | None = None,
    *,
    finds_kinds: bool = True,
) -> "ResourceFinder":
    """A command passes these options on as they are, as `**location`."""
    from watchbill.inspection.live import ResourceFinder
    from watchbill.kinds import Kinds
    from watchbill.target import find_cluster

    kinds, cluster = Kinds(watches_file), find_cluster(kubeconfig, context)
    kinds.use_cluster(cluster)
    kinds.added += kinds.others_in(cluster) if finds_kinds else []
    return ResourceFinder(cluster, namespace, all_namespaces, kinds)


def complete_target(ctx: click.Context, _param: click.Parameter, typed: str) -> list[str]:
    """Completes kinds without a cluster, and names if the cluster answers."""
    from watchbill import kinds

    word, slash, _ = typed.partition("/")
    earlier = [each for each in ctx.params.get("words") or ctx.args if "/" not in each]
    if not (slash or earlier):
        return sorted({name for kind in kinds.usual() for name in kind.spellings if name.startswith(typed.lower())})
    try:
        finder = finder_for(ctx.params.get("kubeconfig"), ctx.params.get("context"), ctx.params.get("namespace"))
        names = [obj["metadata"]["name"] for obj in finder.select([word if slash else earlier[0]])]
    except Exception:
        return []
    return [each for each in (f"{word}/{name}" if slash else name for name in names) if each.startswith(typed)]
