"""What kubectl's users take for granted."""

import subprocess
import sys

import pytest
from click.testing import CliRunner

from tests.cli.samples import copier
from watchbill.cli import output
from watchbill.cli import watchbill as command

HELP_FOR_ALL = """
import sys
from watchbill.cli import watchbill
for words in [[], *([name] for name in watchbill.commands)]:
    watchbill([*words, "--help"], standalone_mode=False)
sys.exit(", ".join(name for name in sys.modules if name.startswith(("ansible", "kubernetes", "rich"))) or None)
"""


def test_help_imports_no_slow_library():
    done = subprocess.run([sys.executable, "-c", HELP_FOR_ALL], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.count("Usage: ") == len(command.commands) + 1


@pytest.mark.parametrize(
    ("words", "status", "said"),
    [
        ("validate", 2, "Name a file"),
        ("validate absent.yaml", 1, "there is no such file"),
        ("render -", 2, "there is no manifest"),
        ("diff", 2, "no cluster is configured"),
        ("graph", 2, "Name a file"),
        ("trace a/b/c", 2, "KIND/NAME"),
        ("resume", 2, "KIND/NAME"),
        ("reconcile ot/a --timeout soon", 2, "--timeout"),
    ],
)
def test_a_mistake_is_explained(offline, words, status, said):
    assert said in offline(*words.split(), status=status).output


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("get --context absent", "absent"),
        ("get ot/a -A", "--all-namespaces"),
        ("get -l a=(", "cannot list"),
        ("tree ot", "KIND/NAME"),
        ("diff -l a=b absent.yaml", "--selector"),
        ("diff absent.yaml", "there is no such file"),
    ],
)
def test_a_mistake_about_the_cluster_is_explained(watchbill, words, said):
    assert said in watchbill(*words.split(), status=2).output


def test_no_color_turns_colour_off_and_control_characters_are_escaped(monkeypatch):
    monkeypatch.delenv("NO_COLOR", raising=False)
    assert output.state("Ready") == "\x1b[32mReady\x1b[0m"
    monkeypatch.setenv("NO_COLOR", "1")
    assert output.state("Ready") == "Ready"
    assert output.one_line("a\n\x1b[2Jb") == "a \\x1b[2Jb"


@pytest.mark.parametrize(("typed", "offered"), [("spins", "spinsvc"), ("ot/c", "ot/copy"), ("ot c", "copy")])
def test_the_shell_completes_kinds_and_names(kube, sandbox, typed, offered):
    kube.apply(copier("copy", "ConfigMap/absent"))
    line = f"watchbill tree --kubeconfig {sandbox.kubeconfig} -n {kube.namespace} {typed}"
    asked = {"_WATCHBILL_COMPLETE": "bash_complete", "COMP_WORDS": line, "COMP_CWORD": str(len(line.split()) - 1)}
    assert CliRunner().invoke(command, env=asked).stdout == f"plain,{offered}\n"


def test_bash_loads_the_completion_script(offline):
    script = offline("completion", "bash").stdout + "\ncomplete -p watchbill"
    assert "_watchbill_completion" in subprocess.run(["bash", "-c", script], capture_output=True, text=True).stdout
