"""Runs bundle_render with access to Ansible's filters, which is what a Bundle's plugins are."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ansible.errors import AnsibleError
from ansible.plugins.loader import filter_loader

from ..module_utils.bundle.plugins import FILTERS
from . import in_process


class ActionModule(in_process.ActionModule):
    @staticmethod
    def call_here(action: str, arguments: dict[str, Any], checks: bool, diffs: bool) -> dict[str, Any]:
        lent = FILTERS.set(_find_filter)
        try:
            return in_process.ActionModule.call_here(action, arguments, checks, diffs)
        finally:
            FILTERS.reset(lent)


def _find_filter(name: str) -> Callable[..., Any] | None:
    """The filter's own function. It is called directly, so that no data passes through Jinja."""
    try:
        plugin = filter_loader.get(name)
    except (AnsibleError, KeyError):
        return None
    return plugin.j2_function if plugin else None
