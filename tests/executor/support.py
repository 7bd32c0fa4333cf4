from pathlib import Path

import psutil

from tests.support.kube import eventually

PLAYS = Path(__file__).parent / "plays"


def waiting_shell(directory):
    begun = directory / "begun"
    return psutil.Process(int(eventually(lambda: begun.exists() and begun.read_text().strip())))


def with_an_internal_renamed(directory):
    """Variables for a Python in which ansible-core has a new name for something that the workers replace."""
    (directory / "sitecustomize.py").write_text(RENAMING)
    return {"PYTHONPATH": str(directory)}


RENAMING = """
import sys

if any(argument.endswith("executor.warm") for argument in sys.orig_argv):
    from ansible.plugins.action import ActionBase

    del ActionBase._early_needs_tmp_path
"""
