import re
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import click

from watchbill.cli import output
from watchbill.cli.options import Command, cluster_options

if TYPE_CHECKING:
    from watchbill.install.choices import Choices


def _settings(_context: click.Context, _option: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    if not all(re.match(r"[A-Za-z_][A-Za-z0-9_]*=", each) for each in given):
        raise click.BadParameter("write NAME=VALUE, such as WATCHBILL_DEFAULT_SERVICE_ACCOUNT=deployer")
    return {name: value for name, _, value in (each.partition("=") for each in given)}


def _repeated(*names: str, metavar: str, help_text: str, **more: Any) -> Callable[[Command], Command]:
    return click.option(*names, multiple=True, metavar=metavar, help=f"{help_text} Can be repeated.", **more)


@click.command()
@cluster_options
@click.option("--image", help="The image that you built from the Dockerfile. Required for a first install.")
@click.option(
    "--namespace", "-n", default="watchbill-system", help="The operator's namespace. It is created if absent."
)
@click.option(
    "--runtime",
    type=click.Choice(["stock", "run"]),
    help="ansible-operator with the `watch` sidecar, which is the default, or `watchbill run`.",
)
@click.option("--single-namespace/--no-single-namespace", default=None, help="Serve only the operator's own namespace.")
@click.option("--replicas", type=click.IntRange(min=0), help="Pods for each shard, by default 1. One of them leads.")
@_repeated("--shard", metavar="NAME", help_text="Add a Deployment for the resources labelled watchbill.dev/shard=NAME.")
@_repeated("--remove-shard", metavar="NAME", help_text="Remove that Deployment.")
@_repeated("--disable", metavar="KIND", help_text="Do not serve this kind, or install its CRD.")
@_repeated("--enable", metavar="KIND", help_text="Serve a kind that was disabled.")
@click.option(
    "--template-group",
    type=click.Choice(["package-operator.run", "watchbill.dev"]),
    help="The API group of the two template kinds. Use watchbill.dev in a cluster that keeps package-operator.",
)
@_repeated("--set", "settings", metavar="NAME=VALUE", help_text="A setting.", callback=_settings)
@_repeated("--unset", metavar="NAME", help_text="Remove a setting.")
@click.option(
    "--monitoring/--no-monitoring", default=None, help="A ServiceMonitor and alert rules for the Prometheus Operator."
)
@click.option(
    "--admission-policy/--no-admission-policy",
    default=None,
    help="Refuse a resource whose author lacks the rights that it would run with. On by default.",
)
@click.option("--reset", is_flag=True, help="Start from the defaults, and keep no choice of the present install.")
@click.option("--crds-only", is_flag=True, help="Install the CustomResourceDefinitions and no operator.")
@click.option("--skip-crds", is_flag=True, help="Install the operator and no CustomResourceDefinitions.")
@click.option("--dry-run", is_flag=True, help="Only show what would change.")
@click.option("--print", "print_only", is_flag=True, help="Print the manifests of a first install. Reads no cluster.")
def install(
    kubeconfig: str | None,
    context: str | None,
    namespace: str,
    reset: bool,
    crds_only: bool,
    skip_crds: bool,
    dry_run: bool,
    print_only: bool,
    **options: Any,
) -> None:
    """Install or upgrade the CRDs and the operator.

    An upgrade keeps all that you do not tell it to change, and prints what changes.
    """
    import yaml

    from watchbill.install import choices, installed, installer, operator_manifests
    from watchbill.target import find_cluster

    if crds_only and skip_crds:
        raise click.UsageError("--crds-only and --skip-crds together leave nothing to install.")
    cluster = None if print_only else find_cluster(kubeconfig, context)
    earlier = installed.objects_in(cluster, namespace) if cluster else []
    present = choices.of_install(earlier, namespace)
    is_named = click.get_current_context().get_parameter_source("namespace") != click.core.ParameterSource.DEFAULT
    # An upgrade that forgets the namespace would start a second operator, with none of the first one's settings.
    if cluster and not (crds_only or earlier or is_named) and (others := ", ".join(installed.installs(cluster))):
        raise click.UsageError(
            f"Watchbill is installed in {others}: name that with --namespace to upgrade it, "
            f"or pass --namespace {namespace} to add another install."
        )
    if not (crds_only or present.image) and options["image"] is None:
        raise click.UsageError("Name the operator's image with --image. `make image IMAGE=NAME` builds one.")
    wanted = _changed(choices.Choices(present.image, namespace) if reset else present, **options)
    definitions = operator_manifests.crds(wanted)
    definitions = [] if skip_crds else definitions
    objects = [] if crds_only else operator_manifests.manifests(wanted)
    if cluster is None:
        click.echo(yaml.dump_all([*definitions, *objects], Dumper=yaml.CSafeDumper, explicit_start=True), nl=False)
        return
    earlier, lines = earlier if objects else [], 0
    for change in wanted.changes_from(present) if earlier else ():
        click.echo(output.one_line(change))
    with output.progress("Installing"):
        for line in installer.apply(cluster, definitions, objects, earlier, dry_run=dry_run):
            click.echo(line)
            lines += 1
    if not lines:
        click.echo("There is nothing to change")
    elif objects and not dry_run:
        click.echo(f"Follow it with: kubectl --namespace {namespace} rollout status deployment/watchbill")


def _changed(
    present: "Choices",
    shard: tuple[str, ...],
    remove_shard: tuple[str, ...],
    disable: tuple[str, ...],
    enable: tuple[str, ...],
    template_group: str | None,
    settings: dict[str, str],
    unset: tuple[str, ...],
    admission_policy: bool | None,
    **plain: Any,
) -> "Choices":
    from watchbill.install.choices import ADMISSION_POLICY, DISABLED_KINDS, TEMPLATE_GROUP

    disabled = present.listed(DISABLED_KINDS)
    for option, names, there, added in (
        ("--unset", unset, present.settings, settings),
        ("--remove-shard", remove_shard, present.shards, shard),
        ("--enable", enable, disabled, disable),
    ):
        for name in names:
            if name in added:
                raise click.UsageError(f"{option} {name} contradicts another option.")
            # Not an error, so that the same command can be run again.
            if name not in there:
                click.echo(
                    f"Warning: {option} {name} changes nothing. It takes: {', '.join(there) or 'none'}", err=True
                )
    # None removes a setting.
    changes: dict[str, str | None] = {**dict.fromkeys(unset), **settings}
    if disable or enable:
        kinds = [kind for kind in dict.fromkeys([*disabled, *disable]) if kind not in enable]
        changes[DISABLED_KINDS] = ",".join(kinds) or None
    if template_group:
        changes[TEMPLATE_GROUP] = template_group
    if admission_policy is not None:
        changes[ADMISSION_POLICY] = None if admission_policy else "false"
    return replace(
        present,
        **{name: value for name, value in plain.items() if value is not None},
        shards=tuple(name for name in dict.fromkeys([*present.shards, *shard]) if name not in remove_shard),
        shard_replicas=present.shard_replicas if plain["replicas"] is None else {},
        settings={name: value for name, value in {**present.settings, **changes}.items() if value is not None},
    )
