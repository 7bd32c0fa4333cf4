"""The commands that need only files: validate, render and schemas."""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from watchbill import garbage
from watchbill.cli import output as out
from watchbill.cli.options import Command, output_option, paths_argument, watches_option
from watchbill.errors import UserError

if TYPE_CHECKING:
    from watchbill.kinds import Kinds
    from watchbill.preview.chain import Preview
    from watchbill.validation.documents import Finding, Input

exclude_option = click.option(
    "--exclude",
    metavar="GLOB",
    multiple=True,
    help="Skip files and folders of this name or path, such as charts or 'values*.yaml'. Can be repeated.",
)


def _offline_options(command: Command) -> Command:
    namespace = click.option("-n", "--namespace", help="For objects that name none. By default `default`.")
    help_text = "Your cluster's, such as 1.31. By default the newest that there are schemas for."
    version = click.option("--kubernetes-version", metavar="VERSION", help=help_text)
    return paths_argument(exclude_option(namespace(version(watches_option(command)))))


def read(
    paths: Sequence[str],
    given_namespace: str | None,
    fallback: str = "default",
    kinds: "Kinds | None" = None,
    exclude: Sequence[str] = (),
) -> "Input":
    from watchbill.validation import documents

    if not paths:
        raise click.UsageError("Name a file or a folder, or - for standard input.")
    given = documents.read(paths, given_namespace or fallback, only=bool(given_namespace), kinds=kinds, exclude=exclude)
    if not (given.objects or given.findings):
        raise UserError(f"there is no manifest in {', '.join(paths)}{' that is not excluded' * bool(exclude)}")
    return given


def _preview(
    paths: tuple[str, ...],
    filenames: tuple[str, ...],
    exclude: tuple[str, ...],
    namespace: str | None,
    kubernetes_version: str | None,
    watches_file: Path | None,
) -> tuple["Input", list["Preview"], list["Finding"]]:
    with garbage.collection_paused():
        from watchbill.preview import workers

    # The worker imports Ansible while this process imports the rest and reads the files.
    with workers.started() as worker:
        with garbage.collection_paused():
            from watchbill.kinds import Kinds
            from watchbill.preview import offline
            from watchbill.validation import releases

            release = releases.named(kubernetes_version)
        given = read(paths + filenames, namespace, kinds=Kinds(watches_file), exclude=exclude)
        return given, *offline.preview(given, worker, release)


def show(findings: Iterable["Finding"], *, err: bool = True) -> None:
    for finding in findings:
        click.echo(out.paint(str(finding), {"error": "red", "warning": "yellow"}.get(finding.severity)), err=err)


def stop_at_errors(given: "Input") -> None:
    show(given.findings)
    if errors := sum(finding.is_error for finding in given.findings):
        raise UserError(f"the files have {out.counted(errors, 'error')}")


@click.command()
@_offline_options
@click.option(
    "--strict", is_flag=True, help="Fail on warnings too. A note, about what is not in the files, never fails."
)
@output_option("text", "json", "yaml")
def validate(strict: bool, output: str, **options: Any) -> None:
    """Find every error in manifests, with no cluster.

    A PATH is a file, a folder, or - for standard input. Exits with 1 if there is an error.
    """
    given, previews, findings = _preview(**options)
    from watchbill.preview.findings import unchecked_kinds

    findings += unchecked_kinds(given, previews)
    resources, counts = len(given.resources), Counter(finding.severity for finding in findings)
    failed = bool(counts["error"] or (strict and counts["warning"]))
    if output == "text":
        show(findings, err=False)
        shown = ("error", "warning", "note") if counts["note"] else ("error", "warning")
        click.echo(
            ", ".join([out.counted(resources, "resource"), *(out.counted(counts[each], each) for each in shown)])
        )
    else:
        out.data(
            {"valid": not failed, "resources": resources, "findings": [each.fields() for each in findings]}, output
        )
    raise SystemExit(int(failed))


@click.command()
@_offline_options
@click.option("--show-secrets", is_flag=True, help="Print secret values, which are otherwise masked.")
@output_option("yaml", "json")
def render(show_secrets: bool, output: str, **options: Any) -> None:
    """Print the manifests that resources make, with no cluster.

    Sources are taken from the same files, and a value that is not there is replaced by a stand-in that starts with
    watchbill-unknown-. Exits with 1 if it had to use a stand-in, or found an error: do not apply that output.
    """
    _, previews, findings = _preview(**options)
    from watchbill.preview import rendering

    show(findings)
    if output == "json":
        items = [manifest for each in previews for manifest in rendering.manifests(each, masked=not show_secrets)]
        out.data({"apiVersion": "v1", "kind": "List", "items": items}, output)
    else:
        click.echo("".join(rendering.as_yaml(each, masked=not show_secrets) for each in previews).encode(), nl=False)
    raise SystemExit(int(any(finding.is_error or finding.needs_cluster for finding in findings)))


@click.command()
def schemas() -> None:
    """Print the folder that holds JSON Schemas for editors.

    watchbill.json in it covers all of Watchbill's kinds.
    """
    from watchbill import collection

    click.echo((collection.root() / "schemas").resolve())
