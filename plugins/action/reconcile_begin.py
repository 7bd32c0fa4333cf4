"""The same action as every other module's, under the name of a run's first task.

Ansible's main process imports an action plugin only if it has the task's name. Having imported this one, it hands
the Kubernetes client and the shared stages to the process that it forks for each later task, which saves each 0.3 s.
"""

from __future__ import annotations

import gc
import os
from importlib import import_module

from ..module_utils.kube.client import connection
from ..module_utils.kube.settings import FILES_SCHEME
from . import in_process

_was_collecting = gc.isenabled()
gc.disable()
for _name in ("k8s_apply", "k8s_prune", "reconcile_report"):
    import_module(f"..modules.{_name}", __package__)
# A preview with no cluster never connects.
if not os.environ.get("K8S_AUTH_HOST", "").startswith(FILES_SCHEME):
    connection.import_client()
# What is loaded by now stays for good. Left to the collector, it would be copied into each fork and walked at exit.
gc.freeze()
if _was_collecting:
    gc.enable()


class ActionModule(in_process.ActionModule):
    pass
