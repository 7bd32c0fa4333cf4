"""The same action as every other module's, under the name of a run's first task.

Ansible's main process imports an action plugin only if it has the task's name. Having imported this one, it hands
the Kubernetes client to the process that it forks for each later task, which saves each about 0.3 s.
"""

from __future__ import annotations

import gc
import os

from ..module_utils.kube.client import connection
from ..module_utils.kube.settings import FILES_SCHEME
from . import in_process

# A preview with no cluster never connects.
if not os.environ.get("K8S_AUTH_HOST", "").startswith(FILES_SCHEME):
    connection.import_client()
# What is loaded by now stays for good. Left to the collector, it would be copied into each fork and walked at exit.
gc.freeze()


class ActionModule(in_process.ActionModule):
    pass
