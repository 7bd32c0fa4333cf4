"""All that a worker replaces in ansible-core. docs/performance.md has what each part gains."""

import os
from collections.abc import Callable
from pkgutil import resolve_name
from typing import Any, NamedTuple

from ansible.release import __version__

from watchbill.executor.warm import (
    bare_stages,
    keywords,
    modules,
    parsing,
    plugins,
    session,
    tasks,
    templates,
    variables,
)
from watchbill.executor.warm.releases import SUPPORTED

_OLD, _NEW = SUPPORTED[:1], SUPPORTED[1:]


class Replacement(NamedTuple):
    # Below `ansible`, as module:attribute or module:Class.attribute.
    target: str
    # Given what is there, returns what takes its place.
    replace: Callable[[Any], Any]
    releases: tuple[str, ...] = SUPPORTED


# These let one process run many playbooks. They are never left out.
_REQUIRED = [
    Replacement("cli:DataLoader", session.shared_loader),
    Replacement("cli:VariableManager", session.shared_variable_manager),
    Replacement("cli:init_plugin_loader", session.only_once),
    Replacement("context:_init_global_context", session.set_arguments),
    Replacement("template.vars:AnsibleJ2Vars.__getitem__", templates.copy_vars, _OLD),
]

PARTS = {
    "parsing": [Replacement("playbook:Playbook.load", parsing.load_once)],
    "tasks": [Replacement("plugins.strategy:StrategyBase._queue_task", tasks.queue_task)],
    "bare_stages": [
        Replacement("plugins.strategy.linear:StrategyModule._get_next_task_lockstep", bare_stages.next_tasks)
    ],
    "modules": [
        Replacement("plugins.action:ActionBase._execute_module", modules.execute_module),
        Replacement("plugins.action:ActionBase._early_needs_tmp_path", modules.needs_tmp_path),
    ],
    "templates": [
        Replacement("template:AnsibleEnvironment.compile", templates.compile_once, _OLD),
        Replacement("template:AnsibleNativeEnvironment.compile", templates.compile_once, _OLD),
        Replacement("template:Templar.template", templates.skip_plain_data, _OLD),
        Replacement("plugins.lookup.template:deepcopy", templates.copy_top_level, _OLD),
        Replacement("_internal._templating._jinja_bits:AnsibleEnvironment.compile", templates.compile_once, _NEW),
    ],
    "keywords": [
        Replacement("playbook.base:FieldAttributeBase.copy", keywords.copy),
        Replacement("playbook.base:FieldAttributeBase.post_validate", keywords.post_validate_the_rest, _OLD),
        Replacement("playbook.base:FieldAttributeBase.post_validate", keywords.post_validate, _NEW),
        Replacement("playbook.task:Task.squash", keywords.squash),
        Replacement("playbook.block:Block.filter_tagged_tasks", keywords.filter_tagged),
    ],
    "plugins": [
        Replacement("plugins.loader:PluginLoader.find_plugin_with_context", plugins.find_once),
        Replacement("plugins.loader:Jinja2Loader.get_with_context", plugins.find_once),
        Replacement("plugins.loader:PluginLoader._clear_caches", plugins.clear_caches),
    ],
    "variables": [
        Replacement("playbook.role:Role.get_role_path", variables.role_path),
        Replacement("vars.manager:clean_facts", variables.clean_facts),
    ],
}


def install() -> None:
    """Raises if ansible-core lacks anything that is to be replaced."""
    left_out = set(os.environ.get("WATCHBILL_WARM_WITHOUT", "").replace(",", " ").split())
    if unknown := left_out - PARTS.keys():
        raise ValueError(f"WATCHBILL_WARM_WITHOUT names {min(unknown)}, and the parts are {', '.join(PARTS)}")
    release = ".".join(__version__.split(".")[:2])
    for each in (*_REQUIRED, *(each for name, part in PARTS.items() if name not in left_out for each in part)):
        if release in each.releases:
            module, _, path = each.target.partition(":")
            owner_path, _, name = path.rpartition(".")
            owner = resolve_name(f"ansible.{module}:{owner_path}")
            setattr(owner, name, each.replace(getattr(owner, name)))
