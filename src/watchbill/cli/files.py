"""The commands that need only files: validate and render."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from watchbill import garbage
from watchbill.cli import output as out
from watchbill.cli.options import output_option, paths_argument, watches_option
from watchbill.errors import UserError

if TYPE_CHECKING:
    from watchbill.kinds import Kinds
    from watchbill.preview.chain import Preview
    from watchbill.validation.documents import Finding, Input

_namespace = click.option("-n", "--namespace", help="For objects that name none. By default `default`.")


def read(
    paths: Sequence[str], given_namespace: str | None, fallback: str = "default", kinds: "Kinds | None" = None
) -> "Input":
    from watchbill.validation import documents

    if not paths:
        raise click.UsageError("Name a file or a folder, or - for standard input.")
    given = documents.read(paths, given_namespace or fallback, only=bool(given_namespace), kinds=kinds)
    if not (given.objects or given.findings):
        raise UserError(f"there is no manifest in {', '.join(paths)}")
    return given


def _preview(
    paths: Sequence[str], namespace: str | None, watches_file: Path | None
) -> tuple["Input", list["Preview"], list["Finding"]]:
    with garbage.collection_paused():
        from watchbill.preview import workers

    # The worker imports Ansible while this process imports the rest and reads the files.
    with workers.against_files() as worker:
        with garbage.collection_paused():
            from watchbill.kinds import Kinds
            from watchbill.preview import offline

        given = read(paths, namespace, kinds=Kinds(watches_file))
        return given, *offline.preview(given, worker)


def show(findings: Iterable["Finding"], *, err: bool = True) -> None:
    for finding in findings:
        click.echo(out.paint(str(finding), "red" if finding.is_error else "yellow"), err=err)


def stop_at_errors(given: "Input") -> None:
    show(given.findings)
    if errors := sum(finding.is_error for finding in given.findings):
        raise UserError(f"the files have {out.counted(errors, 'error')}")


@click.command()
@paths_argument
@_namespace
@watches_option
@click.option("--strict", is_flag=True, help="Fail on warnings too, such as a source that is not in the files.")
@output_option("text", "json", "yaml")
def validate(
    paths: tuple[str, ...],
    filenames: tuple[str, ...],
    namespace: str | None,
    watches_file: Path | None,
    strict: bool,
    output: str,
) -> None:
    """Find every error in manifests, with no cluster.

    A PATH is a file, a folder, or - for standard input. Exits with 1 if there is an error.
    """
    given, _, findings = _preview(paths + filenames, namespace, watches_file)
    errors, resources = sum(finding.is_error for finding in findings), len(given.resources)
    failed = bool(findings if strict else errors)
    if output == "text":
        show(findings, err=False)
        counts = ((resources, "resource"), (errors, "error"), (len(findings) - errors, "warning"))
        click.echo(", ".join(out.counted(*count) for count in counts))
    else:
        out.data(
            {"valid": not failed, "resources": resources, "findings": [each.fields() for each in findings]}, output
        )
    raise SystemExit(int(failed))


@click.command()
@paths_argument
@_namespace
@watches_option
@click.option("--show-secrets", is_flag=True, help="Print secret values, which are otherwise masked.")
@output_option("yaml", "json")
def render(
    paths: tuple[str, ...],
    filenames: tuple[str, ...],
    namespace: str | None,
    watches_file: Path | None,
    show_secrets: bool,
    output: str,
) -> None:
    """Print the manifests that resources make, with no cluster.

    Sources are taken from the same files, and a value that is not there is replaced by a stand-in that starts with
    watchbill-unknown-. Exits with 1 if it had to use a stand-in, or found an error: do not apply that output.
    """
    _, previews, findings = _preview(paths + filenames, namespace, watches_file)
    from watchbill.preview import rendering

    show(findings)
    if output == "json":
        items = [manifest for each in previews for manifest in rendering.manifests(each, masked=not show_secrets)]
        out.data({"apiVersion": "v1", "kind": "List", "items": items}, output)
    else:
        click.echo("".join(rendering.as_yaml(each, masked=not show_secrets) for each in previews).encode(), nl=False)
    raise SystemExit(int(any(finding.is_error or finding.needs_cluster for finding in findings)))
