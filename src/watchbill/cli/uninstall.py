import click

from watchbill.cli import output
from watchbill.cli.options import cluster_options


@click.command()
@cluster_options
@click.option("--namespace", "-n", default="watchbill-system", help="The operator's namespace.")
@click.option(
    "--crds",
    is_flag=True,
    help="Remove the CRDs and so every resource too, after releasing all that the resources own. It asks first.",
)
@click.option("--yes", "-y", is_flag=True, help="Do not ask.")
@click.option("--dry-run", is_flag=True, help="Only show what would be done.")
def uninstall(
    kubeconfig: str | None, context: str | None, namespace: str, crds: bool, yes: bool, dry_run: bool
) -> None:
    """Remove the operator. No workload and no Pingdom check is deleted.

    Resources stay, for another controller or a reinstall, and lose Watchbill's finalizers and conditions.
    Stop any `watchbill run` outside the cluster first: it would add the finalizers again.
    """
    from watchbill.install.uninstaller import Uninstaller
    from watchbill.target import find_cluster

    warned: set[str] = set()

    def warn(message: str) -> None:
        if message not in warned:
            warned.add(message)
            click.echo(f"Warning: {message}", err=True)

    cluster = find_cluster(kubeconfig, context)
    uninstaller = Uninstaller(cluster, namespace, with_crds=crds, warn=warn)
    # Planning makes the same reads as the steps, so a missing permission is found before anything has changed.
    planned = list(uninstaller.steps())
    if not planned:
        click.echo("There is nothing to remove")
        return
    if dry_run or crds:
        click.echo(f"In the cluster at {cluster.transport.connection.configuration.host}, this will:")
        click.echo("".join(f"  {step.verb} {step.target}\n" for step in planned), nl=False)
    if dry_run:
        return
    if crds and not yes:
        click.confirm("The resources' specs will be lost. Continue?", abort=True)
    with output.progress("Uninstalling") as describe:
        for step in uninstaller.steps():
            describe(f"Waiting to {step.verb} {step.target}")
            step.take()
            click.echo(f"Done: {step.verb} {step.target}")
    click.echo("Watchbill has been removed. Workloads, Pingdom checks and namespaces are as they were.")
