"""Gives the process of this role's `kubernetes.core.k8s` task our user agent. The module has no option for it."""

import os
import sys
from contextlib import suppress
from importlib import import_module
from pathlib import Path

# A credential plugin must not inherit this file, and the system's own file of this name must still run.
_here = str(Path(__file__).parent)
os.environ["PYTHONPATH"] = os.environ["PYTHONPATH"].removeprefix(_here).removeprefix(os.pathsep)
sys.path.remove(_here)
_this = sys.modules.pop(__name__)
with suppress(ImportError):
    import_module(__name__)
sys.modules.setdefault(__name__, _this)

with suppress(ImportError):
    _client = import_module("kubernetes.client").ApiClient
    _agent = _client.user_agent
    _client.user_agent = _agent.setter(lambda client, _: _agent.fset(client, "watchbill/kubernetes.core"))
