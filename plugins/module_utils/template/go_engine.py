"""Go's text/template, by gotpl, with missing keys as errors and no way to Python's attributes."""

from __future__ import annotations

import copy
import difflib
import re
from bisect import bisect
from functools import lru_cache, partial
from typing import Any

import gotpl
from gotpl.compile.compiler import compile_template
from gotpl.compile.instructions import (
    CompiledCommand,
    CompiledPipeline,
    OpCode,
    Operand,
    OperandKind,
    Program,
)
from gotpl.parse.parser import parse_template
from gotpl.runtime import sync_vm
from gotpl.runtime.linked import LinkedFunctionCommand, LinkedPipeline, LinkedProgram, LinkedUnaryFunction
from gotpl.runtime.sync_vm import format_value
from gotpl.runtime.values import is_bound_method
from gotpl.template import _link_association, _should_use_linked

from ..kube.formats import provenance
from . import go_functions, go_printing, go_values, limits
from .errors import NO_RANDOM_VALUES, TEMPLATE_FIELD, RenderError

_LONGEST_QUOTE = 80
_PRINT = "_printed"
# gotpl's classes are frozen.
_set = object.__setattr__
_FUNCTIONS = go_functions.FUNCTIONS | {_PRINT: go_printing.printed}
_SANDBOX = gotpl.SandboxPolicy.strict(
    allow_functions=_FUNCTIONS,
    allow_attributes=go_values.VERSION_FIELDS,
    allow_methods=go_values.VERSION_METHODS,
    max_template_chars=limits.RENDERED_CHARACTERS,
    default_budget=gotpl.ExecutionBudget(
        max_output_chars=limits.RENDERED_CHARACTERS, max_template_depth=limits.NESTED_CALLS
    ),
)
_MISSING_KEY = r"^missing key or attribute '(.*)'$"
# Replaces gotpl's messages where they use Python's terms or suggest no fix.
_REWORDED = (
    (_MISSING_KEY, r'the map has no key "\1": for a key that may be absent, use index or dig'),
    (r"^(?:attribute|method|property) '(.*)' is not allowed$", r'cannot read "\1" of a value that is not a map'),
    (rf"^function '{_PRINT}' failed: ", ""),
    (r"^function 'fail' failed: ", "fail: "),
    (r"^output character budget.*", provenance.TOO_LONG),
    (r"^template-depth budget.*", f"templates call each other more than {limits.NESTED_CALLS} deep"),
    (r"\b(expected|got|type|over) Whole\b", r"\1 float64"),
    (r"\bNoneType\b", "nil"),
    (r"\b(expected|got|type|over) (str|Text|Source)\b", r"\1 string"),
    (r"\b(expected|got|type|over) dict\b", r"\1 map"),
)


def _shared_functions(format_mode: Any, functions: Any, *, sandbox: Any = None) -> Any:
    """In a sandbox, gotpl would copy its finished table of functions again for every render and `include`."""
    is_finished = getattr(functions, "includes_builtins", False)
    return functions if is_finished else _copied_functions(format_mode, functions, sandbox=sandbox)


_copied_functions, sync_vm._execution_function_registry = sync_vm._execution_function_registry, _shared_functions
# These pay for the extra call that each action ends in. No function here is asynchronous, and most values are text.
vars(sync_vm).update(
    reject_awaitable=lambda value: value,
    format_value=lambda value, mode="go": value if type(value) is str else format_value(value, mode),
    is_bound_method=lambda value: callable(value) and is_bound_method(value),
)


def render(template: str, context: dict[str, Any] | None, field: str = TEMPLATE_FIELD) -> provenance.Rendered:
    """With no context, the template is only compiled."""
    try:
        compiled = _compile(template)
        if context is None:
            return provenance.rendered("")
        return provenance.rendered(compiled.render(go_values.from_data(provenance.start(context))))
    except gotpl.TemplateSyntaxError as error:
        cause = _with_suggestion(str(error).split(": ", 1)[1])
        raise RenderError(
            f"{field}, line {error.line}, column {error.column}: {cause}", field, error.line or 0
        ) from None
    except gotpl.TemplateExecutionError as error:
        if isinstance(error.__cause__, MemoryError | RecursionError):
            raise error.__cause__ from None
        message = f"{field}{_place(error, template)}: {_reworded(error.message)}"
        missing = re.match(_MISSING_KEY, error.message)
        raise RenderError(message, field, error.line or 0, missing[1] if missing else "") from None
    except (ArithmeticError, ValueError) as error:
        # gotpl lets these through for some malformed literals.
        raise RenderError(f"{field}: {error}", field) from None


