"""The wrapper that turns a function into an Ansible module.

A module is a function of a Stage. Given `run`, it is one stage of a controller's pipeline: it acts as the
run's identity, never fails its task, and hands the run on with any problem noted. Without `run` it is an
ordinary module, with kubernetes.core's connection options, that fails when something is wrong.
"""

from __future__ import annotations

import copy
import traceback
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from ansible.module_utils.basic import AnsibleModule
from ansible.module_utils.common.arg_spec import ArgumentSpecValidator
from ansible.module_utils.common.parameters import remove_values

from . import run_transfer
from .access import cluster_of, is_offline
from .client import connection
from .errors import Outcome, Problem, ReconcileError, Terminal
from .formats import yaml_dialect
from .objects import Obj, dig
from .reader import Reader
from .report.masking import scrubbed_pair, scrubber_for
from .run import Diff, Mode, Run

# The keys of an option's specification that mean nothing when the option is left out.
_ONLY_IF_GIVEN = frozenset(("type", "elements", "choices", "aliases", "no_log", "options"))
NAMESPACE_OPTION: dict[str, Obj] = {"namespace": {"type": "str"}}


@dataclass
class Stage:
    params: Obj
    run: Run
    play_checks: bool = False
    play_diffs: bool = False
    # False when the module is used on its own. In a pipeline it need not return results that only people read.
    in_pipeline: bool = True
    changed: bool = False

    @property
    def check_mode(self) -> bool:
        return self.play_checks or self.run.observe_only

    @property
    def diff_mode(self) -> bool:
        return self.play_diffs or self.run.observe_only

    @cached_property
    def reader(self) -> Reader:
        return Reader(self.run, cluster_of(self.run))

    def require(self, option: str, *fields: str) -> None:
        """Refuses an option whose map, or one of whose maps, has no text at one of these dotted paths."""
        given = self.params[option]
        subject, entries = (f"each entry of {option}", given) if isinstance(given, list) else (option, [given])
        for entry in () if given is None else entries:
            for name in fields:
                if not isinstance(value := dig(entry, *name.split(".")), str) or not value:
                    raise Terminal("InvalidOption", f"{subject} needs {name}")

    def add_diff(self, header: str, before: Any, after: Any) -> None:
        """Shown by `--diff`, with the run's secrets masked. In a pipeline, `finish` shows them all."""
        if self.diff_mode:
            self.run.diffs.append(
                Diff(before_header=header, after_header=header, before=before or {}, after=after or {})
            )


@dataclass
class Module:
    execute: Callable[[Stage], Obj | None]
    options: dict[str, Obj] = field(default_factory=dict)
    # In a pipeline, the stage is skipped in other modes, and after a problem unless `after_problems`.
    modes: Collection[Mode] = (Mode.RECONCILE,)
    after_problems: bool = False
    # Options that are required when there is no `run`. None means that `run` itself is required.
    alone_needs: Collection[str] | None = ()
    # The first stage creates the run. The last one does not return it, so that task needs no no_log.
    starts_run: bool = False
    ends_run: bool = False
    # False for a module that is never a stage, and so has no `run` option.
    takes_run: bool = True
    # True for a stage that calls another service than the cluster. Offline previews skip it.
    needs_network: bool = False
    # From one such stage to the next in the same process, the run is not decoded, which is slow for a large one.
    # The stage must store only values that decoding would return, and change no manifest that it shares.
    shares_run: bool = False
    # The module's DOCUMENTATION, whose options need not be repeated in `options`. Those of its fragments must be.
    documentation: str = ""

    @property
    def own_options(self) -> dict[str, Obj]:
        return _specified(dig(yaml_dialect.load(self.documentation), "options", default={})) | self.options

    @cached_property
    def argument_spec(self) -> dict[str, Obj]:
        run = {"type": "str", "required": self.alone_needs is None, "no_log": True}
        return connection.OPTIONS | ({"run": run} if self.takes_run and not self.starts_run else {}) | self.own_options

    def main(self) -> None:
        module = AnsibleModule(argument_spec=self.argument_spec, supports_check_mode=True)
        result = self.call(module.params, check_mode=module.check_mode, diff_mode=module._diff)
        # Ansible would mask `api_key` and `run` wherever they occur in the result, and later stages need the real
        # values. So only the echo of the arguments is masked here. `call` has scrubbed the messages.
        module.params = remove_values(module.params, module.no_log_values)
        module.no_log_values.clear()
        if result.pop("failed", False):
            module.fail_json(**result)
        module.exit_json(**result)

    def call_here(self, name: str, arguments: Obj, checks: bool, diffs: bool, *, process_lasts: bool = False) -> Obj:
        """The result for a task's arguments, with no process of its own."""
        params, errors = validated(self.argument_spec, arguments)
        if errors:
            return {"failed": True, "msg": f"{name}: {'; '.join(errors)}"}
        return self.call(params, check_mode=checks, diff_mode=diffs, process_lasts=process_lasts)

    def call(
        self, params: Obj, *, check_mode: bool = False, diff_mode: bool = False, process_lasts: bool = False
    ) -> Obj:
        """The module's result for validated parameters. With `process_lasts`, the next task is in this process too."""
        handed = params.get("run")
        if not handed and (missing := [name for name in self.alone_needs or () if params.get(name) is None]):
            return {"failed": True, "msg": f"missing required arguments: {', '.join(missing)}"}
        try:
            run = (
                run_transfer.take(handed, shared=self.shares_run)
                if handed
                else Run({}, connection.resolve_options(params))
            )
        except (ValueError, ReconcileError) as error:
            return {"failed": True, "msg": str(error)}
        hand_on = partial(run_transfer.give, run, shared=self.shares_run, process_lasts=process_lasts)
        if handed and self._skips(run):
            kept = {} if self.ends_run else {"run": hand_on()}
            return {"changed": False, "mode": run.mode.value, "outcome": run.outcome.value} | kept

        run.keep_secret(run.connection.get("api_key", ""))
        stage = Stage(params, run, check_mode, diff_mode, in_pipeline=bool(handed) or self.starts_run)
        if not stage.in_pipeline:
            run.policy.default_namespace = params.get("namespace") or ""
        returned = _execute(self.execute, stage)
        result = {"changed": stage.changed, "outcome": run.outcome.value} | (returned or {})
        if stage.in_pipeline and not self.ends_run:
            return result | {"run": hand_on(), "mode": run.mode.value}
        if returned is None or (not stage.in_pipeline and _errors(run)):
            result |= _failure(run)
        if run.tracebacks:
            result["traceback"] = scrubber_for(run).text("\n".join(run.tracebacks))
        return result | ({"diff": _masked_diffs(run)} if run.diffs and diff_mode else {})

    def _skips(self, run: Run) -> bool:
        halted = bool(run.problems) and not self.after_problems
        return run.mode not in self.modes or halted or (self.needs_network and is_offline(run))


