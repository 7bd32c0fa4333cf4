"""`watchbill import checks`."""

import sys
from typing import TYPE_CHECKING

import click

from watchbill.cli import output as out
from watchbill.cli.options import DURATION
from watchbill.errors import UserError

if TYPE_CHECKING:
    from watchbill.importing.checks import Candidate, Importer
    from watchbill.importing.checks_manifests import Destination

# Without a terminal, progress is a line after this many checks.
_CHECKS_PER_LINE = 100


@click.command()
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
