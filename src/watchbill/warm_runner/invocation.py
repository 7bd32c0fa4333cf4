"""Reads an `ansible-runner` command and its directory, and tells whether warm workers know all that it asks for."""

import argparse
import json
import os
from pathlib import Path
from typing import Any, NoReturn

import ansible_runner

from watchbill.executor.base import Unusable

# The runtime writes none of these, and each changes how ansible-runner or Ansible starts.
_UNKNOWN_FILES = ("args", "env/passwords", "env/ssh_key", "project/ansible.cfg")
_EVENT_SETTINGS = ("runner_http_url", "runner_http_path")


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise Unusable(f"the command is not one that operator-sdk's runtime gives: {message}")


_PARSER = _Parser(add_help=False, allow_abbrev=False)
_PARSER.add_argument("verb", choices=["run"])
_PARSER.add_argument("directory", type=Path)
_PARSER.add_argument("--rotate-artifacts", type=int, default=0)
_PARSER.add_argument("-i", dest="ident", required=True)
_PARSER.add_argument("-v", dest="verbosity", action="count")
_TARGET = _PARSER.add_mutually_exclusive_group(required=True)
_TARGET.add_argument("-p", dest="playbook")
_TARGET.add_argument("--role")
_PARSER.add_argument("--roles-path")
_PARSER.add_argument("--hosts")
_PARSER.add_argument("--role-skip-facts", action="store_true")


class Invocation:
    def __init__(self, arguments: list[str], environment: dict[str, str], working_directory: str) -> None:
        """Raises Unusable."""
        self._given = given = _PARSER.parse_args(arguments)
        self.directory, self.environment = Path(working_directory, given.directory), environment
        self.ident, self.runs_kept = given.ident, given.rotate_artifacts
        self.event_address = _event_address(self.directory, environment)
        if present := [name for name in _UNKNOWN_FILES if (self.directory / name).exists()]:
            raise Unusable(f"the run's directory has {present[0]}")
        if bool(given.role) != bool(given.roles_path) or bool(given.role) != bool(given.hosts):
            raise Unusable("--role comes with --roles-path and --hosts, or none of them does")
        # Python keeps a collection once it is imported, so one playbook's would become every playbook's.
        if given.playbook and (self.directory / "project" / given.playbook).with_name("collections").exists():
            raise Unusable(f"{given.playbook} has collections of its own beside it")

    def plain_role(self) -> str | None:
        """The role's directory, unless the runtime was told to give Ansible arguments, an inventory or verbosity."""
        given, extra = self._given, self.directory / "env/cmdline"
        has_more = given.verbosity or "ANSIBLE_INVENTORY" in self.environment or (extra.exists() and extra.read_bytes())
        return str(Path(given.roles_path, given.role)) if given.role and not has_more else None

    def prepare(self) -> Any:
        """ansible-runner's own configuration: the command, environment and directories of the run."""
        given = self._given
        config = ansible_runner.RunnerConfig(
            private_data_dir=str(self.directory),
            ident=given.ident,
            playbook=given.playbook or _write_play(self.directory / "project", given),
            roles_path=given.roles_path,
            verbosity=given.verbosity,
            rotate_artifacts=given.rotate_artifacts,
            envvars=self.environment,
            quiet=True,
        )
        config.prepare()
        # ansible-runner's plugin for HTTP would open a new session for each event.
        config.settings.clear()
        return config


def _event_address(directory: Path, environment: dict[str, str]) -> tuple[str, str]:
    if others := ansible_runner.plugins.keys() - {"http"}:
        raise Unusable(f"ansible-runner has the plugin {min(others)}")
    try:
        settings = json.loads((directory / "env/settings").read_bytes())
    except (OSError, ValueError) as error:
        raise Unusable("the run's env/settings is missing or not JSON") from error
    if not isinstance(settings, dict) or settings.keys() != set(_EVENT_SETTINGS):
        raise Unusable(f"the run's settings are not just {' and '.join(_EVENT_SETTINGS)}")
    socket, path = (str(environment.get(name.upper(), settings[name])) for name in _EVENT_SETTINGS)
    if not Path(socket).is_socket():
        raise Unusable("the run's events do not go to a Unix socket")
    return socket, path


def _write_play(project: Path, given: argparse.Namespace) -> str:
    play = {"hosts": given.hosts, "gather_facts": not given.role_skip_facts, "roles": [{"name": given.role}]}
    project.mkdir(exist_ok=True)
    # After requeue_after, a resource's next run can begin while the last one still reads this file.
    draft = project.with_name(f".play-{given.ident}")
    draft.write_text(json.dumps([play]))
    return os.fspath(draft.replace(project / f"{Path(given.role).name}.json"))
