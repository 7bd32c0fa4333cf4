"""How commands print.

A terminal gets colour (unless NO_COLOR is set), wrapped tables and a spinner. A pipe gets plain text with one line for
each row. `rich` is imported only when it is used, so that `--help` stays quick.
"""

import json
import os
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import TYPE_CHECKING, Any, Protocol

import click

if TYPE_CHECKING:
    from watchbill.inspection.tree import Node

_COLOURS = {
    **dict.fromkeys(("OK", "Ready"), "green"),
    **dict.fromkeys(("Down", "Failed", "Missing", "Timeout"), "red"),
    **dict.fromkeys(("Blocked", "Deleting", "Pending", "Progressing", "Unknown", "Warning"), "yellow"),
}
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_COLUMN_GAP = 3
# With less room than this, the last column is not wrapped: its lines would be too short to read.
_NARROWEST_WRAP = 24


class ProgressUpdate(Protocol):
    def __call__(self, description: str, completed: float | None = None) -> None: ...


def paint(text: str, colour: str | None = None, *, bold: bool = False) -> str:
    """Also escapes control characters, so that text from a cluster cannot send commands to the terminal."""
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


def table(rows: Sequence[Sequence[str]], header: Sequence[str] = ()) -> None:
    """Cells are plain text, or come from `paint`, `state` or `one_line`. On a terminal the last column wraps."""
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    titles = [[paint(title, bold=True) for title in header]] if header else []
    cells = [[Text.from_ansi(cell) for cell in row] for row in [*titles, *rows]]
    if not cells:
        return
    *widths, last = (max(1, *(cell.cell_len for cell in column)) for column in zip(*cells, strict=True))
    console = Console(force_terminal=sys.stdout.isatty())
    indent = sum(width + _COLUMN_GAP for width in widths)
    if console.is_terminal and console.width - indent >= _NARROWEST_WRAP:
        last = min(last, console.width - indent)
    grid = Table.grid(padding=(0, _COLUMN_GAP, 0, 0))
    for width in (*widths, last):
        grid.add_column(width=width, overflow="fold")
    for row in cells:
        grid.add_row(*row)
    console.size = (indent + last, console.height)
    with console.capture() as captured:
        console.print(grid)
    click.echo("\n".join(line.rstrip() for line in captured.get().splitlines()))


@contextmanager
def progress(description: str, total: float | None = None) -> Iterator[ProgressUpdate]:
    """Shows a spinner and the elapsed time during a long wait, and yields a function that changes its text.

    With a `total` there is also a bar, and that function takes how much is `completed`.

    It is drawn on standard error, only on a terminal, and is erased at the end. So print with `click.echo` whatever
    the user must still see afterwards, or in a log.
    """
    if not sys.stderr.isatty():
        yield lambda description, completed=None: None
        return
    from rich.console import Console
    from rich.file_proxy import FileProxy
    from rich.progress import BarColumn, Progress, SpinnerColumn, TextColumn, TimeElapsedColumn
    from rich.table import Column

    class AboveSpinner(FileProxy):
        # click writes straight to the terminal, over the spinner, if a stream does not declare these.
        encoding, errors = "utf-8", "strict"

    console = Console(file=sys.stderr, soft_wrap=True)
    text = TextColumn("{task.description}", markup=False, table_column=Column(no_wrap=True, ratio=1))
    columns = (SpinnerColumn("line"), TimeElapsedColumn(), *([BarColumn(20)] if total else []), text)
    with (
        Progress(*columns, console=console, expand=True, transient=True, redirect_stdout=False) as shown,
        redirect_stdout(AboveSpinner(console, sys.stdout) if sys.stdout.isatty() else sys.stdout),
        redirect_stderr(AboveSpinner(console, console.file)),
    ):
        task = shown.add_task(one_line(description), total=total)

        def update(description: str, completed: float | None = None) -> None:
            shown.update(task, description=one_line(description), completed=completed)

        yield update


def tree(root: "Node", form: str) -> None:
    if form == "text":
        table(list(_rows(root, "", "")))
    else:
        data(root.fields(), form)


def _rows(node: "Node", branch: str, trunk: str) -> Iterable[list[str]]:
    message = "; ".join(filter(None, ["kept" if node.kept else "", node.message]))
    yield [paint(branch + f"{node.relation} {node.name}".strip()), state(node.state), one_line(message)]
    for child in node.children:
        fork, below = ("└── ", "    ") if child is node.children[-1] else ("├── ", "│   ")
        yield from _rows(child, trunk + fork, trunk + below)


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"
