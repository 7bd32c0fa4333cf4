"""Go's text/template, by gotpl, with missing keys as errors and no way to Python's attributes."""

from __future__ import annotations

import copy
import difflib
import re
from bisect import bisect
from dataclasses import replace
from functools import lru_cache
from typing import Any

import gotpl
from gotpl.compile.compiler import compile_template
from gotpl.compile.instructions import (
    CompiledCommand,
    CompiledPipeline,
    Instruction,
    OpCode,
    Operand,
    OperandKind,
    Program,
)
from gotpl.parse.parser import parse_template
from gotpl.runtime import sync_vm
from gotpl.runtime.sync_vm import format_value
from gotpl.runtime.values import is_bound_method
from gotpl.template import _link_association, _should_use_linked

from ..kube.formats import provenance
from . import go_functions, go_printing, go_values, limits
from .errors import NO_RANDOM_VALUES, TEMPLATE_FIELD, RenderError

_LONGEST_QUOTE = 80
_PRINT = "_printed"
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
    """gotpl has no hook for what an action prints, so the compiled program is changed before it is linked."""
    program = compile_template(
        parse_template(template, name="template", functions=go_functions.FUNCTIONS), source=template
    )
    program = _traced(program, [found.start() for found in re.finditer(b"\n", template.encode())])
    compiled = copy.copy(_prepared())
    namespace = {each.name: each for each in (*program.definitions, program)}
    linked = _link_association(program, namespace, compiled._runtime_functions)
    fields = {"_program": program, "_namespace": namespace, "_linked_program": linked}
    for name, value in (fields | {"_use_linked": _should_use_linked(linked)}).items():
        object.__setattr__(compiled, name, value)
    return compiled


@lru_cache(maxsize=1)
def _prepared() -> gotpl.Template:
    """Caches the functions' signatures. Inspecting them takes longer than compiling a template."""
    return gotpl.Template("", functions=_FUNCTIONS, missing_key="error", sandbox=_SANDBOX)


def _traced(program: Program, line_ends: list[int]) -> Program:
    """Marks string literals as the template's own text, and ends each action that prints with `_printed LINE`."""
    instructions = []
    for each in program.instructions:
        opcode, start = each.opcode, each.source_start
        argument: Any = each.argument
        if opcode is OpCode.WRITE_DOT:
            opcode = OpCode.WRITE_PIPELINE
            argument = CompiledPipeline((), False, (CompiledCommand((Operand(OperandKind.DOT),)),), start)
        if opcode is OpCode.WRITE_PIPELINE:
            line = Operand(OperandKind.NUMBER, str(bisect(line_ends, start) + 1))
            printing = CompiledCommand((Operand(OperandKind.FUNCTION, _PRINT), line))
            argument = _with_own_literals(argument, printing)
        elif isinstance(argument, CompiledPipeline):
            argument = _with_own_literals(argument)
        elif getattr(argument, "pipeline", None):
            argument = replace(argument, pipeline=_with_own_literals(argument.pipeline))
        instructions.append(each if argument is each.argument else Instruction(opcode, argument, start))
    definitions = tuple(_traced(definition, line_ends) for definition in program.definitions)
    return replace(program, instructions=tuple(instructions), definitions=definitions)


def _with_own_literals(pipeline: CompiledPipeline, *more: CompiledCommand) -> CompiledPipeline:
    def marked(operand: Operand) -> Operand:
        if operand.kind is OperandKind.STRING:
            return Operand(operand.kind, provenance.own(str(operand.value)))
        return replace(operand, pipeline=_with_own_literals(operand.pipeline)) if operand.pipeline else operand

    commands = [CompiledCommand(tuple(map(marked, command.arguments))) for command in pipeline.commands]
    return CompiledPipeline(pipeline.bindings, pipeline.is_assignment, (*commands, *more), pipeline.source_start)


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
