import re

import click

from watchbill.cli import output
from watchbill.cli.options import cluster_options


def _settings(_context: click.Context, _option: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    if not all(re.match(r"[A-Za-z_][A-Za-z0-9_]*=", each) for each in given):
        raise click.BadParameter("write NAME=VALUE, such as WATCHBILL_DEFAULT_SERVICE_ACCOUNT=deployer")
    return {name: value for name, _, value in (each.partition("=") for each in given)}


@click.command()
@cluster_options
@click.option("--image", help="The image that you built from the Dockerfile. Required, except with --crds-only.")
@click.option(
    "--namespace", "-n", default="watchbill-system", help="The operator's namespace. It is created if absent."
)
@click.option(
    "--runtime",
    type=click.Choice(["stock", "run"]),
    default="stock",
    help="ansible-operator with the `watch` sidecar, or `watchbill run`.",
)
@click.option("--single-namespace", is_flag=True, help="Serve only the operator's own namespace.")
@click.option("--replicas", type=click.IntRange(min=0), default=1, help="Pods for each shard. One of them leads.")
@click.option(
    "--shard",
    "shards",
    multiple=True,
    metavar="NAME",
    help="Add a Deployment for the resources labelled watchbill.dev/shard=NAME. Can be repeated.",
)
@click.option(
    "--disable", multiple=True, metavar="KIND", help="Do not serve this kind, or install its CRD. Can be repeated."
)
@click.option(
    "--template-group",
    type=click.Choice(["package-operator.run", "watchbill.dev"]),
    help="The API group of the two template kinds. Use watchbill.dev in a cluster that keeps package-operator.",
)
@click.option(
    "--set", "settings", multiple=True, metavar="NAME=VALUE", callback=_settings, help="A setting. Can be repeated."
)
@click.option("--monitoring", is_flag=True, help="Add a ServiceMonitor and alert rules for the Prometheus Operator.")
@click.option("--crds-only", is_flag=True, help="Install the CustomResourceDefinitions and no operator.")
@click.option("--skip-crds", is_flag=True, help="Install the operator and no CustomResourceDefinitions.")
@click.option("--print", "print_only", is_flag=True, help="Print the manifests, and touch no cluster.")
def install(
    kubeconfig: str | None,
    context: str | None,
    image: str | None,
    namespace: str,
    runtime: str,
    single_namespace: bool,
    replicas: int,
    shards: tuple[str, ...],
    disable: tuple[str, ...],
    template_group: str | None,
    settings: dict[str, str],
    monitoring: bool,
    crds_only: bool,
    skip_crds: bool,
    print_only: bool,
) -> None:
    """Install or upgrade the CRDs and the operator.

    The options describe the whole install, so give all of them each time.
    """
    import yaml

    from watchbill.install import installer, operator_manifests
    from watchbill.target import find_cluster

    if crds_only and skip_crds:
        raise click.UsageError("--crds-only and --skip-crds together leave nothing to install.")
    if not crds_only and image is None:
        raise click.UsageError("Name the operator's image with --image. `make image IMAGE=NAME` builds one.")
    chosen = {installer.DISABLED_KINDS: ",".join(disable), installer.TEMPLATE_GROUP: template_group}
    settings |= {name: value for name, value in chosen.items() if value}
    definitions = installer.crds(settings)
    definitions = [] if skip_crds else definitions
    objects = []
    if not crds_only:
        objects = operator_manifests.manifests(
            operator_manifests.Choices(
                image or "", namespace, runtime, single_namespace, replicas, shards, monitoring, settings
            )
        )
    if print_only:
        click.echo(yaml.dump_all([*definitions, *objects], Dumper=yaml.CSafeDumper, explicit_start=True), nl=False)
        return
    with output.progress("Installing"):
        for line in installer.apply(find_cluster(kubeconfig, context), definitions, objects, namespace):
            click.echo(line)
    if objects:
        click.echo(f"Follow it with: kubectl --namespace {namespace} rollout status deployment/watchbill")
