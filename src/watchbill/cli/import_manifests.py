"""`watchbill import manifests`."""

import sys

import click

from watchbill import garbage
from watchbill.cli import output as out
from watchbill.cli.options import dns_label, paths_argument


@click.command()
@paths_argument
@click.option("--name", required=True, callback=dns_label, help="The name of the Bundle or ClusterBundle.")
@click.option("-n", "--namespace", callback=dns_label, help="For objects that name none.")
@click.option("--adopt", is_flag=True, help="Take over the objects that kubectl or Helm has made.")
@click.option("--service-account", is_flag=True, help="Also print an account with the rights that the objects need.")
@click.option("--account-namespace", default="kube-system", callback=dns_label, help="For a ClusterBundle's account.")
@click.option("--cluster-scoped", is_flag=True, help="Print a ClusterBundle even if a Bundle would do.")
def manifests(
    paths: tuple[str, ...],
    filenames: tuple[str, ...],
    name: str,
    namespace: str | None,
    adopt: bool,
    service_account: bool,
    account_namespace: str,
    cluster_scoped: bool,
) -> None:
    """Print a Bundle, or a ClusterBundle if one is needed, for any manifests.

    A PATH is a file, a folder, a kustomization, or - for standard input, such as the output of `helm template`. Apply
    the result with `kubectl apply --server-side`. It needs no cluster, and changes nothing.
    """
    from ansible_collections.watchbill.operator.plugins.module_utils.converge import files
    from watchbill.importing.manifests.bundles import Choices, convert

    if not (given := [*paths, *filenames]):
        raise click.UsageError("Name a file or a folder, or - for standard input.")
    with garbage.collection_paused():
        documents = files.read(path for path in given if path != "-")
        documents += files.parse(sys.stdin.buffer.read(), "<stdin>") if "-" in given else []
        choices = Choices(name, namespace, cluster_scoped, adopt, service_account, account_namespace)
        imported = convert(documents, choices)
    for manifest in imported.manifests:
        click.echo(b"---")
        out.data(manifest, "yaml")
    for note in dict.fromkeys(imported.notes):
        click.echo(out.paint(f"note: {note}", "yellow"), err=True)
    made = f"{imported.manifests[-1]['kind']} {name}"
    click.echo(f"Imported {out.counted(imported.objects, 'object')} as the {made}.", err=True)
