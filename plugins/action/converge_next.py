"""Runs converge_next, and lets a role from another collection have the variables that an operator would give it.

Each key of a resource's spec is such a variable. `include_role` cannot take variables whose names are only known at
run time, and facts would be left over for the next resource. So they are written into a task file, which is included.
"""

from __future__ import annotations

import json
import tempfile
from typing import Any

from ansible import constants
from ansible.utils.vars import isidentifier

from . import in_process


class ActionModule(in_process.ActionModule):
    def run(self, tmp: None = None, task_vars: dict[str, Any] | None = None) -> dict[str, Any]:
        result = super().run(tmp, task_vars)
        # They are taken out of the result, which is logged, because a spec can hold credentials.
        if variables := result.get("next", {}).pop("variables", None):
            result["next"]["task_file"] = _write_task_file(result["next"]["role"], json.loads(variables))
        return result


def _write_task_file(role: str, variables: dict[str, Any]) -> str:
    usable = {name: value for name, value in variables.items() if isidentifier(name)}
    task = {"name": f"Include {role}", "ansible.builtin.include_role": {"name": role}, "vars": usable}
    # Only the user can read this folder, and Ansible removes it on exit.
    with tempfile.NamedTemporaryFile("w", suffix=".json", dir=constants.DEFAULT_LOCAL_TMP, delete=False) as file:
        json.dump([task], file)
    return file.name
