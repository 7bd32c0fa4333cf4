"""The converge role's first task. As with `reconcile_begin`, Ansible's main process imports this for every later task.

They then share the Kubernetes client, and the token of a kubeconfig's credential plugin.
"""

from __future__ import annotations

from . import in_process


class ActionModule(in_process.ActionModule):
    pass