def _specified(documented: Obj) -> dict[str, Obj]:
    return {
        name: {key: value for key, value in option.items() if key not in ("description", "version_added", "suboptions")}
        | ({"options": _specified(option["suboptions"])} if "suboptions" in option else {})
        for name, option in documented.items()
    }


def validated(spec: dict[str, Obj], arguments: Obj) -> tuple[Obj, list[str]]:
    """The parameters and the errors, as Ansible's validator gives them.

    It takes longer than most stages, so it first gets only the options that it could change or refuse.
    """
    defaults = {
        name: copy.copy(option["default"]) for name, option in spec.items() if option.get("default") is not None
    }
    final = {name: value for name, value in (defaults | arguments).items() if _is_final(value, spec.get(name, {}))}
    others = {name: value for name, value in (defaults | arguments).items() if name not in final}
    in_use = {
        name: option
        for name, option in spec.items()
        if name in others or (name not in final and any(option[key] for key in option.keys() - _ONLY_IF_GIVEN))
    }
    if not (in_use or others):
        return dict.fromkeys(spec) | final, []
    if (result := ArgumentSpecValidator(in_use).validate(others)).error_messages:
        # An argument may be an alias, and a message lists all options.
        result, final = ArgumentSpecValidator(spec).validate(arguments), {}
    return dict.fromkeys(spec) | result.validated_parameters | final, result.error_messages


def _is_final(value: Any, option: Obj) -> bool:
    if type(value).__name__ != option.get("type") or "choices" in option or "options" in option:
        return False
    return "elements" not in option or all(type(item).__name__ == option["elements"] for item in value)


def _execute(execute: Callable[[Stage], Obj | None], stage: Stage) -> Obj | None:
    """The stage's result. If it raises, the error is added to the run's problems and the result is None."""
    try:
        return execute(stage) or {}
    except ReconcileError as error:
        stage.run.problems.append(error.problem)
    except Exception as error:
        # The task has no_log, so the traceback travels in the run to the last stage, whose result is logged.
        stage.run.tracebacks.append("".join(traceback.format_exception(error)))
        message = f"this is a fault in Watchbill: {type(error).__name__} at {_deepest_own_frame(error)}: {error}"
        stage.run.problems.append(Problem(Outcome.RETRY, "InternalError", message, slow=True))
    return None


def _deepest_own_frame(error: Exception) -> str:
    """The last line of this collection that ran. The frames below it are a library's."""
    plugins = f"{Path(__file__).parents[2]}/"
    frames = traceback.extract_tb(error.__traceback__)
    frame = next((frame for frame in reversed(frames) if frame.filename.startswith(plugins)), frames[-1])
    return f"{frame.filename.removeprefix(plugins)}:{frame.lineno}"


def _errors(run: Run) -> list[Problem]:
    return [problem for problem in run.all_problems if problem.outcome != Outcome.WAITING]


def _failure(run: Run) -> Obj:
    problems = _errors(run) or run.all_problems
    message = "; ".join(problem.message for problem in problems)
    return {"failed": True, "reason": problems[0].reason, "msg": scrubber_for(run).text(message)}


def _masked_diffs(run: Run) -> list[Diff]:
    scrubber = scrubber_for(run)
    masked: list[Diff] = []
    for diff in run.diffs:
        before, after = scrubbed_pair(diff["before"], diff["after"], scrubber)
        masked.append(diff | {"before": before, "after": after})
    return masked
