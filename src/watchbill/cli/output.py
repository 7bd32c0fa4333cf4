"""How commands print. Colour is for terminals, and NO_COLOR turns it off."""

import json
import os
import re
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from watchbill.inspection.tree import Node

_COLOURS = {
    **dict.fromkeys(("OK", "Ready"), "green"),
    **dict.fromkeys(("Failed", "Missing", "Timeout"), "red"),
    **dict.fromkeys(("Blocked", "Deleting", "Pending", "Progressing", "Unknown", "Warning"), "yellow"),
}
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def paint(text: str, colour: str | None = None, *, bold: bool = False) -> str:
    """Text from a cluster must not steer the terminal, so its control characters are spelt out."""
    text = _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text)
    return text if os.environ.get("NO_COLOR") or not (colour or bold) else click.style(text, colour, bold=bold or None)


def state(word: str) -> str:
    return paint(word, _COLOURS.get(word))


def one_line(text: str) -> str:
    return paint(" ".join(text.split()))


def data(value: Any, form: str) -> None:
    from ansible_collections.watchbill.operator.plugins.module_utils.kube.formats.yaml_dialect import dump

    # As bytes, so that the result is UTF-8 whatever the locale.
    click.echo(
        (json.dumps(value, indent=2, ensure_ascii=False) + "\n" if form == "json" else dump(value)).encode(), nl=False
    )


def table(rows: Sequence[Sequence[str]]) -> None:
    widths = [max(len(click.unstyle(cell)) for cell in column) for column in zip(*rows, strict=True)]
    for row in rows:
        cells = (cell + " " * (width - len(click.unstyle(cell))) for cell, width in zip(row, widths, strict=True))
        click.echo("   ".join(cells).rstrip())


def tree(root: "Node", form: str) -> None:
    if form == "text":
        table(list(_rows(root, "", "")))
    else:
        data(root.fields(), form)


def _rows(node: "Node", branch: str, trunk: str) -> Iterable[list[str]]:
    yield [paint(branch + f"{node.relation} {node.name}".strip()), state(node.state), one_line(node.message)]
    for child in node.children:
        fork, below = ("└── ", "    ") if child is node.children[-1] else ("├── ", "│   ")
        yield from _rows(child, trunk + fork, trunk + below)


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"
