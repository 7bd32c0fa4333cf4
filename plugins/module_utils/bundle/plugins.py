"""Plugins: Ansible filters that the administrator has registered to make one object each."""

from __future__ import annotations

import copy
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from ..kube.errors import Retry, Terminal
from ..kube.objects import Obj
from ..kube.task import CURRENT
from . import generate_secret, reshape_secret, schemas
from .shapes import put

_REQUIRED = ("name", "filter", "apiVersion", "kind")


class Plugin(NamedTuple):
    name: str
    filter: str
    api_version: str
    kind: str
    schema: Obj | None = None

    def check(self, spec: Any) -> None:
        if self.schema is not None:
            schemas.validate(spec, self.schema, "spec.plugin.spec", f'plugin "{self.name}"')


_BUILT_IN = (
    Plugin("generate-secret", "watchbill.operator.generate_secret", "v1", "Secret", generate_secret.SCHEMA),
    Plugin("reshape-secret", "watchbill.operator.reshape_secret", "v1", "Secret", reshape_secret.SCHEMA),
)
# An administrator may have registered this name before it was built in. Their plugin keeps it.
_REPLACEABLE = ("generate-secret",)


def registered(setting: Any) -> dict[str, Plugin]:
    """The built-in plugins and the administrator's, given as a list, as JSON text or as a YAML file's path."""
    plugins = {plugin.name: plugin for plugin in _BUILT_IN if plugin.name not in _REPLACEABLE}
    for position, fields in enumerate(_listed(setting), 1):
        if not isinstance(fields, dict) or not all(fields.get(k) and isinstance(fields[k], str) for k in _REQUIRED):
            raise _misconfigured(f"plugin {position} needs {', '.join(_REQUIRED)}, each as text")
        plugin = Plugin(fields["name"], fields["filter"], fields["apiVersion"], fields["kind"], fields.get("schema"))
        if unknown := sorted(map(str, fields.keys() - {*_REQUIRED, "schema"})):
            raise _misconfigured(f'plugin "{plugin.name}" has the unknown field {unknown[0]}')
        if plugin.name in plugins:
            raise _misconfigured(f'two plugins are named "{plugin.name}"')
        if plugin.schema is not None and (fault := schemas.fault_in(plugin.schema)):
            raise _misconfigured(f'the schema of plugin "{plugin.name}" is invalid: {fault}')
        plugins[plugin.name] = plugin
    return {plugin.name: plugin for plugin in _BUILT_IN} | plugins


def produce(plugin: Plugin, request: Obj, object_name: str) -> Obj:
    """The manifest that the plugin makes. An exception of its own can ask for a retry with a true `retriable`."""
    function = _filter_of(plugin)
    try:
        # Passing through JSON removes other types, and any reference that the plugin still holds.
        made = json.loads(json.dumps(function(copy.deepcopy(request))))
    except Exception as error:
        told = f"{type(error).__name__}: {error}" if isinstance(error, LookupError) else str(error)
        message = f'plugin "{plugin.name}" failed: {told or type(error).__name__}'
        if getattr(error, "retriable", False):
            raise Retry("PluginFailed", message) from error
        raise Terminal("PluginFailed", message) from error
    if not isinstance(made, dict) or (made.get("apiVersion"), made.get("kind")) != (plugin.api_version, plugin.kind):
        raise Terminal("PluginFailed", f'plugin "{plugin.name}" must return one {plugin.api_version} {plugin.kind}')
    put(made, object_name, "metadata", "name")
    return made


def _filter_of(plugin: Plugin) -> Callable[[Obj], Any]:
    if not (task := CURRENT.get(None)):
        raise Terminal("PluginFailed", f'plugin "{plugin.name}" is a filter: run the role with a local connection')
    # It is called directly, so that no data passes through Jinja.
    function = task.find_plugin("filter", plugin.filter)
    if function is None:
        raise _misconfigured(f'Ansible cannot load {plugin.filter}, the filter of plugin "{plugin.name}"')
    return function


def _listed(setting: Any) -> list[Any]:
    if setting and isinstance(setting, str):
        try:
            setting = yaml.safe_load(setting if setting.lstrip().startswith("[") else Path(setting).read_bytes())
        except (OSError, yaml.YAMLError) as error:
            raise _misconfigured(f"cannot read the list of plugins: {error}") from None
    if setting and not isinstance(setting, list):
        raise _misconfigured("the plugins must be a list")
    return setting or []


def _misconfigured(message: str) -> Terminal:
    return Terminal("InvalidPlugins", f"{message}: have the administrator correct WATCHBILL_BUNDLE_PLUGINS")
