"""The commands that show the state of resources: get, tree, trace, events, graph and check."""

import time
from itertools import chain
from pathlib import Path
from typing import Any

import click

from watchbill.cli import files
from watchbill.cli import output as out
from watchbill.cli.options import (
    INPUT_PATH,
    all_namespaces,
    finder_for,
    location_options,
    output_option,
    selection_options,
    targets_argument,
    watches_option,
)
from watchbill.errors import UserError

_AGES = (("d", 86400), ("h", 3600), ("m", 60))


@click.command()
@targets_argument("[KIND [NAME]... | KIND/NAME...]", required=False)
@selection_options
@watches_option
@output_option("text", "json", "yaml", "name")
def get(words: tuple[str, ...], selector: str, output: str, **location: Any) -> None:
    """List resources of every kind, and whether each is ready."""
    from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Ref, parse_time
    from watchbill.inspection import live

    finder = finder_for(**location)
    resources = finder.select(words, selector)
    if output in ("json", "yaml"):
        for resource in resources:
            resource["metadata"].pop("managedFields", None)
        is_one = len(live.targets(words)) == 1
        out.data(resources[0] if is_one else {"apiVersion": "v1", "kind": "List", "items": resources}, output)
    elif not resources:
        click.echo(
            "No resources found" + ("" if finder.all_namespaces else f" in {finder.namespace}: try -A"), err=True
        )
    elif output == "name":
        click.echo("\n".join(f"{ref.kind.lower()}.{ref.group}/{ref.name}" for ref in map(Ref.of, resources)))
    else:
        header, rows = ["NAMESPACE", "NAME", "STATE", "AGE", "MESSAGE"], []
        for resource in sorted(resources, key=lambda each: Ref.of(each).namespace):
            ref, (state, message) = Ref.of(resource), live.state_with_uptime(resource)
            age = _age(time.time() - parse_time(resource["metadata"]["creationTimestamp"]))
            rows.append([ref.namespace, live.title(ref), out.state(state), age, out.one_line(message)])
        first = 0 if finder.all_namespaces else 1
        out.table([row[first:] for row in rows], header[first:])


def _age(seconds: float) -> str:
    return next(
        (f"{seconds // size:.0f}{unit}" for unit, size in _AGES if seconds >= 2 * size), f"{max(0, seconds):.0f}s"
    )


@click.command()
@targets_argument("KIND/NAME")
@location_options
@watches_option
@output_option("text", "json", "yaml")
def tree(words: tuple[str, ...], output: str, **location: Any) -> None:
    """Show one resource's sources and objects, and what blocks what."""
    from watchbill.inspection.tree import Tree

    finder = finder_for(**location)
    out.tree(Tree(finder.cluster, finder.kinds).of(finder.one(words)), output)


@click.command()
@targets_argument("KIND/NAME")
@location_options
@watches_option
@output_option("text", "json", "yaml")
def trace(words: tuple[str, ...], output: str, **location: Any) -> None:
    """Show which resource made an object of any kind, and which ones read it."""
    from watchbill.inspection.live import targets
    from watchbill.inspection.trace import of

    if len(named := targets(words)) != 1:
        raise UserError("name one object, as KIND/NAME")
    root, hidden = of(*named[0], finder_for(**location))
    out.tree(root, output)
    if hidden:
        click.echo(f"You may not list {', '.join(hidden)}, so readers of those kinds are not shown", err=True)


