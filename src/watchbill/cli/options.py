"""Options that several commands share."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

if TYPE_CHECKING:
    from watchbill.inspection.live import ResourceFinder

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


def namespace_option(command: Command) -> Command:
    return click.option("-n", "--namespace", help="By default the context's.")(command)


def watches_option(command: Command) -> Command:
    help_text = "The watches.yaml of your own controllers, whose kinds are then known as well as Watchbill's."
    return click.option("--watches-file", type=click.Path(path_type=Path), help=help_text)(command)


def location_options(command: Command) -> Command:
    return cluster_options(namespace_option(command))


def selection_options(command: Command) -> Command:
    everywhere = click.option("-A", "--all-namespaces", is_flag=True, help="In every namespace, and those with none.")
    selector = click.option("-l", "--selector", default="", help="Only those with these labels, as in team=shop.")
    return location_options(everywhere(selector(command)))


def output_option(*formats: str) -> Callable[[Command], Command]:
    """The first format is the default."""
    return click.option("-o", "--output", type=click.Choice(formats), default=formats[0])


def paths_argument(command: Command) -> Command:
    """Gives `paths`, and `filenames` for those who are used to kubectl's -f."""
    path = click.Path(allow_dash=True, readable=False)
    filenames = click.option("-f", "--filename", "filenames", type=path, multiple=True, help="The same as a PATH.")
    return click.argument("paths", metavar="[PATH]...", nargs=-1, type=path)(filenames(command))


def targets_argument(metavar: str, *, required: bool = True) -> Callable[[Command], Command]:
    return click.argument("words", metavar=metavar, nargs=-1, required=required, shell_complete=complete_target)


def finder_for(
    kubeconfig: str | None,
    context: str | None,
    namespace: str | None,
    all_namespaces: bool = False,
    watches_file: Path | None = None,
) -> "ResourceFinder":
    """A command passes these options on as they are, as `**location`."""
    from watchbill.inspection.live import ResourceFinder
    from watchbill.kinds import Kinds
    from watchbill.target import find_cluster

    kinds, cluster = Kinds(watches_file), find_cluster(kubeconfig, context)
    kinds.use_cluster(cluster)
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
