import click

from watchbill.cli.options import cluster_options


@click.command()
@cluster_options
@click.option("--crds-only", is_flag=True, required=True, help="Install the CustomResourceDefinitions and no operator.")
def install(kubeconfig: str | None, context: str | None, crds_only: bool) -> None:
    """Install Watchbill's CRDs into a cluster."""
    from watchbill import install as manifests
    from watchbill.target import find_cluster

    for ref in manifests.apply_crds(find_cluster(kubeconfig, context), manifests.crds()):
        click.echo(f"{ref} applied")
