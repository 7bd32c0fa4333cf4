"""Turns a role's YAML into a list of steps, once, and runs those."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import yaml
from ansible.module_utils.common.arg_spec import ArgumentSpecValidator

from ansible_collections.watchbill.operator.plugins.module_utils.kube import run_transfer, watches
from ansible_collections.watchbill.operator.plugins.module_utils.kube import task as current_task
from ansible_collections.watchbill.operator.plugins.module_utils.kube.commit import records
from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Obj
from ansible_collections.watchbill.operator.plugins.module_utils.kube.run import Run
from watchbill.executor.base import Result
from watchbill.executor.compiled import NeedsEngine, calls, expressions
from watchbill.executor.compiled.expressions import Layer, Results, Variables

# The keywords that each sort of task may have, besides `name` and `vars`.
_KEYWORDS = {
    "import_role": (),
    "import_tasks": (),
    "include_tasks": ("when", "loop", "loop_control"),
    "module": ("when", "register", "no_log", "failed_when", "environment"),
}
_HARMLESS_META = {"galaxy_info", "allow_duplicates", "collections", "argument_specs"}


@dataclass
class _Run:
    extra: Layer
    is_preview: bool
    resource: Obj | None
    registered: Results = field(default_factory=Results)
    result: Result = field(default_factory=Result)
    # Gives what the stages have done, until one of them has reported it.
    unreported: Callable[[], Run] | None = None


# Given the variables of the `include_tasks` above it, innermost first. It returns False if the run has failed.
Step = Callable[[_Run, tuple[Layer, ...]], bool]


@dataclass(frozen=True)
class _Role:
    path: Path
    variables: Layer
    defaults: Layer


@dataclass(frozen=True)
class _Place:
    """What is above a task, innermost first."""

    roles: tuple[_Role, ...] = ()
    variables: tuple[Layer, ...] = ()
    file: Path = Path()
    is_included: bool = False


class Compiled:
    def __init__(self, name: str) -> None:
        self._stamps: dict[Path, object] = {}
        # Ansible shows the variables of an imported role to the whole play.
        self._public_variables: Obj = {}
        self._public_defaults: Obj = {}
        self._steps: list[Step] = []
        self.objection = ""
        try:
            with _blaming(f"the role {name}"):
                self._steps = self._role({"name": name}, _Place())
        except NeedsEngine as why:
            self.objection = str(why)

    def is_current(self) -> bool:
        return all(_stamp(path) == stamp for path, stamp in self._stamps.items())

    def run(self, run: _Run) -> None:
        if not run.is_preview:
            # Before the stage that asks whether it is loaded, in order to give it our user agent another way.
            with _blaming("the collection kubernetes.core"):
                calls.load_kubernetes_core()
        all(step(run, ()) for step in self._steps)

    def _role(self, arguments: Obj, above: _Place) -> list[Step]:
        if above.is_included or arguments.keys() - {"name", "tasks_from", "rolespec_validate"}:
            raise NeedsEngine("it imports a role in an included file, or with other options")
        name, entry = arguments["name"], str(arguments.get("tasks_from", "main"))
        # Ansible looks for a short name in more places, and in another order.
        if not (watches.is_collection_role(name) or Path(name).is_absolute()) or not (path := watches.find_role(name)):
            raise NeedsEngine(f"{name} is not the full name of a role that is installed")
        meta = self._read(path / "meta", "main") or {}
        if any(meta[key] for key in meta.keys() - _HARMLESS_META) or any(path.glob("*_plugins/*.py")):
            raise NeedsEngine(f"{name} has dependencies or plugins")
        role = _Role(path.resolve(), *(self._read(path / folder, "main") or {} for folder in ("vars", "defaults")))
        self._public_variables |= role.variables
        self._public_defaults |= role.defaults
        place = replace(above, roles=(role, *above.roles))
        specs = (self._read(path / "meta", "argument_specs") or meta).get("argument_specs") or {}
        options = specs.get(entry, {}).get("options") if arguments.get("rolespec_validate", True) else None
        validation = [self._validation(options, place)] if options else []
        return validation + self._tasks(path / "tasks", entry, place)

    def _tasks(self, folder: Path, name: str, above: _Place) -> list[Step]:
        if (tasks := self._read(folder, name)) is None:
            raise NeedsEngine(f"{name} is missing or empty")
        place, steps = replace(above, file=folder / name), []
        for number, task in enumerate(tasks, 1):
            label = f'the task "{task.get("name", number)}" in {place.roles[0].path.name}/tasks/{name}'
            with _blaming(label):
                steps += self._task(task, replace(place, variables=(task.get("vars", {}), *place.variables)), label)
        return steps

    def _task(self, task: Obj, place: _Place, label: str) -> list[Step]:
        given = {key.removeprefix("ansible.builtin."): task[key] for key in task.keys() - {"name", "vars"}}
        sort = min(given.keys() & _KEYWORDS.keys(), default="module")
        action = next((key for key in given if calls.is_known(key)), sort)
        if others := given.keys() - {action, *_KEYWORDS[sort]}:
            raise NeedsEngine(f"it uses {', '.join(sorted(others))}")
        arguments, when = given[action], task.get("when", [])
        conditions = when if isinstance(when, list) else [when]
        expressions.check([given | {"when": list(map(expressions.as_template, conditions))}, task.get("vars")])
        if sort == "import_role":
            return self._role(arguments, place)
        if sort == "import_tasks":
            return self._tasks(place.file.parent, arguments, place)
        if sort == "include_tasks":
            return [self._inclusion(task, conditions, arguments, place, label)]
        return [self._module(task, conditions, calls.Call(action, arguments), place, label)]

    def _inclusion(self, task: Obj, conditions: list[Any], name: str, place: _Place, label: str) -> Step:
        if task.get("loop_control", {}).keys() - {"loop_var"}:
            raise NeedsEngine("its loop_control has more than loop_var")
        item_name = task.get("loop_control", {}).get("loop_var", "item")
        steps = self._tasks(place.file.parent, name, replace(place, is_included=True))

        def include(run: _Run, included: tuple[Layer, ...]) -> bool:
            with _blaming(label):
                items = self._variables(place, run, included).evaluate(task["loop"]) if "loop" in task else None
                if "loop" in task and not isinstance(items, list):
                    raise NeedsEngine("its loop is no list")
                # Ansible decides on every item before it runs the first.
                turns = [Results()] if items is None else [Results({item_name: item}) for item in items]
                seen = ((turn, self._variables(place, run, (turn, *included))) for turn in turns)
                wanted = [turn for turn, variables in seen if all(map(variables.holds, conditions))]
            return all(step(run, (turn, place.variables[0], *included)) for turn in wanted for step in steps)

        return include

    def _module(self, task: Obj, conditions: list[Any], call: calls.Call, place: _Place, label: str) -> Step:
        is_hidden, register, may_fail = task.get("no_log", False), task.get("register", ""), "failed_when" not in task
        if not (
            isinstance(is_hidden, bool) and isinstance(register, str) and (may_fail or task["failed_when"] is False)
        ):
            raise NeedsEngine("its no_log, register or failed_when is worked out at run time")
        search_path = [*(str(role.path) for role in place.roles), str(place.file.parent)]

        def module(run: _Run, included: tuple[Layer, ...]) -> bool:
            result: Obj = {"changed": False, "skipped": True, "skip_reason": "Conditional result was False"}
            with _blaming(label):
                variables = self._variables(place, run, included)
                if all(map(variables.holds, conditions)):
                    if variables.evaluate(task.get("environment")):
                        raise NeedsEngine("it sets environment variables")
                    # Only the first stage gets the resource, since any stage may change it.
                    handed, run.resource = run.resource, None
                    described = current_task.Task(variables, variables.__getitem__, search_path, _plugin, handed)
                    with described.as_current():
                        result = call.run(variables, is_preview=run.is_preview)
                    if "outcome" in result:
                        run.unreported = run_transfer.follow(result["run"]) if "run" in result else None
                    result["failed"] = bool(result.get("failed")) and may_fail
                    run.result.note_task({} if is_hidden else result, failed=result["failed"])
            run.registered[register] = result
            return not result.get("failed")

        return module

    def _validation(self, options: Obj, place: _Place) -> Step:
        validator = ArgumentSpecValidator(Variables([]).evaluate(options))

        def validate(run: _Run, included: tuple[Layer, ...]) -> bool:
            with _blaming(f"the arguments of the role {place.roles[0].path.name}"):
                variables = self._variables(place, run, included)
                if validator.validate({name: variables[name] for name in options if name in variables}).error_messages:
                    raise NeedsEngine("they are not valid")
            return True

        return validate

    def _variables(self, place: _Place, run: _Run, included: tuple[Layer, ...]) -> Variables:
        """In Ansible's order of precedence."""
        return Variables(
            [
                Results(role_path=str(place.roles[0].path), ansible_check_mode=False),
                run.extra,
                *included,
                run.registered,
                *place.variables,
                *(role.variables for role in place.roles),
                self._public_variables,
                *(role.defaults for role in place.roles),
                self._public_defaults,
            ]
        )

    def _read(self, folder: Path, name: str) -> Any:
        """None if there is no such file."""
        if "{" in name:
            raise NeedsEngine("a variable names its file")
        for path in (folder / f"{name}{ending}" for ending in (".yml", ".yaml", ".json", "")):
            self._stamps[path] = stamp = _stamp(path)
            if stamp:
                text = path.read_text("utf-8")
                # As Ansible does. To YAML, JSON's 1e3 is text.
                with suppress(ValueError):
                    return json.loads(text)
                return yaml.load(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader))
        return None


