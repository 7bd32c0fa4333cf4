"""Runs `ansible-playbook`, and single modules without it."""

import importlib
import subprocess

import yaml
from ansible.module_utils.common.arg_spec import ArgumentSpecValidator

from tests.support.operator import BIN, sandbox_environment


def run_playbook(sandbox, playbook, *arguments, env=None):
    """The finished process. Its stdout holds standard error too."""
    return subprocess.run(
        [BIN / "ansible-playbook", playbook, *arguments],
        env=sandbox_environment(sandbox, **(env or {})),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )


def run_tasks(sandbox, directory, tasks, *arguments, env=None):
    playbook = directory / "playbook.yml"
    playbook.write_text(yaml.dump([{"hosts": "localhost", "gather_facts": False, "tasks": tasks}], sort_keys=False))
    return run_playbook(sandbox, playbook, *arguments, env=env)


def _module(name):
    return importlib.import_module(f"ansible_collections.watchbill.operator.plugins.modules.{name}").MODULE


def validated_arguments(module_name, arguments):
    validated = ArgumentSpecValidator(_module(module_name).argument_spec).validate(arguments)
    assert not validated.error_messages
    return validated.validated_parameters


def call_module(module_name, /, *, check_mode=False, diff_mode=False, **arguments):
    """One of our modules' results, as the action plugin would get it."""
    parameters = validated_arguments(module_name, arguments)
    return _module(module_name).call(parameters, check_mode=check_mode, diff_mode=diff_mode)
