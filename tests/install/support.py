"""Real Helm on our charts."""

import json
import subprocess
from pathlib import Path

from tests.support.helm import program

ROOT = Path(__file__).parents[2]
CHART, CRDS_CHART = ROOT / "charts/watchbill", ROOT / "charts/watchbill-crds"


def helm(directory, *arguments, values=None, sandbox=None, status=0):
    """What it prints. With no sandbox, it has no cluster."""
    given = ["--values=-"] if values is not None else []
    environment = {"HOME": directory, "KUBECONFIG": sandbox.kubeconfig if sandbox else directory / "absent"}
    command = [program(), *arguments, *given]
    done = subprocess.run(command, input=json.dumps(values), env=environment, capture_output=True, text=True)
    assert done.returncode == status, done.stderr
    return done.stderr if status else done.stdout
