"""All that a worker replaces in other projects' code. docs/performance.md has what each part gains."""

import os
from pkgutil import resolve_name
from typing import NamedTuple

from watchbill.executor import releases
from watchbill.executor.releases import ANSIBLE, CLIENT, COLLECTION

_OLD, _NEW = releases.SUPPORTED[ANSIBLE][:1], releases.SUPPORTED[ANSIBLE][1:]
_PACKAGES = {ANSIBLE: "ansible", COLLECTION: "ansible_collections.kubernetes.core.plugins", CLIENT: "kubernetes"}


class Replacement(NamedTuple):
    project: str
    # Below the project's package, as module:attribute or module:Class.attribute.
    target: str
    # Below this package. Given what is there, that function returns what takes its place.
    by: str
    # By default, all that are supported.
    releases: tuple[str, ...] = ()


_JINJA = "_internal._templating._jinja_bits"
PARTS = {
    "tasks": [
        Replacement(ANSIBLE, "plugins.strategy:StrategyBase._queue_task", "warm.tasks:queue_task"),
        Replacement(ANSIBLE, "plugins.loader:PluginLoader.get_with_context", "warm.tasks:fork_for_foreign_code"),
        Replacement(ANSIBLE, "plugins.loader:Jinja2Loader.get_with_context", "warm.tasks:fork_for_foreign_code"),
        Replacement(ANSIBLE, "template.vars:AnsibleJ2Vars.__getitem__", "warm.templates:copy_vars", _OLD),
        Replacement(ANSIBLE, "executor.play_iterator:PlayIterator.add_tasks", "warm.tasks:add_without_copying", _OLD),
    ],
    "modules": [
        Replacement(ANSIBLE, "plugins.action:ActionBase._execute_module", "warm.modules:execute_module"),
        Replacement(ANSIBLE, "plugins.action:ActionBase._early_needs_tmp_path", "warm.modules:needs_tmp_path"),
    ],
    "templates": [
        Replacement(ANSIBLE, "template:AnsibleEnvironment.compile", "warm.templates:compile_once", _OLD),
        Replacement(ANSIBLE, "template:AnsibleNativeEnvironment.compile", "warm.templates:compile_once", _OLD),
        Replacement(ANSIBLE, "template:Templar.template", "warm.templates:skip_plain_data", _OLD),
        Replacement(ANSIBLE, "plugins.loader:Jinja2Loader.get_with_context", "warm.templates:search_once", _OLD),
        Replacement(ANSIBLE, "plugins.lookup.template:deepcopy", "warm.templates:copy_top_level", _OLD),
        Replacement(ANSIBLE, f"{_JINJA}:AnsibleEnvironment.compile", "warm.templates:compile_once", _NEW),
    ],
    "kubernetes": [
        Replacement(COLLECTION, "action.k8s:copy", "kubernetes_client:copy_less"),
        Replacement(COLLECTION, "module_utils.k8sdynamicclient:k8s_apply", "kubernetes_client:apply_without_reading"),
        Replacement(COLLECTION, "module_utils.k8s.service:K8sService.retrieve", "kubernetes_client:skip_for_ours"),
        Replacement(COLLECTION, "module_utils.k8s.client:_create_headers", "kubernetes_client:with_user_agent"),
        Replacement(COLLECTION, "module_utils.k8s.runner:get_api_client", "kubernetes_client:keep_ours"),
        Replacement(CLIENT, "config.kube_config:yaml", "kubernetes_client:with_libyaml"),
        Replacement(CLIENT, "client.configuration:getproxies", "kubernetes_client:proxies_once", ("37",)),
    ],
}
# Lets one process run many playbooks, so it is never left out.
_REQUIRED = [Replacement(ANSIBLE, "cli:init_plugin_loader", "warm.session:only_once")]


def install(*projects: str, has_engine: bool = True) -> None:
    """Replaces nothing in a release that is not supported. Raises if one that is lacks what is to be replaced."""
    left_out = set(os.environ.get("WATCHBILL_WARM_WITHOUT", "").replace(",", " ").split())
    if unknown := left_out - PARTS.keys():
        raise ValueError(f"WATCHBILL_WARM_WITHOUT names {min(unknown)}, and the parts are {', '.join(PARTS)}")
    for each in (*_REQUIRED, *(each for name, part in PARTS.items() if name not in left_out for each in part)):
        is_wanted = each.project in projects and (has_engine or not each.target.startswith("action."))
        if is_wanted and releases.installed(each.project) in (each.releases or releases.SUPPORTED[each.project]):
            module, _, path = each.target.partition(":")
            owner_path, _, name = path.rpartition(".")
            owner = resolve_name(f"{_PACKAGES[each.project]}.{module}:{owner_path}")
            setattr(owner, name, resolve_name(f"watchbill.executor.{each.by}")(getattr(owner, name)))