_compiled: dict[str, Compiled] = {}


def compiled(name: str) -> Compiled:
    """Raises NeedsEngine. A role whose files have changed is compiled again."""
    if name not in _compiled or not _compiled[name].is_current():
        _compiled[name] = Compiled(name)
    if objection := _compiled[name].objection:
        raise NeedsEngine(objection)
    return _compiled[name]


def run(name: str, is_preview: bool, variables: str, resource: Obj | None) -> Obj | str:
    """The fields of a Result, or why the engine has to do this run."""
    state = _Run(json.loads(variables), is_preview, resource)
    try:
        expressions.check_extra_variables(state.extra)
        compiled(name).run(state)
    except NeedsEngine as why:
        if state.unreported and not is_preview:
            records.hand_over(state.unreported())
        return str(why)
    if is_preview and not state.result.failures:
        state.result.handed = state.registered.get("__reconcile", {}).get("run")
    return vars(state.result)


def _plugin(sort: str, name: str) -> Callable[..., Any]:
    if sort != "filter":
        raise NeedsEngine(f"it uses the {sort} {name}")
    return expressions.our_filter(name)


@contextmanager
def _blaming(label: str) -> Iterator[None]:
    try:
        yield
    except NeedsEngine as why:
        raise why if len(why.args) > 1 else NeedsEngine(label, str(why)) from None
    except Exception as error:
        # Ansible has the message for it.
        raise NeedsEngine(label, f"it met a {type(error).__name__}") from None


def _stamp(path: Path) -> object:
    try:
        found = path.stat()
    except OSError:
        return None
    return found.st_ino, found.st_size, found.st_mtime_ns
