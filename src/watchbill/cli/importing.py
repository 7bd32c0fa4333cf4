"""`watchbill import`: commands that print resources for things that already exist."""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from watchbill import garbage
from watchbill.cli import output as out
from watchbill.cli.options import DURATION, dns_label, paths_argument
from watchbill.errors import UserError

if TYPE_CHECKING:
    from watchbill.importing.checks import Candidate, Importer
    from watchbill.importing.checks_manifests import Destination

# Without a terminal, progress is a line after this many checks.
_CHECKS_PER_LINE = 100


@click.group("import")
def import_() -> None:
    """Print resources for any manifests, a Halyard install or a Pingdom account."""


@import_.command()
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
    _show(imported.manifests, dict.fromkeys(imported.notes))
    made = f"{imported.manifests[-1]['kind']} {name}"
    click.echo(f"Imported {out.counted(imported.objects, 'object')} as the {made}.", err=True)


@import_.command()
@click.argument("directory", metavar="[DIR]", required=False, type=click.Path(file_okay=False, path_type=Path))
@click.option("--deployment", help="Which of Halyard's deployments to import. By default its current one.")
@click.option("--name", default="spinnaker", callback=dns_label, help="The name of the SpinnakerService.")
@click.option("-n", "--namespace", callback=dns_label, help="By default the one that Halyard deployed to.")
@click.option("--bom", type=click.Path(dir_okay=False, path_type=Path), help="The BOM of a 1.x release.")
@click.option("--adopt/--no-adopt", default=True, help="Whether the resource takes over the running install.")
def halyard(
    directory: Path | None, deployment: str | None, name: str, namespace: str | None, bom: Path | None, adopt: bool
) -> None:
    """Print a SpinnakerService for a Halyard directory, by default ~/.hal.

    Credentials, and the files that the configuration names, are printed as Secrets, so keep the output private. What
    could not be carried over is listed on standard error. It needs no cluster, and changes nothing.
    """
    from watchbill.importing.halyard import convert
    from watchbill.importing.halyard_directory import read_deployment

    chosen = read_deployment(directory or Path.home() / ".hal", deployment)
    imported = convert(chosen, name, namespace, adopt=adopt, bom=bom)
    _show(imported.manifests, imported.notes)
    summary = f"Imported the deployment {chosen.name}, with {out.counted(len(imported.notes), 'note')}."
    click.echo(f"{summary} Next, run `watchbill validate` and `watchbill diff` on the output.", err=True)


def _show(objects: Iterable[dict[str, Any]], notes: Iterable[str]) -> None:
    for manifest in objects:
        click.echo(b"---")
        out.data(manifest, "yaml")
    for note in notes:
        click.echo(out.paint(f"note: {note}", "yellow"), err=True)


@import_.command()
@click.option("--tag", "tags", metavar="TAG", multiple=True, help="Only checks with this tag. May be repeated.")
@click.option("-n", "--namespace", help="The namespace to write into each manifest. By default there is none.")
@click.option("--token-secret", metavar="NAME", help="Give each resource a tokenSecretRef to this Secret.")
@click.option("--token-key", metavar="KEY", default="token", help="The token's key in that Secret.")
@click.option("--max-wait", type=DURATION, default="1h", help="The longest wait for Pingdom's rate limit to be reset.")
def checks(
    tags: tuple[str, ...], namespace: str | None, token_secret: str | None, token_key: str, max_wait: float
) -> None:
    """Print a Checks resource for each check of a Pingdom account.

    Applying the output changes nothing in Pingdom but each check's owner tag. Checks that have one already are
    skipped. The output holds the checks' passwords, in Secrets.

    The token is PINGDOM_API_TOKEN, or in the file that PINGDOM_API_TOKEN_FILE names, and needs only read access.
    Exits with 1 if a check cannot be imported.
    """
    from ansible_collections.watchbill.operator.plugins.module_utils.pingdom.api import access
    from ansible_collections.watchbill.operator.plugins.module_utils.pingdom.api.client import Client
    from watchbill.importing.checks import Importer
    from watchbill.importing.checks_manifests import Destination

    if not (token := access.own_token()):
        raise UserError("set PINGDOM_API_TOKEN or PINGDOM_API_TOKEN_FILE to an API 3.1 token of the account")
    client = Client(access.own_root(), access.checked_token(token, "PINGDOM_API_TOKEN"), access.DEFAULT_TIMEOUT)
    importer = Importer(client, max_wait, _note)
    with out.progress("Listing the account's checks"):
        found = importer.candidates([tag.strip() for given in tags for tag in given.split(",")])
    unmanaged = [candidate for candidate in found if not candidate.is_managed]
    _note(f"Found {out.counted(len(found), 'check')}, of which {len(found) - len(unmanaged)} already managed")
    destination = Destination(namespace, (token_secret, token_key) if token_secret else None)
    imported, secrets = _print(importer, unmanaged, destination)
    _note(f"Imported {imported} of {out.counted(len(unmanaged), 'check')}")
    if secrets:
        _note(f"The output has {out.counted(secrets, 'Secret')} in clear text: do not commit it as it is")
    if imported and not token_secret:
        _note("To adopt them, the operator needs WATCHBILL_PINGDOM_ALLOW_ADOPTION=true. Or use --token-secret")
    raise SystemExit(int(imported < len(unmanaged)))


def _print(importer: "Importer", candidates: list["Candidate"], destination: "Destination") -> tuple[int, int]:
    """Prints each resource as soon as it is known. Returns how many resources and Secrets there were."""
    from ansible_collections.watchbill.operator.plugins.module_utils.kube.formats.yaml_dialect import dump
    from watchbill.importing.checks_manifests import NotImportable

    imported = secrets = 0
    with out.progress("Reading checks", total=len(candidates)) as update:
        for done, candidate in enumerate(candidates):
            update(f"Reading check {done + 1} of {len(candidates)}", completed=done)
            if done and not done % _CHECKS_PER_LINE and not sys.stderr.isatty():
                _note(f"Read {done} of {len(candidates)} checks")
            try:
                manifests = importer.manifests(candidate, destination)
            except NotImportable as error:
                _note(f"Skipped check {candidate.listed.id} ({candidate.listed.settings['name']}): {error}")
                continue
            text = "".join(f"---\n{dump(manifest)}" for manifest in manifests)
            # A pipe gets bytes, so that the file is UTF-8 whatever the locale.
            click.echo(text if sys.stdout.isatty() else text.encode(), nl=False)
            imported, secrets = imported + 1, secrets + len(manifests) - 1
    return imported, secrets


def _note(message: str) -> None:
    click.echo(out.one_line(message), err=True)