@click.command()
@targets_argument("[KIND/NAME]", required=False)
@location_options
@all_namespaces
@click.option("-f", "--follow", "-w", "--watch", is_flag=True, help="Go on, and show each new one.")
@watches_option
@output_option("text", "json", "yaml")
def events(words: tuple[str, ...], follow: bool, output: str, **location: Any) -> None:
    """Show what happened to a resource and all that it made, oldest first.

    With no name, to every resource in the namespace. With --follow, JSON and YAML come as one document for each Event.
    """
    from ansible_collections.watchbill.operator.plugins.module_utils.kube.client.object_events import last_seen
    from watchbill.inspection.history import History, subject_of

    history = History(finder_for(**location), words)
    header = ["TIME", "TYPE", "OBJECT", "REASON", "MESSAGE"]
    for batch in chain([history.so_far()], history.follow() if follow else ()):
        rows = []
        for event in batch:
            event["metadata"].pop("managedFields", None)
            ref, count = subject_of(event), event.get("count") or 1
            name = ref.full_name if history.spans_namespaces else ref.name
            message = event.get("message", "") + (f" ({count} times)" if count > 1 else "")
            cells = (f"{ref.kind}/{name}", event.get("reason", ""), message)
            rows.append([f"{last_seen(event)[:19]}Z", out.state(event.get("type", "")), *map(out.one_line, cells)])
            if follow and output != "text":
                click.echo("---\n" * (output == "yaml"), nl=False)
                out.data(event, output)
        if output != "text" and not follow:
            out.data({"apiVersion": "v1", "kind": "List", "items": batch}, output)
        elif output == "text" and rows:
            out.table(rows, header)
            header = []
        elif not follow:
            click.echo("No Events found. A cluster keeps them for an hour, unless it is set otherwise", err=True)


@click.command()
@click.argument("words", metavar="[PATH] [NAME]", nargs=-1, type=INPUT_PATH)
@click.option("-f", "--filename", type=INPUT_PATH, help="The same as PATH.")
@location_options
@output_option("mermaid", "dot", "json", "yaml")
def graph(words: tuple[str, ...], filename: str | None, output: str, **location: Any) -> None:
    """Draw a Bundle's graph.

    With a PATH, of the Bundle in those files, or the one called NAME. With only NAME, bundle/NAME or
    clusterbundle/NAME, of the live one, coloured by state. An arrow points to the entry that waits.
    """
    from watchbill.inspection import graph as graphs

    if not filename and words and _is_path(words[0]):
        filename, words = words[0], words[1:]
    if filename:
        given = files.read([filename], location["namespace"])
        files.stop_at_errors(given)
        bundles = [each.manifest for each in given.resources if graphs.is_bundle(each.manifest)]
        chosen = [each for each in bundles if not words or each["metadata"]["name"] == words[-1].rpartition("/")[2]]
        if len(chosen) != 1:
            names = ", ".join(each["metadata"]["name"] for each in bundles)
            raise UserError(f"after the path, name one of these Bundles: {names}" if names else "there is no Bundle")
        bundle = chosen[0]
    elif not words:
        raise click.UsageError("Name a file, or a live Bundle.")
    else:
        is_bare = len(words) == 1 and "/" not in words[0]
        bundle = finder_for(**location).one(["bundle", *words] if is_bare else words)
        if not graphs.is_bundle(bundle):
            raise UserError(f"only a Bundle has a graph: for a {bundle['kind']}, use `watchbill tree`")
    vertices = graphs.vertices(bundle)
    if output in ("json", "yaml"):
        out.data({"entries": [vertex.fields() for vertex in vertices]}, output)
    else:
        drawing = graphs.mermaid(vertices) if output == "mermaid" else graphs.dot(vertices, bundle["metadata"]["name"])
        click.echo(drawing.encode())


def _is_path(word: str) -> bool:
    return word == "-" or word.lower().endswith((".yaml", ".yml", ".json")) or Path(word).exists()


@click.command()
@location_options
@output_option("text", "json", "yaml")
def check(output: str, **location: Any) -> None:
    """Check the cluster, CRDs, permissions and collections, and look for what other controllers left.

    It also lists Pingdom checks that have this cluster's tag and no resource. Exits with 1 if something has failed.
    """
    from watchbill.inspection import diagnostics

    with out.progress("Checking the cluster"):
        results = list(diagnostics.run_checks(finder_for(**location, finds_kinds=False)))
    if output == "text":
        out.table([[out.state(result.state), result.topic, out.one_line(result.message)] for result in results])
    else:
        out.data({"results": [result._asdict() for result in results]}, output)
    raise SystemExit(int(any(result.state == diagnostics.FAILED for result in results)))
