"""Runs a module's code as its own process would: here, or in a fork of this process."""

import atexit
import io
import json
import os
import signal
import sys
import traceback
from collections.abc import Iterator
from contextlib import chdir, contextmanager, redirect_stderr, redirect_stdout
from dataclasses import dataclass
from tempfile import TemporaryFile
from types import CodeType, ModuleType
from typing import Any, NoReturn

from ansible.module_utils import basic
from ansible.module_utils.common import json as ansible_json
from ansible.module_utils.common import warnings

from watchbill.executor import kubernetes_client

PROFILE = "legacy"
# From ansible-core 2.19, a module's arguments and results have profiles, and errors a shape of their own.
_HAS_PROFILES = hasattr(basic, "_ANSIBLE_PROFILE")
_NOT_IMPORTABLE = 251
# cloud.common's turbo mode starts a server from the files that a module was sent in. Without it, kubernetes.core uses
# the plain AnsibleModule, and a module that insists on it takes Ansible's own path.
sys.modules["ansible_collections.cloud.common.plugins.module_utils.turbo.module"] = None  # type: ignore[assignment]


class NotImportable(Exception):
    """The module imports what only Ansible's packing can find, such as redirected module_utils. It has done nothing."""


def encode(arguments: dict[str, Any]) -> bytes:
    wrapped = {"ANSIBLE_MODULE_ARGS": arguments}
    if _HAS_PROFILES:
        encoder = ansible_json.get_module_encoder(PROFILE, ansible_json.Direction.CONTROLLER_TO_MODULE)
        return json.dumps(wrapped, cls=encoder).encode()
    return json.dumps(wrapped, cls=ansible_json.AnsibleJSONEncoder, vault_to_text=True).encode()


@dataclass(frozen=True)
class Call:
    code: CodeType
    package: str
    directory: str
    environment: dict[str, str]
    in_process: bool

    def run(self, arguments: bytes) -> dict[str, Any]:
        """The exit status and output, in the form that Ansible has them from a process."""
        status, output, errors = self._here(arguments) if self.in_process else self._in_fork(arguments)
        if status == _NOT_IMPORTABLE and not output:
            raise NotImportable
        lines = {"stdout_lines": output.splitlines(), "stderr_lines": errors.splitlines()}
        return {"rc": status, "stdout": output, "stderr": errors} | lines

    def _here(self, arguments: bytes) -> tuple[int, str, str]:
        with redirect_stdout(io.StringIO()) as output, redirect_stderr(io.StringIO()) as errors:
            status = self._execute(arguments, ModuleType("__main__"))
        return status, output.getvalue(), errors.getvalue()

    def _in_fork(self, arguments: bytes) -> tuple[int, str, str]:
        with TemporaryFile() as output, TemporaryFile() as errors:
            if not (child := os.fork()):
                self._be_the_module(arguments, output.fileno(), errors.fileno())
            try:
                status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
            except BaseException:  # The task's `timeout`.
                os.kill(child, signal.SIGKILL)
                raise
            output.seek(0)
            errors.seek(0)
            return status, output.read().decode(errors="surrogateescape"), errors.read().decode(errors="replace")

    def _be_the_module(self, arguments: bytes, output: int, errors: int) -> NoReturn:
        status = 1
        try:
            for number in (signal.SIGTERM, signal.SIGINT, signal.SIGALRM):
                signal.signal(number, signal.SIG_DFL)
            for standard, descriptor in enumerate((os.open(os.devnull, os.O_RDONLY), output, errors)):
                os.dup2(descriptor, standard)
            sys.stdin, sys.stdout, sys.stderr = os.fdopen(0), os.fdopen(1, "w"), os.fdopen(2, "w")
            # The shell that Ansible starts a module from sets PWD.
            os.environ.update(self.environment, PWD=os.path.realpath(self.directory))
            # The worker's handlers would delete its files. A module registers its own, to delete its own.
            atexit._clear()
            sys.argv, sys.modules["__main__"] = [self.code.co_filename], ModuleType("__main__")
            status = self._execute(arguments, sys.modules["__main__"])
            atexit._run_exitfuncs()
            sys.stdout.flush()
            sys.stderr.flush()
        finally:
            os._exit(status)

    def _execute(self, arguments: bytes, main: ModuleType) -> int:
        vars(main).update(__file__=self.code.co_filename, __package__=self.package)
        kubernetes_client.start_afresh()
        try:
            with chdir(self.directory), _as_module(arguments):
                _run(self.code, main)
        except SystemExit as end:
            if isinstance(end.code, int | None):
                return end.code or 0
            print(end.code, file=sys.stderr)
        return 1


def _run(code: CodeType, main: ModuleType) -> None:
    try:
        exec(code, vars(main))
    except Exception as error:
        if _is_import_of_module_utils(error):
            sys.exit(_NOT_IMPORTABLE)
        if _HAS_PROFILES:
            from ansible.module_utils._internal._ansiballz import _loader

            _loader._handle_exception(error, PROFILE)
        traceback.print_exc()
        sys.exit(1)
    if _HAS_PROFILES:
        sys.exit("New-style module did not handle its own exit.")
    sys.exit(0)


def _is_import_of_module_utils(error: Exception) -> bool:
    """Only while the module's own first lines run: once a function of it has begun, it may have changed something."""
    if not (isinstance(error, ImportError) and (error.name or "").startswith("ansible")):
        return False
    frames = traceback.extract_tb(error.__traceback__)[1:]
    return all(frame.name == "<module>" or "collection_loader" in frame.filename for frame in frames)


@contextmanager
def _as_module(arguments: bytes) -> Iterator[None]:
    """module_utils acts differently in the controller: a warning is shown at once, and not put in the result."""
    basic._ANSIBLE_ARGS = arguments
    if _HAS_PROFILES:
        from ansible.module_utils import _internal

        basic._ANSIBLE_PROFILE, _internal.is_controller = PROFILE, False
    try:
        yield
    finally:
        basic._ANSIBLE_ARGS = basic._PARSED_MODULE_ARGS = None
        warnings._global_warnings.clear()
        warnings._global_deprecations.clear()
        if _HAS_PROFILES:
            _internal.is_controller = True