@lru_cache(maxsize=128)
def _compile(template: str) -> gotpl.Template:
    """gotpl has no hook for what an action prints, so the compiled program is changed, in place for speed."""
    program = compile_template(
        parse_template(template, name="template", functions=go_functions.FUNCTIONS), source=template
    )
    _prepare_actions(program)
    compiled = copy.copy(_prepared())
    namespace = {each.name: each for each in (*program.definitions, program)}
    linked = _link_association(program, namespace, compiled._runtime_functions)
    _add_printing(linked, [found.start() for found in re.finditer(b"\n", template.encode())])
    fields = {"_program": program, "_namespace": namespace, "_linked_program": linked}
    for name, value in (fields | {"_use_linked": _should_use_linked(linked)}).items():
        _set(compiled, name, value)
    return compiled


@lru_cache(maxsize=1)
def _prepared() -> gotpl.Template:
    """Caches the functions' signatures. Inspecting them takes longer than compiling a template."""
    return gotpl.Template("", functions=_FUNCTIONS, missing_key="error", sandbox=_SANDBOX)


def _prepare_actions(program: Program) -> None:
    """Gives `{{ . }}` a pipeline, and marks string literals as the template's own text."""
    for each in program.instructions:
        if each.opcode is OpCode.WRITE_DOT:
            dot = CompiledPipeline((), False, (CompiledCommand((Operand(OperandKind.DOT),)),), each.source_start)
            _set(each, "opcode", OpCode.WRITE_PIPELINE)
            _set(each, "argument", dot)
        pipeline = getattr(each.argument, "pipeline", each.argument)
        if isinstance(pipeline, CompiledPipeline):
            _mark_literals(pipeline)
    for definition in program.definitions:
        _prepare_actions(definition)


def _add_printing(linked: LinkedProgram, line_ends: list[int]) -> None:
    """Ends each action that prints with `_printed LINE`, in both of the forms that gotpl runs."""
    for each, quick in zip(linked.program.instructions, linked.write_pipelines, strict=True):
        if each.opcode is OpCode.WRITE_PIPELINE:
            pipeline: Any = each.argument
            command, linked_command, function = _printing(bisect(line_ends, each.source_start) + 1)
            _set(pipeline, "commands", (*pipeline.commands, command))
            if isinstance(quick, LinkedPipeline):
                _set(quick, "commands", (*quick.commands, linked_command))
            elif quick:
                _set(quick, "functions", (*quick.functions, function))
    for definition in linked.definitions:
        _add_printing(definition, line_ends)


@lru_cache(maxsize=4096)
def _printing(line: int) -> tuple[CompiledCommand, LinkedFunctionCommand, LinkedUnaryFunction]:
    printed = partial(go_printing.printed, line)
    return (
        CompiledCommand((Operand(OperandKind.FUNCTION, _PRINT), Operand(OperandKind.NUMBER, str(line)))),
        LinkedFunctionCommand(_PRINT, printed, None, (), True),
        LinkedUnaryFunction(_PRINT, printed),
    )


def _mark_literals(pipeline: CompiledPipeline) -> None:
    for command in pipeline.commands:
        for operand in command.arguments:
            if operand.kind is OperandKind.STRING:
                _set(operand, "value", provenance.own(str(operand.value)))
            elif operand.pipeline:
                _mark_literals(operand.pipeline)


def _place(error: gotpl.TemplateExecutionError, template: str) -> str:
    if error.position is None:
        return ""
    rest = template.encode()[error.position :].decode(errors="replace")
    action, closed, _ = rest.removeprefix("{{").partition("}}")
    quote = f", at <{' '.join(action.split()).strip('- ')[:_LONGEST_QUOTE]}>" if closed and "{{" not in action else ""
    return f", line {error.line}, column {error.column}{quote}"


def _with_suggestion(message: str) -> str:
    unknown = re.fullmatch(r"function '(\w+)' not defined", message)
    if unknown and re.match(r"rand|uuid|gen[A-Z]", unknown[1]):
        return f"{message}: {NO_RANDOM_VALUES}"
    names = {name.lower(): name for name in go_functions.FUNCTIONS}
    close = difflib.get_close_matches(unknown[1].lower(), names, 1, 0.8) if unknown else []
    return f"{message}: did you mean {names[close[0]]}?" if close else message


def _reworded(message: str) -> str:
    for pattern, wording in _REWORDED:
        message = re.sub(pattern, wording, message)
    return message
