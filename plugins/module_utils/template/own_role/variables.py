"""Says why a variable of a role cannot be evaluated. Ansible's own message could quote any value."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Any

import jinja2

from ...kube.errors import Terminal
from ...kube.names import FAILED_MANIFESTS
from ...kube.task import Task


def hidden_failure(name: str) -> str:
    return f"the variable {name} cannot be evaluated, and the cause could quote a secret: try it in a debug task"


def attempted(task: Task, name: str) -> Any:
    """A list of manifests, or one that stands for the failure to evaluate it."""
    try:
        return task.evaluate(name)
    except Exception as error:
        # Not the folders of variables, whose values may be secret.
        folders = (Path(role, folder) for role in task.search_path for folder in ("tasks", "templates"))
        files = (path for folder in folders for path in folder.rglob("*") if path.is_file())
        texts = {path: path.read_text("utf-8", "replace") for path in files}
        role_text = [*(path.name for path in texts), *texts.values()]
        return [{FAILED_MANIFESTS: _explained(error, name, texts), "role_text": role_text}]


def _explained(error: BaseException, name: str, texts: dict[Path, str]) -> str:
    cause: BaseException | None = error
    while cause and not isinstance(cause, Terminal):
        cause = cause.__cause__ or cause.__context__
    if cause:
        return str(cause)
    if not isinstance(error, jinja2.UndefinedError):
        return hidden_failure(name)
    # Ansible gives no line. The name that is undefined is seldom written twice.
    words = re.findall(r"'(\w+)'", str(error))[-1:]
    lines = ((path, number, line) for path, text in texts.items() for number, line in enumerate(text.split("\n"), 1))
    places = [
        f"{path.name}, line {number}" for path, number, line in lines if set(words) & set(re.findall(r"\w+", line))
    ]
    return f"{places[0] if len(places) == 1 else name}: {error}"
