import difflib
from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import click

from watchbill.cli import files
from watchbill.cli import output as out
from watchbill.cli.options import finder_for, output_option, paths_argument, selection_options, watches_option
from watchbill.errors import UserError

if TYPE_CHECKING:
    from watchbill.preview.changes import Change, Effect

_COLOURS = {"+": "green", "-": "red", "@": "cyan"}


@click.command()
@paths_argument
@files.exclude_option
@selection_options
@watches_option
@output_option("text", "json", "yaml")
def diff(
    paths: tuple[str, ...],
    filenames: tuple[str, ...],
    exclude: tuple[str, ...],
    selector: str,
    output: str,
    **location: Any,
) -> None:
    """Show what would change in the cluster and in Pingdom. It writes nothing.

    With PATHs, for the files as if they were applied. With none, for every live resource, or those of --namespace.
    Exits with 0 for no change, 1 for changes, and 2 or more for an error.
    """
    from watchbill.preview import changes, online

    namespace = location["namespace"]
    location["all_namespaces"] |= not namespace
    finder = finder_for(**location, finds_kinds=False)
    others = {(kind.group, kind.name): kind for kind in finder.kinds.others_in(finder.cluster)}
    if not (paths or filenames):
        with out.progress("Previewing the resources"):
            previews = online.of_stored(finder.select([], selector), finder)
    elif selector:
        raise click.UsageError("--selector chooses among live resources, so it cannot go with a PATH.")
    else:
        given = files.read(paths + filenames, namespace, finder.namespace, finder.kinds, exclude)
        files.stop_at_errors(given)
        if unknown := [ref for ref in given.objects if (ref.group, ref.kind) in others]:
            raise UserError(f"{unknown[0]} cannot be previewed without its role: give its controller's --watches-file")
        with out.progress("Previewing the resources"):
            previews = online.of_files(given, finder)
    effects = [changes.effect_of(preview, finder.cluster, finder.kinds) for preview in previews]
    for kind in others.values():
        if finder.list_or_warn(kind, namespace or "", selector):
            click.echo(f"Note: no {kind.name} is previewed: give its controller's --watches-file", err=True)
    if output == "text":
        click.echo("\n".join([*(line for effect in effects for line in _lines(effect)), _summary(effects)]))
    else:
        out.data({"resources": [effect.fields() for effect in effects]}, output)
    raise SystemExit(2 if any(each.errors for each in effects) else int(any(each.changes for each in effects)))


def _lines(effect: "Effect") -> Iterator[str]:
    if not (effect.changes or effect.errors or effect.notes):
        return
    yield out.paint(str(effect.resource), bold=True)
    for change in effect.changes:
        yield out.paint(f"  {change.action} {change.subject}{' (restarts its pods)' * change.restarts_pods}", bold=True)
        yield from (out.paint(f"    {line}", _COLOURS.get(line[0])) for line in _details(change))
    yield from (out.paint(f"  note: {note}", "yellow") for note in effect.notes)
    yield from (out.paint(f"  error: {error}", "red") for error in effect.errors)
    yield ""


def _details(change: "Change") -> Iterator[str]:
    from ansible_collections.watchbill.operator.plugins.module_utils.kube.formats.yaml_dialect import dump

    before, after = (dump(side).splitlines() if side else [] for side in (change.before, change.after))
    # The first two lines name files, and a new object needs no line numbers either.
    yield from list(difflib.unified_diff(before, after, lineterm=""))[2 if before else 3 :]
    for file in change.files:
        same = ": only its layout changes" if file.get("keys") == [] and file["action"] == "update" else ""
        yield f"{file['action']} {file['path']}{same}"
        for key in file.get("keys", []):
            yield from (f"{sign} {key['key']}: {key[s]}" for sign, s in (("-", "before"), ("+", "after")) if s in key)


def _summary(effects: list["Effect"]) -> str:
    changes = [change for effect in effects for change in effect.changes]
    parts = [f"{count} to {action}" for action, count in Counter(change.action for change in changes).items()]
    if restarts := sum(change.restarts_pods for change in changes):
        parts.append(f"pods of {out.counted(restarts, 'workload')} to restart")
    if errors := sum(len(effect.errors) for effect in effects):
        parts.append(out.counted(errors, "error"))
    return f"{out.counted(len(effects), 'resource')}: {', '.join(parts) or 'no change'}"
