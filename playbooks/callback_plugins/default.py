"""Gives the converge playbook its short output.

A playbook cannot choose a stdout callback, but a plugin beside it replaces the built-in one of the same name.
"""

import sys

# Ansible has registered this file under the module name of the built-in callback, which ours must import to extend it.
del sys.modules[__name__]

from ansible_collections.watchbill.operator.plugins.callback.converge import DOCUMENTATION, CallbackModule  # noqa: E402

__all__ = ["DOCUMENTATION", "CallbackModule"]
