"""Tables and the progress display, on a terminal and in a pipe."""

import os
import pty
import subprocess
import sys
from contextlib import suppress

import click

from watchbill.cli import output

MESSAGE = "the image [bold]shop:1[/bold] cannot be pulled :warning: " + "again and " * 12 + "again"
TABLE = f"out.table([['Bundle/shop', out.state('Failed'), {MESSAGE!r}]], ['NAME', 'STATE', 'MESSAGE'])"
WAIT = """
with out.progress("Waiting for [a]", total=2) as describe:
    click.echo("a result")
    click.echo("a warning", err=True)
    describe("Waiting for [b]", completed=1)
"""


def on_terminal(code, *, piped=False):
    """What an 80-column terminal receives, and what standard output receives if it is piped."""
    reading, terminal = pty.openpty()
    command = [sys.executable, "-c", f"import click\nfrom watchbill.cli import output as out\n{code}"]
    environment = {"TERM": "xterm", "COLUMNS": "80", "LC_ALL": "C.UTF-8"}
    with subprocess.Popen(
        command, stdout=subprocess.PIPE if piped else terminal, stderr=terminal, env=environment
    ) as process:
        os.close(terminal)
        shown = b""
        with suppress(OSError), os.fdopen(reading, "rb", buffering=0) as screen:
            while chunk := screen.read(4096):
                shown += chunk
        return shown.decode(), process.stdout.read().decode() if piped else None


def test_a_pipe_gets_one_plain_line_for_each_row(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "40")
    monkeypatch.setenv("FORCE_COLOR", "1")
    output.table([["店舗", output.state("Failed"), MESSAGE], ["b", "", ""]], ["NAME", "STATE", "MESSAGE"])
    assert capsys.readouterr().out == f"NAME   STATE    MESSAGE\n店舗   Failed   {MESSAGE}\nb\n"


def test_a_terminal_gets_colour_and_a_last_column_that_wraps():
    shown, _ = on_terminal(TABLE)
    assert "\x1b[31mFailed" in shown
    _, *lines = click.unstyle(shown).splitlines()
    assert len(lines) > 1 and max(map(len, lines)) <= 80
    assert " ".join(line[len("Bundle/shop   Failed   ") :] for line in lines) == MESSAGE


def test_progress_is_drawn_on_the_terminal_and_never_in_a_pipe():
    shown, piped = on_terminal(WAIT, piped=True)
    assert "Waiting for [b]" in shown and "a result" not in shown
    assert piped == "a result\n"


def test_output_during_a_wait_gets_a_line_of_its_own():
    shown, _ = on_terminal(WAIT)
    assert "\x1b[2Ka result\r\n" in shown and "\x1b[2Ka warning\r\n" in shown


def test_progress_prints_nothing_without_a_terminal(capsys):
    with output.progress("Waiting") as describe:
        describe("Still waiting")
    assert capsys.readouterr() == ("", "")
